//! Making blocks in Aura's slots.

use super::types::{BlockImport, Client, Pool, SelectChain};
use assay_runtime::{OpaqueBlock, config::MAX_BLOCK_LEN};
use sc_basic_authorship::ProposerFactory;
use sc_consensus_aura::{SlotDuration, SlotProportion, StartAuraParams};
use sc_network_sync::SyncingService;
use sc_service::TaskManager;
use sc_telemetry::TelemetryHandle;
use sp_consensus_aura::{inherents::InherentDataProvider as Slot, sr25519::AuthorityPair};
use sp_keystore::KeystorePtr;
use sp_timestamp::{InherentDataProvider as Time, Timestamp};
use std::{error::Error, sync::Arc};
use substrate_prometheus_endpoint::Registry;

/// The slot and the time, as they are now.
pub async fn clock(
    slot_duration: SlotDuration,
) -> Result<(Slot, Time), Box<dyn Error + Send + Sync>> {
    let now = Timestamp::current();
    Ok((Slot::from_timestamp_and_slot_duration(now, slot_duration), Time::new(now)))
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
    pub fn take_slots(
        self,
        tasks: &TaskManager,
        keystore: KeystorePtr,
        sync: Arc<SyncingService<OpaqueBlock>>,
    ) -> sc_service::error::Result<()> {
        let slot_duration = sc_consensus_aura::slot_duration(&*self.client)?;
        let pins = self.block_import.clone();
        let before_each_block = move |parent, ()| {
            let pins = pins.clone();
            async move {
                pins.prepare_to_build_on(parent).await;
                clock(slot_duration).await
            }
        };
        let aura = sc_consensus_aura::start_aura::<AuthorityPair, _, _, _, _, _, _, _, _, _, _>(
            StartAuraParams {
                proposer_factory: self.proposer(tasks),
                client: self.client,
                block_import: self.block_import,
                select_chain: self.select_chain,
                keystore,
                slot_duration,
                create_inherent_data_providers: before_each_block,
                // Four seconds: two of weight, and two to spare for a RandomX cache that is not ready.
                block_proposal_slot_portion: SlotProportion::new(2.0 / 3.0),
                max_block_proposal_slot_portion: None,
                force_authoring: self.force_authoring,
                backoff_authoring_blocks: None::<()>,
                sync_oracle: sync.clone(),
                justification_sync_link: sync,
                compatibility_mode: Default::default(),
                telemetry: self.telemetry,
            },
        )?;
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
