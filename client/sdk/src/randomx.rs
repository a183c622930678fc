//! The chain's RandomX keys and versions.

use crate::{error::Result, generated::runtime, state::State};
use assay_randomx::Version;

/// A key under which batches cost less, and the first block in which they do.
pub type ResidentKey = runtime::runtime_types::pallet_randomx::resident::ResidentKey<u32>;

impl State {
    /// The active RandomX keys that root has added, oldest first.
    pub async fn randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        let keys = self.storage(runtime::storage().random_x().keys(), ()).await?;
        Ok(keys.into_iter().flatten().map(|active| active.key).collect())
    }

    /// The active keys that take no new jobs.
    pub async fn retired_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        Ok(self.storage(runtime::storage().random_x().retired(), ()).await?.unwrap_or_default())
    }

    /// The seeds that the Monero relay holds. Proofs may use them, and jobs may not.
    pub async fn reserved_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        let reserved = self.storage(runtime::storage().random_x().reserved(), ()).await?;
        Ok(reserved.into_iter().flatten().map(|active| active.key).collect())
    }

    /// The key that is resident, or in its notice period.
    pub async fn resident_randomx_key(&self) -> Result<Option<ResidentKey>> {
        self.storage(runtime::storage().random_x().resident(), ()).await
    }

    /// The versions that proofs and jobs may use, oldest first.
    pub async fn randomx_versions(&self) -> Result<Vec<Version>> {
        let has_v2 = self.storage(runtime::storage().random_x().v2_enabled(), ()).await?;
        Ok(if has_v2 == Some(true) { vec![Version::V1, Version::V2] } else { vec![Version::V1] })
    }
}
