//! The parts of a node that need no network.

use super::{
    authoring,
    disk::{Disk, RoomCheckingImport},
    executor::Executor,
    types::{Backend, BlockImport, Client, GrandpaLink, Pool, SelectChain},
};
use crate::chain_spec;
use assay_runtime::{OpaqueBlock, RuntimeApi};
use sc_consensus::DefaultImportQueue;
use sc_consensus_grandpa::GrandpaPruningFilter;
use sc_service::{Configuration, TaskManager, error::Result};
use sc_telemetry::{Telemetry, TelemetryWorker};
use sp_consensus_aura::sr25519::AuthorityPair;
use sp_keystore::KeystorePtr;
use std::sync::Arc;

pub struct Base {
    pub client: Arc<Client>,
    pub backend: Arc<Backend>,
    pub pool: Arc<Pool>,
    pub keystore: KeystorePtr,
    pub select_chain: SelectChain,
    pub block_import: BlockImport,
    pub import_queue: DefaultImportQueue<OpaqueBlock>,
    pub grandpa: GrandpaLink,
    pub telemetry: Option<Telemetry>,
}

impl Base {
    pub fn open(config: &mut Configuration) -> Result<(Self, TaskManager)> {
        Self::open_on(config, Disk::of(config))
    }

    pub(super) fn open_on(config: &mut Configuration, disk: Disk) -> Result<(Self, TaskManager)> {
        let executor = Executor::new(&config.executor);
        chain_spec::make_raw(&mut *config.chain_spec, &executor)?;
        Self::open_with(config, disk, executor)
    }

    /// Opens a chain whose specification is raw.
    pub fn open_with(
        config: &Configuration,
        disk: Disk,
        executor: Executor,
    ) -> Result<(Self, TaskManager)> {
        let (worker, telemetry) = connect_telemetry(config)?.unzip();
        let handle = telemetry.as_ref().map(Telemetry::handle);
        let (client, backend, keys, tasks) =
            sc_service::new_full_parts::<OpaqueBlock, RuntimeApi, _>(
                config,
                handle.clone(),
                executor,
                vec![Arc::new(GrandpaPruningFilter)],
            )?;
        if let Some(worker) = worker {
            tasks.spawn_handle().spawn("telemetry", None, worker.run());
        }

        let client = Arc::new(client);
        let spawner = tasks.spawn_essential_handle();
        let pool = sc_transaction_pool::Builder::new(
            spawner.clone(),
            client.clone(),
            config.role.is_authority().into(),
        )
        .with_options(config.transaction_pool.clone())
        .with_prometheus(config.prometheus_registry())
        .build();

        let select_chain = SelectChain::new(backend.clone());
        let (finality_import, grandpa) = sc_consensus_grandpa::block_import(
            client.clone(),
            super::finality::JUSTIFICATION_PERIOD,
            &client,
            select_chain.clone(),
            handle.clone(),
        )?;
        let checked_import = RoomCheckingImport { inner: finality_import.clone(), disk };
        let block_import = BlockImport::new(checked_import, client.clone())?;
        let slot_duration = sc_consensus_aura::slot_duration(&*client)?;
        let import_queue = sc_consensus_aura::import_queue::<AuthorityPair, _, _, _, _, _>(
            sc_consensus_aura::ImportQueueParams {
                client: client.clone(),
                block_import: block_import.clone(),
                justification_import: Some(Box::new(finality_import)),
                create_inherent_data_providers: move |_, ()| authoring::clock(slot_duration),
                check_for_equivocation: Default::default(),
                compatibility_mode: Default::default(),
                spawner: &spawner,
                registry: config.prometheus_registry(),
                telemetry: handle,
            },
        )?;

        let base = Self {
            client,
            backend,
            pool: Arc::new(pool),
            keystore: keys.keystore(),
            select_chain,
            block_import,
            import_queue,
            grandpa,
            telemetry,
        };
        Ok((base, tasks))
    }
}

fn connect_telemetry(config: &Configuration) -> Result<Option<(TelemetryWorker, Telemetry)>> {
    const QUEUED_MESSAGES: usize = 16;
    let Some(endpoints) = config.telemetry_endpoints.clone().filter(|all| !all.is_empty()) else {
        return Ok(None);
    };
    let worker = TelemetryWorker::new(QUEUED_MESSAGES)?;
    let telemetry = worker.handle().new_telemetry(endpoints);
    Ok(Some((worker, telemetry)))
}
