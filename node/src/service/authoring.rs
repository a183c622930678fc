//! Making blocks in Aura's slots.

use super::types::{BlockImport, Client, Pool, SelectChain};
use assay_runtime::{Header, OpaqueBlock, config::MAX_BLOCK_LEN};
use sc_basic_authorship::ProposerFactory;
use sc_consensus_aura::{BuildAuraWorkerParams, SlotDuration, SlotProportion};
use sc_consensus_slots::{SimpleSlotWorkerToSlotWorker, SlotInfo, SlotWorker};
use sc_network_sync::SyncingService;
use sc_service::TaskManager;
use sc_telemetry::TelemetryHandle;
use sp_consensus_aura::{inherents::InherentDataProvider as Slot, sr25519::AuthorityPair};
use sp_core::H256;
use sp_inherents::CreateInherentDataProviders;
use sp_keystore::KeystorePtr;
use sp_timestamp::{InherentDataProvider as Time, Timestamp};
use std::{error::Error, sync::Arc};
use substrate_prometheus_endpoint::Registry;

/// Prepares RandomX for a block's parent, and only then reads the clock.
struct BeforeEachBlock {
    pins: BlockImport,
    slot_duration: SlotDuration,
}

#[async_trait::async_trait]
impl CreateInherentDataProviders<OpaqueBlock, ()> for BeforeEachBlock {
    type InherentDataProviders = (Slot, Time);

    async fn create_inherent_data_providers(
        &self,
        parent: H256,
        _: (),
    ) -> Result<(Slot, Time), Box<dyn Error + Send + Sync>> {
        self.pins.prepare_to_build_on(parent).await;
        Ok(now(self.slot_duration))
    }
}

/// The slot and the time, as they are now.
pub async fn clock(
    slot_duration: SlotDuration,
) -> Result<(Slot, Time), Box<dyn Error + Send + Sync>> {
    Ok(now(slot_duration))
}

fn now(slot_duration: SlotDuration) -> (Slot, Time) {
    let time = Timestamp::current();
    (Slot::from_timestamp_and_slot_duration(time, slot_duration), Time::new(time))
}

fn current_slot(parent: Header, slot_duration: SlotDuration) -> SlotInfo<OpaqueBlock> {
    let inherents = now(slot_duration);
    let slot = *inherents.0;
    SlotInfo::new(slot, Box::new(inherents), slot_duration.as_duration(), parent, None)
}

pub struct Author {
    pub client: Arc<Client>,
    pub pool: Arc<Pool>,
    pub block_import: BlockImport,
    pub select_chain: SelectChain,
    pub force_authoring: bool,
    pub registry: Option<Registry>,
    pub telemetry: Option<TelemetryHandle>,
}

impl Author {
    /// On a new development chain, the first block does not wait for the next slot to start.
    pub fn take_slots(
        self,
        tasks: &TaskManager,
        keystore: KeystorePtr,
        sync: Arc<SyncingService<OpaqueBlock>>,
        is_development: bool,
    ) -> sc_service::error::Result<()> {
        let slot_duration = sc_consensus_aura::slot_duration(&*self.client)?;
        let before_each_block = BeforeEachBlock { pins: self.block_import.clone(), slot_duration };
        // A node with blocks may have signed one in this slot before it restarted.
        let chain = self.client.chain_info();
        let starts_at_once = is_development && chain.best_number == 0;
        let first_parent = self.client.header(chain.best_hash)?.filter(|_| starts_at_once);
        let worker = sc_consensus_aura::build_aura_worker::<AuthorityPair, _, _, _, _, _, _, _, _>(
            BuildAuraWorkerParams {
                proposer_factory: self.proposer(tasks),
                client: self.client,
                block_import: self.block_import,
                keystore,
                // Four seconds: two of weight, and two to spare for a RandomX cache that is not ready.
                block_proposal_slot_portion: SlotProportion::new(2.0 / 3.0),
                max_block_proposal_slot_portion: None,
                force_authoring: self.force_authoring,
                backoff_authoring_blocks: None::<()>,
                sync_oracle: sync.clone(),
                justification_sync_link: sync.clone(),
                compatibility_mode: Default::default(),
                telemetry: self.telemetry,
            },
        );
        let mut worker = SimpleSlotWorkerToSlotWorker(worker);
        let select_chain = self.select_chain;
        let aura = async move {
            if let Some(parent) = first_parent {
                worker.on_slot(current_slot(parent, slot_duration)).await;
            }
            sc_consensus_slots::start_slot_worker(
                slot_duration,
                select_chain,
                worker,
                sync,
                before_each_block,
            )
            .await;
        };
        tasks.spawn_essential_handle().spawn_blocking("aura", Some("authoring"), aura);
        Ok(())
    }

    pub(super) fn proposer(&self, tasks: &TaskManager) -> ProposerFactory<Pool, Client> {
        let mut proposer = ProposerFactory::new(
            tasks.spawn_handle(),
            self.client.clone(),
            self.pool.clone(),
            self.registry.as_ref(),
            self.telemetry.clone(),
        );
        proposer.set_default_block_size_limit(MAX_BLOCK_LEN as usize);
        proposer
    }
}
