//! The chain's RandomX keys.

use crate::{error::Result, generated::runtime, state::State};
use subxt::storage::Address;

impl State {
    /// The active RandomX keys, oldest first.
    pub async fn randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        self.call_api(runtime::runtime_apis().random_x_api().active_keys()).await
    }

    /// Those of the active RandomX keys that take no new jobs.
    pub async fn retired_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        let retired = runtime::storage().random_x().retired();
        let metadata = self.metadata();
        let pallet = metadata.pallet_by_name(retired.pallet_name());
        // Version 1 of the runtime cannot retire keys.
        if pallet.is_some_and(|pallet| pallet.storage_hash(retired.entry_name()).is_none()) {
            return Ok(Vec::new());
        }
        Ok(self.storage(retired, ()).await?.unwrap_or_default())
    }
}
