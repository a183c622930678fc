//! Sends many calls, one block's worth at a time.
//!
//! That keeps blocks full, and bounds what is paid for in vain once a call has failed.

use crate::{
    chain::Wait,
    error::{Error, NodeError, Result},
    outcome::Outcome,
    pending::Pending,
    room::Capacity,
    sender::{Quote, Sender},
    stop::Stop,
};
use std::collections::VecDeque;
use subxt::transactions::Payload;

/// Well under the subscriptions that a node allows one connection.
const MAX_PENDING: usize = 128;
const MAX_RESENDS: usize = 8;

/// Its calls must do no harm if they come twice or out of turn, as one that the pool loses is sent again.
pub struct Pipeline<'a, Call> {
    calls: &'a [Call],
    stop: &'a Stop,
    capacity: Capacity,
    sent: usize,
    window: VecDeque<(Quote, Pending)>,
    /// Why no more is sent.
    failure: Option<Error>,
}

/// A call that has reached a block.
pub struct Landed {
    /// Its position among the calls.
    pub index: usize,
    pub quote: Quote,
    /// Its dispatch failed, or the node has pruned the block's events, or else it succeeded.
    pub outcome: Result<Outcome>,
}

impl<'a, Call: Payload> Pipeline<'a, Call> {
    pub async fn new(sender: &Sender, calls: &'a [Call], stop: &'a Stop) -> Result<Self> {
        let capacity = Capacity::new(&sender.chain.best().await?)?;
        Ok(Self { calls, stop, capacity, sent: 0, window: VecDeque::new(), failure: None })
    }

    /// Sends no more. [`Self::next`] ends in the first such `failure`, once those on their way have landed.
    pub fn fail(&mut self, failure: Error) {
        self.failure.get_or_insert(failure);
    }

    /// The calls that have been sent, and have not been seen to land.
    pub fn waiting(&self) -> impl Iterator<Item = &Quote> {
        self.window.iter().map(|(quote, _)| quote)
    }

    /// The next call to reach a block, or `None` after the last. It does not wait for finality.
    pub async fn next(&mut self, sender: &mut Sender) -> Result<Option<Landed>> {
        if let Err(error) = self.fill(sender).await {
            self.fail(error);
        }
        let index = self.sent - self.window.len();
        let Some((quote, pending)) = self.window.pop_front() else {
            return match self.failure.take() {
                Some(failure) => Err(failure),
                None if self.sent < self.calls.len() => Err(Error::Stopped),
                None => Ok(None),
            };
        };
        match self.see_through(sender, index, pending).await {
            Err(error) if !has_landed(&error) => Err(self.failure.take().unwrap_or(error)),
            outcome => Ok(Some(Landed { index, quote, outcome })),
        }
    }

    /// Sends until one call waits for the block after the next.
    async fn fill(&mut self, sender: &mut Sender) -> Result<()> {
        while let Some(call) = self.calls.get(self.sent) {
            let blocks = self.capacity.blocks_for(self.waiting());
            let is_full = blocks > 1 || self.window.len() == MAX_PENDING;
            if is_full || self.failure.is_some() || self.stop.is_requested() {
                break;
            }
            self.window.push_back((sender.quote(call).await?, sender.send(call).await?));
            self.sent += 1;
        }
        Ok(())
    }

    /// A lost transaction may leave a gap in the nonces, which holds up all after it until it is filled.
    async fn see_through(
        &self,
        sender: &mut Sender,
        index: usize,
        mut pending: Pending,
    ) -> Result<Outcome> {
        for _ in 0..MAX_RESENDS {
            match sender.finish(pending, Wait::InBlock).await {
                Err(error) if is_lost(&error) => pending = sender.send(&self.calls[index]).await?,
                outcome => return outcome,
            }
        }
        sender.finish(pending, Wait::InBlock).await
    }
}

fn is_lost(error: &Error) -> bool {
    matches!(error, Error::Rejected(_) | Error::Unconfirmed { cause: NodeError::PoolFull, .. })
}

fn has_landed(error: &Error) -> bool {
    error.receipt().is_some()
        || matches!(error, Error::Unconfirmed { cause: NodeError::StatePruned, .. })
}
