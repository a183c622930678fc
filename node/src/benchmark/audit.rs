//! `benchmark audit`.

use crate::service::{Backend, Base, Client};
use assay_audit::{Executor, Node, Plan, TrieCache};
use assay_reference::Profile;
use assay_runtime::OpaqueBlock;
use sc_cli::{CliConfiguration, ImportParams, Result, SharedParams};
use sc_consensus::BlockImport;
use sc_service::{BasePath, Configuration, DatabaseSource, PruningMode, TaskManager};
use sp_api::ProvideRuntimeApi;
use sp_core::storage::Storage;
use std::{fs, path::PathBuf, sync::Arc};

#[derive(Debug, clap::Parser)]
pub struct AuditCmd {
    /// Print the results as one JSON object.
    #[arg(long)]
    json: bool,

    /// Audit only these calls, such as RandomX.verify.
    #[arg(long = "call", value_name = "PALLET.CALL")]
    calls: Vec<String>,

    /// Audit this Wasm blob, such as an upgrade with new weights, and not the built-in one.
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// Import a few calls of each case, once, on a small state. This finds errors, and ignores ratios.
    #[arg(long)]
    short: bool,

    #[command(flatten)]
    shared_params: SharedParams,
    #[command(flatten)]
    import_params: ImportParams,
}

impl CliConfiguration for AuditCmd {
    fn shared_params(&self) -> &SharedParams {
        &self.shared_params
    }

    fn import_params(&self) -> Option<&ImportParams> {
        Some(&self.import_params)
    }

    // Closing a database stops its tasks, which the service would log as failures.
    fn log_filters(&self) -> Result<String> {
        Ok([&["sc_service=off".into()], self.shared_params.log_filters()].concat().join(","))
    }

    fn chain_id(&self, _: bool) -> Result<String> {
        Ok("dev".into())
    }

    fn base_path(&self) -> Result<Option<BasePath>> {
        Ok(Some(BasePath::new_temp_dir()?))
    }
}

impl AuditCmd {
    pub fn run(&self, mut config: Configuration, profile: &Profile) -> Result<()> {
        let read = |path| fs::read(path).map_err(|error| format!("{path:?}: {error}"));
        let runtime = self.runtime.as_ref().map(read).transpose()?;
        let plan = Plan { profile, calls: &self.calls, runtime, is_short: self.short };
        let genesis = config.chain_spec.as_storage_builder().build_storage()?;
        let start_node = |genesis, cache| Ok(AuditedNode::start(&mut config, genesis, cache)?);
        let audit = plan.run(genesis, start_node).map_err(|error| error.to_string())?;

        if self.json {
            let json = serde_json::to_string_pretty(&audit).map_err(|error| error.to_string())?;
            println!("{json}");
        } else {
            println!("{}", assay_audit::table(&audit));
        }
        assay_audit::check_heaps(&audit)?;
        if !self.short {
            assay_audit::check_weights(&audit)?;
        }
        Ok(())
    }
}

/// A node without a network, on a ParityDb of its own.
struct AuditedNode {
    base: Base,
    executor: Executor,
    _tasks: TaskManager,
}

impl AuditedNode {
    fn start(config: &mut Configuration, genesis: Storage, cache: TrieCache) -> Result<Self> {
        config.chain_spec.set_storage(genesis);
        let folder = if cache == TrieCache::On { "cached" } else { "uncached" };
        config.database = DatabaseSource::ParityDb { path: config.data_path.join(folder) };
        if cache == TrieCache::Off {
            config.trie_cache_maximum_size = None;
        }
        // A pruning node puts off writing a block's state until it is final. This one writes it at once.
        config.state_pruning = Some(PruningMode::ArchiveAll);
        let (base, tasks) = Base::open(config)?;
        Ok(Self { base, executor: sc_service::new_wasm_executor(&config.executor), _tasks: tasks })
    }
}

impl Node for AuditedNode {
    type Backend = Backend;
    type Api = <Client as ProvideRuntimeApi<OpaqueBlock>>::Api;
    type Client = Client;

    fn backend(&self) -> &Arc<Backend> {
        &self.base.backend
    }

    fn client(&self) -> &Arc<Client> {
        &self.base.client
    }

    fn block_import(&self) -> &impl BlockImport<OpaqueBlock> {
        &self.base.block_import
    }

    fn executor(&self) -> &Executor {
        &self.executor
    }
}
