//! Stops the node, with the cause, when its database can no longer keep what it is given.
//!
//! ParityDb writes in the background, so a block counts as imported, and may be finalised, before a
//! write of it fails. Hence the room is checked before each block, and not only the writes afterwards.

use assay_runtime::OpaqueBlock;
use sc_client_api::AuxStore;
use sc_consensus::{BlockCheckParams, BlockImport, BlockImportParams, ImportResult};
use sc_service::{Configuration, TaskManager};
use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

/// More than the database's queue and logs hold, with a full block.
const MIN_FREE_MIB: u64 = 256;
const CHECK_PERIOD: Duration = Duration::from_secs(1);

/// The disk that holds the database.
#[derive(Clone)]
pub struct Disk {
    folder: PathBuf,
    /// The first fault. The node does not go on after one, even if room comes back.
    fault: Arc<OnceLock<String>>,
}

impl Disk {
    pub fn of(config: &Configuration) -> Self {
        let folder = config.database.path().unwrap_or(&config.data_path).to_owned();
        Self { folder, fault: Arc::default() }
    }

    /// Why the node had to stop, if it was for the disk.
    pub fn fault(&self) -> Option<String> {
        self.fault.get().cloned()
    }

    pub fn ensure_room(&self) -> Result<(), String> {
        // Before the first start, only a folder further up exists.
        let disk = self.folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok());
        let free = disk.map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        if let Some(mib) = free.map(|bytes| bytes >> 20).filter(|mib| *mib < MIN_FREE_MIB) {
            self.fail(format!("is full: {mib} MiB are free, and the node needs {MIN_FREE_MIB}"));
        }
        self.fault().map_or(Ok(()), Err)
    }

    /// Ends `tasks` at the first fault.
    pub fn watch(self, client: Arc<impl AuxStore + Send + Sync + 'static>, tasks: &TaskManager) {
        let watch = async move {
            while self.ensure_room().is_ok() {
                tokio::time::sleep(CHECK_PERIOD).await;
                // Once a write has failed in the background, even an empty one returns its error.
                if let Err(error) = client.insert_aux(&[], &[]) {
                    self.fail(format!("cannot be written: {error}"));
                }
            }
        };
        tasks.spawn_essential_handle().spawn_blocking("disk-watch", None, watch);
    }

    fn fail(&self, cause: String) {
        let fault = format!("the disk under {} {cause}", self.folder.display());
        if self.fault.set(fault.clone()).is_ok() {
            // This cannot wait: with no room at all, a write to the database's mapped files kills the process.
            log::error!("Stopping, because {fault}");
        }
    }
}

/// Imports a block only while the disk has room for it.
#[derive(Clone)]
pub struct RoomCheckingImport<Inner> {
    pub inner: Inner,
    pub disk: Disk,
}

#[async_trait::async_trait]
impl<Inner> BlockImport<OpaqueBlock> for RoomCheckingImport<Inner>
where
    Inner: BlockImport<OpaqueBlock, Error = sp_consensus::Error> + Send + Sync,
{
    type Error = sp_consensus::Error;

    async fn check_block(
        &self,
        block: BlockCheckParams<OpaqueBlock>,
    ) -> Result<ImportResult, Self::Error> {
        self.inner.check_block(block).await
    }

    async fn import_block(
        &self,
        block: BlockImportParams<OpaqueBlock>,
    ) -> Result<ImportResult, Self::Error> {
        self.disk.ensure_room().map_err(sp_consensus::Error::ClientImport)?;
        self.inner.import_block(block).await
    }
}
