//! Puts a node together: the database, the network, the RPC server and consensus.

mod authoring;
mod base;
mod database;
mod disk;
mod executor;
mod finality;
mod instant_seal;
mod network;
mod orderly_pool;
mod rpc;
mod rpc_cores;
mod types;

use crate::randomx;
use assay_randomx::engine::Engine;
use assay_reference::code_cache;
pub use base::Base;
pub use disk::Disk;
pub use executor::Executor;
use network::Network;
use orderly_pool::OrderlyPool;
use sc_consensus_grandpa::{FinalityProofProvider, SharedVoterState};
use sc_service::{ChainType, Configuration, SpawnTasksParams, TaskManager, error::Result};
use sc_telemetry::Telemetry;
use std::{sync::Arc, thread};
pub use types::{Backend, BlockImport, Client};

/// Starts a full node, which runs until the task manager is dropped or `disk` has a fault.
pub fn start(mut config: Configuration, disk: Disk, instant_seal: bool) -> Result<TaskManager> {
    log::info!("Loading the runtime, and testing the RandomX engine");
    let self_test = thread::spawn(|| Engine::global().self_test());
    let (base, mut tasks) = Base::open_on(&mut config, disk.clone())?;
    code_cache::seal();
    // No block is made or imported before the engine has passed.
    let verdict = self_test.join().map_err(|_| "the RandomX engine's test has panicked")?;
    verdict.map_err(|fault| fault.to_string())?;
    disk.watch(base.client.clone(), &tasks);
    spawn_services(config, base, &mut tasks, instant_seal)?;
    Ok(tasks)
}

/// Starts the network, the RPC server and consensus. If it fails, only `tasks` still use the database.
fn spawn_services(
    config: Configuration,
    base: Base,
    tasks: &mut TaskManager,
    instant_seal: bool,
) -> Result<()> {
    if config.role.is_authority() {
        randomx::prepare_to_author();
    }
    let Base { client, backend, pool, keystore, import_queue, grandpa, mut telemetry, .. } = base;
    let handle = telemetry.as_ref().map(Telemetry::handle);
    let registry = config.prometheus_registry().cloned();
    registry.as_ref().map(randomx::register_metrics).transpose()?;

    let orderly = Arc::new(OrderlyPool::new(pool.clone(), instant_seal));
    let parts =
        network::Parts { client: &client, backend: &backend, pool: &orderly, grandpa: &grandpa };
    let (Network { service, sync, system_rpc, transactions }, votes) =
        network::start(&config, tasks, parts, import_queue)?;
    // The syncing task panics if it outlives its last handle. It uses the database, so it ends before this does.
    tasks.keep_alive(sync.clone());
    database::close_after(tasks, &backend);
    let author = authoring::Author {
        client: client.clone(),
        pool: pool.clone(),
        block_import: base.block_import,
        select_chain: base.select_chain,
        registry: registry.clone(),
        force_authoring: config.force_authoring,
        telemetry: handle.clone(),
    };
    let authorities = grandpa.shared_authority_set().clone();
    let methods = rpc::Methods {
        client: client.clone(),
        pool: pool.clone(),
        voter_state: SharedVoterState::empty(),
        justifications: grandpa.justification_stream(),
        finality_proofs: FinalityProofProvider::new_for_service(
            backend.clone(),
            Some(authorities.clone()),
        ),
        authorities,
    };
    let voter = finality::Voter {
        link: grandpa,
        state: methods.voter_state.clone(),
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
    let is_authority = config.role.is_authority();
    let is_development = config.chain_spec.chain_type() == ChainType::Development;
    let votes_on_finality = !config.disable_grandpa;

    let params = SpawnTasksParams {
        config,
        client,
        backend,
        task_manager: tasks,
        keystore: keystore.clone(),
        transaction_pool: orderly,
        rpc_builder: Box::new(move |subscriptions| methods.build(subscriptions)),
        network: service,
        system_rpc_tx: system_rpc,
        tx_handler_controller: transactions,
        sync_service: sync.clone(),
        telemetry: telemetry.as_mut(),
        tracing_execute_block: None,
    };
    rpc_cores::confine(|| sc_service::spawn_tasks(params))?;

    // Only now is a development key in the keystore. A voter that starts without it never votes.
    if instant_seal {
        author.seal_instantly(tasks);
        return Ok(());
    }
    if is_authority {
        author.take_slots(tasks, keystore, sync, is_development)?;
    }
    if votes_on_finality {
        voter.start(tasks)?;
    }
    Ok(())
}
