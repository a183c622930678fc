//! The account that signs. No error here repeats what it was given, since that may be a secret.

use crate::{Error, Result, data};
use std::path::Path;
use subxt_signer::{SecretUri, sr25519::Keypair};

/// An sr25519 key pair.
#[derive(Clone)]
pub struct Signer {
    pub(crate) keypair: Keypair,
    pub(crate) is_development: bool,
}

impl Signer {
    /// A development account, such as `//Alice`, whose key everyone knows.
    pub fn development(name: &str) -> Result<Self> {
        if !name.starts_with("//") || name.contains("///") {
            let cause = "--signer takes a development account such as //Alice; \
                         give a real secret through --signer-file or ASSAY_SIGNER";
            return Err(Error::usage("InvalidSigner", cause));
        }
        Self::from_secret(name)
    }

    /// A secret phrase or a `0x` seed, with any derivation path after it.
    pub fn from_secret(secret: &str) -> Result<Self> {
        let secret = secret.trim();
        let uri = secret.parse::<SecretUri>().ok().filter(|_| !secret.is_empty());
        let keypair = uri.and_then(|uri| Keypair::from_uri(&uri).ok()).ok_or_else(not_a_secret)?;
        let is_development =
            secret.starts_with('/') || secret.starts_with(subxt_signer::DEV_PHRASE);
        Ok(Self { keypair, is_development })
    }

    /// The secret in a file.
    pub fn from_file(path: &Path) -> Result<Self> {
        // Not even the file's name is shown: someone may have put the secret in its place.
        let unreadable = |_| Error::usage("InvalidSigner", "the signer's file cannot be read");
        let contents = data::read_bounded(path).map_err(unreadable)?;
        Self::from_secret(&data::as_text(&contents).ok_or_else(not_a_secret)?)
    }

    /// The account's id.
    pub fn account(&self) -> [u8; 32] {
        self.keypair.public_key().0
    }
}

fn not_a_secret() -> Error {
    Error::usage("InvalidSigner", "the signer's secret is not a valid phrase or 0x seed")
}
