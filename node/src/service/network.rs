//! The peer-to-peer network, on either of the SDK's back ends.

use super::{
    finality::Votes,
    orderly_pool::OrderlyPool,
    types::{Backend, Client, GrandpaLink},
};
use assay_runtime::OpaqueBlock;
use sc_consensus::DefaultImportQueue;
use sc_consensus_grandpa::warp_proof::NetworkProvider;
use sc_network::{
    Litep2pNetworkBackend, NetworkBackend, NetworkWorker,
    config::{FullNetworkConfiguration, NetworkBackendType},
    service::traits::NetworkService,
};
use sc_network_sync::SyncingService;
use sc_service::{BuildNetworkParams, Configuration, TaskManager, WarpSyncConfig, error::Result};
use sp_blockchain::HeaderBackend;
use sp_core::H256;
use std::sync::Arc;

pub struct Network {
    pub service: Arc<dyn NetworkService>,
    pub sync: Arc<SyncingService<OpaqueBlock>>,
    pub system_rpc: sc_utils::mpsc::TracingUnboundedSender<sc_rpc::system::Request<OpaqueBlock>>,
    pub transactions: sc_network_transactions::TransactionsHandlerController<H256>,
}

/// What the network serves to peers.
pub struct Parts<'a> {
    pub client: &'a Arc<Client>,
    pub backend: &'a Arc<Backend>,
    pub pool: &'a Arc<OrderlyPool>,
    pub grandpa: &'a GrandpaLink,
}

pub fn start(
    config: &Configuration,
    tasks: &TaskManager,
    parts: Parts<'_>,
    import_queue: DefaultImportQueue<OpaqueBlock>,
) -> Result<(Network, Votes)> {
    let start = match config.network.network_backend {
        NetworkBackendType::Litep2p => start_on::<Litep2pNetworkBackend>,
        NetworkBackendType::Libp2p => start_on::<NetworkWorker<OpaqueBlock, H256>>,
    };
    start(config, tasks, parts, import_queue)
}

fn start_on<Net: NetworkBackend<OpaqueBlock, H256>>(
    config: &Configuration,
    tasks: &TaskManager,
    Parts { client, backend, pool, grandpa }: Parts<'_>,
    import_queue: DefaultImportQueue<OpaqueBlock>,
) -> Result<(Network, Votes)> {
    let registry = config.prometheus_registry();
    let metrics = Net::register_notification_metrics(registry);
    let mut net_config =
        FullNetworkConfiguration::<_, _, Net>::new(&config.network, registry.cloned());

    let protocol = sc_consensus_grandpa::protocol_standard_name(
        &client.info().genesis_hash,
        &config.chain_spec,
    );
    let (peer_set, notifications) = sc_consensus_grandpa::grandpa_peers_set_config::<_, Net>(
        protocol.clone(),
        metrics.clone(),
        net_config.peer_store_handle(),
    );
    net_config.add_notification_protocol(peer_set);
    let warp_proofs =
        NetworkProvider::new(backend.clone(), grandpa.shared_authority_set().clone(), Vec::new());

    let (service, system_rpc, transactions, sync, _bitswap) =
        sc_service::build_network(BuildNetworkParams {
            config,
            net_config,
            metrics,
            import_queue,
            client: client.clone(),
            transaction_pool: pool.clone(),
            spawn_handle: tasks.spawn_handle(),
            spawn_essential_handle: tasks.spawn_essential_handle(),
            warp_sync_config: Some(WarpSyncConfig::WithProvider(Arc::new(warp_proofs))),
            block_announce_validator_builder: None,
            block_relay: None,
            gap_sync_body_policy: None,
        })?;
    Ok((Network { service, sync, system_rpc, transactions }, Votes { protocol, notifications }))
}
