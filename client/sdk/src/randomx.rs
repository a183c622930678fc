//! The chain's RandomX keys.

use crate::{error::Result, generated::runtime, state::State};
use subxt::storage::Address;

impl State {
    /// The active RandomX keys that root has added, oldest first.
    pub async fn randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        let keys = self.storage(runtime::storage().random_x().keys(), ()).await?;
        Ok(keys.into_iter().flatten().map(|active| active.key).collect())
    }

    /// Those of them that take no new jobs.
    pub async fn retired_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        self.list_if_any(runtime::storage().random_x().retired()).await
    }

    /// The seeds that the Monero relay holds. Proofs may use them, and jobs may not.
    pub async fn reserved_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        let reserved = self.list_if_any(runtime::storage().random_x().reserved()).await?;
        Ok(reserved.into_iter().map(|active| active.key).collect())
    }

    /// Version 1 of the runtime has neither list.
    async fn list_if_any<A>(&self, list: A) -> Result<A::Value>
    where
        A: Address<KeyParts = (), Value: Default>,
    {
        let metadata = self.metadata();
        let pallet = metadata.pallet_by_name(list.pallet_name());
        if pallet.is_some_and(|pallet| pallet.storage_hash(list.entry_name()).is_none()) {
            return Ok(Default::default());
        }
        Ok(self.storage(list, ()).await?.unwrap_or_default())
    }
}
