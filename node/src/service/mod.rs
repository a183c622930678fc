//! Puts a node together: the database, the network, the RPC server and consensus.

mod authoring;
mod base;
mod finality;
mod instant_seal;
mod network;
mod orderly_pool;

use crate::{randomx, rpc};
use assay_runtime::{OpaqueBlock, RuntimeApi};
pub use base::Base;
use network::Network;
use orderly_pool::OrderlyPool;
use sc_service::{Configuration, SpawnTasksParams, TaskManager, error::Result};
use sc_telemetry::Telemetry;
use std::sync::Arc;

type HostFunctions = (sp_io::SubstrateHostFunctions, assay_host::HostFunctions);
pub type Client =
    sc_service::TFullClient<OpaqueBlock, RuntimeApi, sc_executor::WasmExecutor<HostFunctions>>;
pub type Pool = sc_transaction_pool::TransactionPoolHandle<OpaqueBlock, Client>;
type Backend = sc_service::TFullBackend<OpaqueBlock>;
type SelectChain = sc_consensus::LongestChain<Backend, OpaqueBlock>;
type GrandpaLink = sc_consensus_grandpa::LinkHalf<OpaqueBlock, Client, SelectChain>;
type BlockImport = randomx::PinningImport<
    sc_consensus_grandpa::GrandpaBlockImport<Backend, OpaqueBlock, Client, SelectChain>,
>;

/// Starts a full node, which runs until the task manager is dropped.
pub fn start(config: Configuration, instant_seal: bool) -> Result<TaskManager> {
    let (base, mut tasks) = Base::open(&config)?;
    let Base { client, backend, pool, keystore, import_queue, grandpa, mut telemetry, .. } = base;
    let handle = telemetry.as_ref().map(Telemetry::handle);
    let registry = config.prometheus_registry().cloned();
    registry.as_ref().map(randomx::register_metrics).transpose()?;

    let orderly = Arc::new(OrderlyPool::new(pool.clone(), instant_seal));
    let parts =
        network::Parts { client: &client, backend: &backend, pool: &orderly, grandpa: &grandpa };
    let (Network { service, sync, system_rpc, transactions }, votes) =
        network::start(&config, &tasks, parts, import_queue)?;
    let author = authoring::Author {
        client: client.clone(),
        pool: pool.clone(),
        block_import: base.block_import,
        select_chain: base.select_chain,
        registry: registry.clone(),
        force_authoring: config.force_authoring,
        telemetry: handle.clone(),
    };
    let voter = finality::Voter {
        link: grandpa,
        votes,
        network: service.clone(),
        sync: sync.clone(),
        pool: pool.clone(),
        keystore: keystore.clone(),
        name: config.network.node_name.clone(),
        role: config.role,
        registry,
        telemetry: handle,
    };
    let (is_authority, votes_on_finality) = (config.role.is_authority(), !config.disable_grandpa);

    sc_service::spawn_tasks(SpawnTasksParams {
        config,
        client: client.clone(),
        backend,
        task_manager: &mut tasks,
        keystore: keystore.clone(),
        transaction_pool: orderly,
        rpc_builder: Box::new(move |_| rpc::methods(&client, &pool)),
        network: service,
        system_rpc_tx: system_rpc,
        tx_handler_controller: transactions,
        sync_service: sync.clone(),
        telemetry: telemetry.as_mut(),
        tracing_execute_block: None,
    })?;

    // Only now is a development key in the keystore. A voter that starts without it never votes.
    if instant_seal {
        author.seal_instantly(&tasks);
        return Ok(tasks);
    }
    if is_authority {
        author.take_slots(&tasks, keystore, sync)?;
    }
    if votes_on_finality {
        voter.start(&tasks)?;
    }
    Ok(tasks)
}
