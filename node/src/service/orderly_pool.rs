//! The transaction pool as senders, peers and new blocks reach it.
//!
//! A transaction that arrives while the pool is taking a block in becomes ready only with the block after.
//! Slots bring that block soon, but instant sealing never would. So there the two take turns.

use super::types::Pool;
use assay_runtime::OpaqueBlock;
use async_trait::async_trait;
use sc_transaction_pool_api::{
    ChainEvent, ImportNotificationStream, MaintainedTransactionPool, PoolStatus, ReadyTransactions,
    TransactionFor, TransactionPool, TransactionSource, TransactionStatusStreamFor,
    TxInvalidityReportMap,
};
use sp_core::H256;
use std::{collections::HashMap, pin::Pin, sync::Arc, time::Duration};
use tokio::sync::RwLock;

type Pooled = Arc<<Pool as TransactionPool>::InPoolTransaction>;
type Ready = Box<dyn ReadyTransactions<Item = Pooled> + Send>;
type Result<T> = std::result::Result<T, <Pool as TransactionPool>::Error>;

pub struct OrderlyPool {
    pool: Arc<Pool>,
    /// Senders share it, and a block has it alone.
    turn: RwLock<()>,
    blocks_take_turns: bool,
}

impl OrderlyPool {
    /// Without `blocks_take_turns` this changes nothing, so that no flood of senders holds up a block.
    pub fn new(pool: Arc<Pool>, blocks_take_turns: bool) -> Self {
        Self { pool, turn: RwLock::new(()), blocks_take_turns }
    }
}

#[async_trait]
impl MaintainedTransactionPool for OrderlyPool {
    async fn maintain(&self, event: ChainEvent<OpaqueBlock>) {
        let _turn = if self.blocks_take_turns { Some(self.turn.write().await) } else { None };
        self.pool.maintain(event).await;
    }
}

#[async_trait]
impl TransactionPool for OrderlyPool {
    type Block = OpaqueBlock;
    type Hash = H256;
    type InPoolTransaction = <Pool as TransactionPool>::InPoolTransaction;
    type Error = <Pool as TransactionPool>::Error;

    async fn submit_at(
        &self,
        at: H256,
        source: TransactionSource,
        transactions: Vec<TransactionFor<Self>>,
    ) -> Result<Vec<Result<H256>>> {
        let _turn = self.turn.read().await;
        self.pool.submit_at(at, source, transactions).await
    }

    async fn submit_one(
        &self,
        at: H256,
        source: TransactionSource,
        transaction: TransactionFor<Self>,
    ) -> Result<H256> {
        let _turn = self.turn.read().await;
        self.pool.submit_one(at, source, transaction).await
    }

    async fn submit_and_watch(
        &self,
        at: H256,
        source: TransactionSource,
        transaction: TransactionFor<Self>,
    ) -> Result<Pin<Box<TransactionStatusStreamFor<Self>>>> {
        let _turn = self.turn.read().await;
        self.pool.submit_and_watch(at, source, transaction).await
    }

    fn ready(&self) -> Ready {
        self.pool.ready()
    }

    async fn ready_at(&self, at: H256) -> Ready {
        self.pool.ready_at(at).await
    }

    async fn ready_at_with_timeout(&self, at: H256, timeout: Duration) -> Ready {
        self.pool.ready_at_with_timeout(at, timeout).await
    }

    fn ready_transaction(&self, hash: &H256) -> Option<Pooled> {
        self.pool.ready_transaction(hash)
    }

    fn futures(&self) -> Vec<Self::InPoolTransaction> {
        self.pool.futures()
    }

    fn status(&self) -> PoolStatus {
        self.pool.status()
    }

    fn hash_of(&self, transaction: &TransactionFor<Self>) -> H256 {
        self.pool.hash_of(transaction)
    }

    fn import_notification_stream(&self) -> ImportNotificationStream<H256> {
        self.pool.import_notification_stream()
    }

    fn on_broadcasted(&self, peers: HashMap<H256, Vec<String>>) {
        self.pool.on_broadcasted(peers);
    }

    async fn report_invalid(
        &self,
        at: Option<H256>,
        errors: TxInvalidityReportMap<H256>,
    ) -> Vec<Pooled> {
        self.pool.report_invalid(at, errors).await
    }
}
