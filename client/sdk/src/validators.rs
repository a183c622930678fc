//! The validators, their keys, and finality.

use crate::{
    calls,
    chain::Chain,
    error::{Error, Result},
    generated::{AccountId, runtime},
    outcome::Outcome,
    rpc::Bytes,
    sender::Sender,
    state::State,
};
use codec::DecodeAll;
use serde::Deserialize;
use serde_json::{Value, json};

/// A healthy chain's last final block is two or three behind its best.
const STALL_BLOCKS: u64 = 6;

/// How far one node has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finality {
    /// The number of its best block.
    pub best: u64,
    /// The number of its last final block.
    pub finalized: u64,
    /// The set of voters whose votes it counts. A node that seals instantly has none.
    pub set_id: Option<u64>,
}

impl Chain {
    /// How far the node has come.
    pub async fn finality(&self) -> Result<Finality> {
        let finalized = self.number_of(self.finalized_hash().await?).await?;
        let best = self.number_of(self.best_hash().await?).await?;
        let round = self.rpc.optional_request("grandpa_roundState").await?;
        Ok(Finality { best, finalized, set_id: round["setId"].as_u64() })
    }
}

impl State {
    /// The validators, in the order of their slots.
    pub async fn validators(&self) -> Result<Vec<AccountId>> {
        Ok(self.storage(runtime::storage().session().validators(), ()).await?.unwrap_or_default())
    }

    /// The validators of the next session, if a change is due.
    pub async fn planned_validators(&self) -> Result<Option<Vec<AccountId>>> {
        let plan = self.storage(runtime::storage().validator_set().planned(), ()).await?;
        Ok(plan.map(|plan| plan.validators))
    }
}

impl Sender {
    /// Has the node make session keys, and registers them as the signer's. Gives their public halves.
    ///
    /// The node must be the signer's own validator, and allow unsafe methods, as it does on loopback.
    pub async fn register_session_keys(&mut self) -> Result<(Vec<u8>, Outcome)> {
        #[derive(Deserialize)]
        struct Made {
            keys: Bytes,
            proof: Option<Bytes>,
        }

        let owner = json!(Bytes(self.account().0.into()));
        let made: Made = self.chain.rpc.request("author_rotateKeysWithOwner", &[owner]).await?;
        let keys = DecodeAll::decode_all(&mut &made.keys.0[..]);
        let keys = keys.map_err(|error| Error::incompatible("Session", "set_keys", error))?;
        let proof = made.proof.map_or(Vec::new(), |proof| proof.0);
        let outcome = self.submit(&runtime::tx().session().set_keys(keys, proof)).await?;
        Ok((made.keys.0, outcome))
    }

    /// Changes the validators, and hands finality to them `delay` blocks later without the old ones' votes.
    ///
    /// The stalled set and the last final block are this node's. Nothing is sent unless it has stalled.
    pub async fn force_validators(
        &mut self,
        add: &[AccountId],
        remove: &[AccountId],
        delay: u32,
    ) -> Result<Outcome> {
        let health: Value = self.chain.rpc.request("system_health", &[]).await?;
        let Finality { best, finalized, set_id } = self.chain.finality().await?;
        let lag = best.saturating_sub(finalized);
        let is_stalled = lag >= STALL_BLOCKS && health["isSyncing"] == false;
        let set_id = set_id.filter(|_| is_stalled).ok_or(Error::NotStalled { lag })?;
        let finalized = finalized.try_into().map_err(Error::unexpected)?;
        self.submit(&calls::force_validators(add, remove, set_id, finalized, delay)).await
    }
}
