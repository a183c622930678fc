//! The account that signs.

use crate::Result;
use std::path::Path;

/// See [`assay_sdk::Signer`].
#[derive(Clone)]
pub struct Signer(pub(super) assay_sdk::Signer);

impl Signer {
    /// See [`assay_sdk::Signer::development`].
    pub fn development(name: &str) -> Result<Self> {
        Ok(Self(assay_sdk::Signer::development(name)?))
    }

    /// See [`assay_sdk::Signer::from_secret`].
    pub fn from_secret(secret: &str) -> Result<Self> {
        Ok(Self(assay_sdk::Signer::from_secret(secret)?))
    }

    /// See [`read_signer`](crate::read_signer).
    pub fn from_file(path: &Path) -> Result<Self> {
        crate::read_signer(path).map(Self)
    }

    /// The account's id.
    pub fn account(&self) -> [u8; 32] {
        self.0.account().0
    }
}
