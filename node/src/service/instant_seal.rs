//! Making a block at once for each transaction.

use super::{
    authoring::Author,
    types::{Client, Pool},
};
use futures::{Stream, StreamExt, stream};
use sc_consensus_manual_seal::{
    EngineCommand, ManualSealParams,
    consensus::{aura::AuraConsensusDataProvider, timestamp::SlotTimestampProvider},
};
use sc_service::TaskManager;
use sc_transaction_pool_api::TransactionPool;
use sp_blockchain::HeaderBackend;
use sp_core::H256;
use sp_timestamp::{InherentDataProvider as Time, Timestamp};
use std::{sync::Arc, time::Duration};

/// A transaction can also become ready with no notification, when an earlier one is included.
const RECHECK: Duration = Duration::from_millis(250);
/// After a runtime upgrade, the pool waits seconds for the new code to compile.
const LONGEST_POOL_LAG: Duration = Duration::from_secs(10);

impl Author {
    pub fn seal_instantly(self, tasks: &TaskManager) {
        // Each block needs a slot of its own, so the chain's time may run ahead of the clock.
        let client = self.client.clone();
        let next_time = move |_, ()| {
            let next_slot = SlotTimestampProvider::new_aura(client.clone());
            async move { Ok(Time::new(next_slot?.timestamp().max(Timestamp::current()))) }
        };
        let sealing = sc_consensus_manual_seal::run_manual_seal(ManualSealParams {
            env: self.proposer(tasks),
            commands_stream: commands(self.client.clone(), self.pool.clone()).boxed(),
            consensus_data_provider: Some(Box::new(AuraConsensusDataProvider::new(
                self.client.clone(),
            ))),
            client: self.client,
            pool: self.pool,
            block_import: self.block_import,
            select_chain: self.select_chain,
            create_inherent_data_providers: next_time,
        });
        tasks.spawn_essential_handle().spawn_blocking("instant-seal", Some("authoring"), sealing);
    }
}

/// Asks for a block whenever a transaction is waiting for one.
fn commands(client: Arc<Client>, pool: Arc<Pool>) -> impl Stream<Item = EngineCommand<H256>> {
    let rechecks = stream::repeat(()).then(|()| tokio::time::sleep(RECHECK));
    stream::select(pool.import_notification_stream().map(drop), rechecks)
        .filter(move |()| has_waiting(pool.clone(), client.info().best_hash))
        .map(|()| EngineCommand::SealNewBlock {
            create_empty: false,
            finalize: true,
            parent_hash: None,
            sender: None,
        })
}

/// Lets the pool take `best` in first. Until then it counts that block's transactions as waiting.
async fn has_waiting(pool: Arc<Pool>, best: H256) -> bool {
    pool.status().ready > 0
        && pool.ready_at_with_timeout(best, LONGEST_POOL_LAG).await.next().is_some()
}
