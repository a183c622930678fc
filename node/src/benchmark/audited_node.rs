//! The nodes that an audit imports blocks on. Each has no network, and a ParityDb of its own.

use crate::service::{self, Backend, Base, Client, Disk};
use assay_audit::{Executor, Node, Role};
use assay_reference::Blob;
use assay_runtime::{OpaqueBlock, RuntimeApi};
use sc_cli::Result;
use sc_consensus::BlockImport;
use sc_service::{
    Configuration, DatabaseSource, PruningMode, TaskManager, new_full_parts_record_import,
};
use sp_core::storage::Storage;
use std::sync::Arc;

pub struct AuditedNode<Import> {
    /// Dropped first, or its tasks would take the end of the other parts for a failure.
    _tasks: TaskManager,
    _base: Option<Base>,
    client: Arc<Client>,
    backend: Arc<Backend>,
    block_import: Import,
    executor: Executor,
}

/// Imports as Assay's node does.
pub type AssayNode = AuditedNode<service::BlockImport>;
/// Imports with no consensus, and so asks no runtime for Aura, GRANDPA or RandomX.
pub type BareNode = AuditedNode<Arc<Client>>;

impl AssayNode {
    pub fn start(config: &mut Configuration, genesis: Storage, role: Role) -> Result<Self> {
        configure(config, genesis, role);
        let executor = service::Executor::new(&config.executor);
        let (base, tasks) = Base::open_with(config, Disk::of(config), executor.clone())?;
        Ok(Self {
            client: base.client.clone(),
            backend: base.backend.clone(),
            block_import: base.block_import.clone(),
            executor: executor.wasm(),
            _base: Some(base),
            _tasks: tasks,
        })
    }
}

impl BareNode {
    pub fn start(
        config: &mut Configuration,
        runtime: &Blob,
        genesis: Storage,
        role: Role,
    ) -> Result<Self> {
        configure(config, genesis, role);
        let executor = service::Executor::new(&config.executor);
        let records_proofs = runtime.is_parachain();
        let (client, backend, _, tasks) = new_full_parts_record_import::<OpaqueBlock, RuntimeApi, _>(
            config,
            None,
            executor.clone(),
            records_proofs,
            Vec::new(),
        )?;
        let client = Arc::new(client);
        Ok(Self {
            block_import: client.clone(),
            client,
            backend,
            executor: executor.wasm(),
            _base: None,
            _tasks: tasks,
        })
    }
}

fn configure(config: &mut Configuration, genesis: Storage, role: Role) {
    config.chain_spec.set_storage(genesis);
    config.database = DatabaseSource::ParityDb { path: config.data_path.join(format!("{role:?}")) };
    if role == Role::Uncached {
        config.trie_cache_maximum_size = None;
    }
    // A pruning node puts off writing a block's state until it is final. This one writes it at once.
    config.state_pruning = Some(PruningMode::ArchiveAll);
}

impl<Import: BlockImport<OpaqueBlock>> Node for AuditedNode<Import> {
    type Backend = Backend;
    type Client = Client;

    fn backend(&self) -> &Arc<Backend> {
        &self.backend
    }

    fn client(&self) -> &Arc<Client> {
        &self.client
    }

    fn block_import(&self) -> &impl BlockImport<OpaqueBlock> {
        &self.block_import
    }

    fn executor(&self) -> &Executor {
        &self.executor
    }
}
