//! An account's count of transactions, on chain and in the pool.

use crate::{chain::Wait, error::Result, generated::runtime, sender::Sender};
use std::time::Duration;

const POLL_PAUSE: Duration = Duration::from_millis(200);

impl Sender {
    /// Waits until nothing that this account sent before is still in the pool.
    pub async fn wait_for_pending(&self) -> Result<()> {
        let wait = self.chain.wait;
        // The node reads its state and then its pool, and so misses a transaction that moves meanwhile.
        let sent = loop {
            let included = self.nonce_on_chain(Wait::InBlock).await?;
            let sent = self.nonce_after_pool().await?;
            if self.nonce_on_chain(Wait::InBlock).await? == included {
                break sent;
            }
        };
        self.wait_for_nonce(sent, wait).await
    }

    /// The time limit is on each step forward, since there may be several blocks to go.
    pub(crate) async fn wait_for_nonce(&self, goal: u64, wait: Wait) -> Result<()> {
        let mut nonce = self.nonce_on_chain(wait).await?;
        while nonce < goal {
            nonce = self.chain.rpc.in_time(self.next_nonce_on_chain(nonce, wait)).await??;
        }
        Ok(())
    }

    pub(crate) async fn nonce_on_chain(&self, wait: Wait) -> Result<u64> {
        let nonce = self.chain.read(wait, |state| async move {
            let api = runtime::runtime_apis().account_nonce_api();
            state.call_api(api.account_nonce(self.account())).await
        });
        Ok(nonce.await?.into())
    }

    async fn next_nonce_on_chain(&self, last_seen: u64, wait: Wait) -> Result<u64> {
        loop {
            tokio::time::sleep(POLL_PAUSE).await;
            let nonce = self.nonce_on_chain(wait).await?;
            if nonce != last_seen {
                return Ok(nonce);
            }
        }
    }

    pub(crate) async fn nonce_after_pool(&self) -> Result<u64> {
        let rpc = &self.chain.rpc;
        rpc.answer(rpc.methods.system_account_next_index(&self.account())).await
    }
}
