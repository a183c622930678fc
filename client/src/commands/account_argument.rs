//! Accounts as people type them.

use crate::error::{Error, Result};
use assay_formats::{data, from_ss58};
use assay_sdk::{AccountId, Chain, Signer, is_well_known};
use std::str::FromStr;

/// An SS58 address, 32 bytes of hex, or a development account such as `//Bob`.
#[derive(Clone, Copy)]
pub struct Account {
    pub id: AccountId,
    is_development: bool,
}

impl FromStr for Account {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(signer) = Signer::development(text) {
            return Ok(Self { id: signer.account(), is_development: true });
        }
        let id = from_ss58(text).or(data::array_from_hex(text).ok()).map(AccountId::from);
        let expected = "expected an SS58 address with its checksum, 64 hex digits, or //Name";
        Ok(Self { id: id.ok_or(Error::usage("Usage", expected))?, is_development: false })
    }
}

impl Account {
    /// The account, to get money or power. On a live chain, its key must not be one that everyone knows.
    pub async fn to_entrust(self, chain: &Chain) -> Result<AccountId> {
        if chain.is_live().await? && (self.is_development || is_well_known(self.id)) {
            let cause = assay_sdk::Error::DevelopmentAccountOnLiveChain;
            return Err(Error::usage("Usage", format!("{cause}, such as that of {}", self.id)));
        }
        Ok(self.id)
    }
}
