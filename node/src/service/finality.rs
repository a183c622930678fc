//! GRANDPA. Every node follows the votes, and a validator also casts its own.

use super::types::{GrandpaLink, Pool};
use assay_runtime::OpaqueBlock;
use sc_consensus_grandpa::{GrandpaParams, SharedVoterState, VotingRulesBuilder};
use sc_network::{NotificationService, ProtocolName, service::traits::NetworkService};
use sc_network_sync::SyncingService;
use sc_service::{Role, TaskManager, error::Result};
use sc_telemetry::TelemetryHandle;
use sc_transaction_pool_api::OffchainTransactionPoolFactory;
use sp_keystore::KeystorePtr;
use std::{sync::Arc, time::Duration};
use substrate_prometheus_endpoint::Registry;

/// The most blocks between two stored proofs of finality.
pub const JUSTIFICATION_PERIOD: u32 = 512;
const GOSSIP_PERIOD: Duration = Duration::from_millis(250);

/// The network protocol that carries votes.
pub struct Votes {
    pub protocol: ProtocolName,
    pub notifications: Box<dyn NotificationService>,
}

pub struct Voter {
    pub link: GrandpaLink,
    pub state: SharedVoterState,
    pub votes: Votes,
    pub network: Arc<dyn NetworkService>,
    pub sync: Arc<SyncingService<OpaqueBlock>>,
    pub pool: Arc<Pool>,
    pub keystore: KeystorePtr,
    pub name: String,
    pub role: Role,
    pub registry: Option<Registry>,
    pub telemetry: Option<TelemetryHandle>,
}

impl Voter {
    pub fn start(self, tasks: &TaskManager) -> Result<()> {
        let voter = sc_consensus_grandpa::run_grandpa_voter(GrandpaParams {
            config: sc_consensus_grandpa::Config {
                name: Some(self.name),
                local_role: self.role,
                keystore: self.role.is_authority().then_some(self.keystore),
                protocol_name: self.votes.protocol,
                gossip_duration: GOSSIP_PERIOD,
                justification_generation_period: JUSTIFICATION_PERIOD,
                observer_enabled: false,
                telemetry: self.telemetry.clone(),
            },
            link: self.link,
            network: self.network,
            sync: self.sync,
            notification_service: self.votes.notifications,
            voting_rule: VotingRulesBuilder::default().build(),
            shared_voter_state: self.state,
            offchain_tx_pool_factory: OffchainTransactionPoolFactory::new(self.pool),
            prometheus_registry: self.registry,
            telemetry: self.telemetry,
        })?;
        tasks.spawn_essential_handle().spawn_blocking("grandpa", None, voter);
        Ok(())
    }
}
