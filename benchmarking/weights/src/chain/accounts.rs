//! Funded accounts in any runtime's genesis state.

use crate::Result;
use frame_support::{Blake2_128Concat, StorageHasher, storage::storage_prefix};
use sp_core::storage::Storage;
use sp_keyring::Sr25519Keyring;
use sp_runtime::AccountId32;

/// Gives each of `accounts` a copy of Alice's.
pub fn fund(genesis: &mut Storage, accounts: impl Iterator<Item = AccountId32>) -> Result<()> {
    let key_of = |account: AccountId32| {
        let prefix = storage_prefix(b"System", b"Account");
        [&prefix[..], &Blake2_128Concat::hash(account.as_ref())].concat()
    };
    let funded = genesis.top.get(&key_of(Sr25519Keyring::Alice.to_account_id())).cloned();
    let funded = funded.ok_or("the development preset must fund //Alice")?;
    genesis.top.extend(accounts.map(|account| (key_of(account), funded.clone())));
    Ok(())
}
