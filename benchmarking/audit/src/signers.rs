//! The accounts that sign a case from a file.

use crate::{Result, population::wide_path};
use assay_sdk::AnyCall;
use assay_weights::chain::Interface;
use sp_runtime::OpaqueExtrinsic;
use subxt_signer::{SecretUri, sr25519::Keypair};

/// Accounts that take turns, each with its next nonce.
#[derive(Clone)]
pub struct Signers(Vec<(Keypair, u64)>);

impl Signers {
    /// One development account, such as `//Bob`.
    pub fn development(name: &str) -> Result<Self> {
        let uri = name.parse::<SecretUri>().ok().filter(|_| name.starts_with("//"));
        let uri = uri.ok_or("its signer must be a development account, such as //Bob")?;
        Ok(Self(vec![(Keypair::from_uri(&uri)?, 0)]))
    }

    /// The first `count` of the numbered accounts.
    pub fn many(count: u32) -> Result<Self> {
        Ok(Self(numbered_keys(count)?.into_iter().map(|key| (key, 0)).collect()))
    }

    /// Signs with the account whose `turn` it is.
    pub fn sign(
        &mut self,
        interface: &Interface,
        call: &AnyCall,
        turn: usize,
    ) -> Result<OpaqueExtrinsic> {
        let index = turn % self.0.len();
        let (key, nonce) = &mut self.0[index];
        let extrinsic = interface.sign(call, key, *nonce)?;
        *nonce += 1;
        Ok(extrinsic)
    }
}

/// The keys of the first `count` numbered accounts.
pub fn numbered_keys(count: u32) -> Result<Vec<Keypair>> {
    (0..count).map(|number| Ok(Keypair::from_secret_key(wide_path(number).0)?)).collect()
}
