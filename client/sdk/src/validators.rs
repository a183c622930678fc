//! The validators, their keys, and finality.

use crate::{
    calls,
    chain::Chain,
    error::{Error, Result},
    generated::{AccountId, runtime},
    mortality::Mortality,
    outcome::Outcome,
    rpc::Bytes,
    sender::Sender,
    state::State,
};
use codec::DecodeAll;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A healthy chain's last final block is two or three behind its best.
const STALL_BLOCKS: u64 = 6;

/// The public GRANDPA keys of a set of voters.
type Voters = BTreeSet<[u8; 32]>;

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
    /// Whether blocks are made and not finalised, although the node is not syncing.
    pub is_stalled: bool,
}

impl Chain {
    /// How far the node has come.
    pub async fn finality(&self) -> Result<Finality> {
        let finalized = self.number_of(self.finalized_hash().await?).await?;
        let best = self.number_of(self.best_hash().await?).await?;
        let round = self.rpc.optional_request("grandpa_roundState").await?;
        let set_id = round["setId"].as_u64();
        let lags = set_id.is_some() && best.saturating_sub(finalized) >= STALL_BLOCKS;
        let is_stalled =
            lags && !self.rpc.answer(self.rpc.methods.system_health()).await?.is_syncing;
        Ok(Finality { best, finalized, set_id, is_stalled })
    }

    /// The validators whose votes the node still waits for in its current round.
    ///
    /// `None` if the node counts no votes, or if it cannot tell whose keys they are.
    pub async fn missing_voters(&self) -> Result<Option<Vec<AccountId>>> {
        let state = self.rpc.optional_request("grandpa_roundState").await?;
        let Some(keys) = awaited_keys(&state["best"])? else { return Ok(None) };

        // A set that was itself forced may have finalised nothing, and then only later blocks have it.
        match self.at_hash(self.finalized_hash().await?).await?.owners_of(&keys).await? {
            Some(accounts) => Ok(Some(accounts)),
            None => self.best().await?.owners_of(&keys).await,
        }
    }
}

/// The keys whose votes hold up `round`, if there is one.
fn awaited_keys(round: &Value) -> Result<Option<Vec<AccountId>>> {
    let Some(threshold) = round["thresholdWeight"].as_u64() else { return Ok(None) };
    // Nobody precommits before there are enough prevotes.
    let has_prevotes = round["prevotes"]["currentWeight"].as_u64() >= Some(threshold);
    let votes = if has_prevotes { "precommits" } else { "prevotes" };
    // The node writes a key as it would an address.
    Vec::deserialize(&round[votes]["missing"]).map(Some).map_err(Error::unexpected)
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

    /// The voters of set `set_id`, if that is this block's.
    async fn voters_of(&self, set_id: u64) -> Result<Option<Voters>> {
        let grandpa = runtime::storage().grandpa();
        if self.storage(grandpa.current_set_id(), ()).await? != Some(set_id) {
            return Ok(None);
        }
        // A forced change takes its id at once, and its voters only after its delay.
        if self.storage(grandpa.pending_change(), ()).await?.is_some() {
            return Ok(None);
        }
        let authorities = self.storage(grandpa.authorities(), ()).await?;
        Ok(authorities.map(|list| list.0.iter().map(|(key, _weight)| key.0).collect()))
    }

    /// The accounts whose GRANDPA keys in this session are `keys`, if it has them all.
    async fn owners_of(&self, keys: &[AccountId]) -> Result<Option<Vec<AccountId>>> {
        let in_force = self.storage(runtime::storage().session().queued_keys(), ()).await?;
        let in_force = in_force.unwrap_or_default();
        let owner_of = |key: &AccountId| {
            let found = in_force.iter().find(|(_, session_keys)| session_keys.grandpa.0 == key.0);
            found.map(|(account, _)| *account)
        };
        Ok(keys.iter().map(owner_of).collect())
    }

    /// The voters that a change would bring, each with the keys that it registered last.
    async fn voters_after(&self, add: &[AccountId], remove: &[AccountId]) -> Result<Voters> {
        let validators = match self.planned_validators().await? {
            Some(planned) => planned,
            None => self.validators().await?,
        };
        let mut voters = Voters::new();
        for account in validators.iter().chain(add).filter(|account| !remove.contains(account)) {
            let keys = self.storage(runtime::storage().session().next_keys(), (*account,)).await?;
            voters.extend(keys.map(|keys| keys.grandpa.0));
        }
        Ok(voters)
    }
}

impl Sender {
    /// Has the node make session keys, and registers them as the signer's. Returns their public halves.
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
    /// The stalled set and the last final block are this node's. Nothing is sent unless it has stalled and
    /// the voters would change. The transaction is valid only on this node's fork, since the other side of
    /// a partition may be finalising.
    pub async fn force_validators(
        &mut self,
        add: &[AccountId],
        remove: &[AccountId],
        delay: u32,
    ) -> Result<Outcome> {
        // The head is read first, so that it cannot be of a fork that the node joins after showing a stall.
        let head = self.chain.best().await?;
        let Finality { finalized, set_id, is_stalled, .. } = self.chain.finality().await?;
        let lag = head.number().saturating_sub(finalized);
        let is_stalled = is_stalled && lag >= STALL_BLOCKS;
        let set_id = set_id.filter(|_| is_stalled).ok_or(Error::NotStalled { lag })?;

        // A set that was itself forced may have finalised nothing, and then only later blocks have it.
        let stalled = match self.chain.at_number(finalized).await?.voters_of(set_id).await? {
            Some(voters) => Some(voters),
            None => head.voters_of(set_id).await?,
        };
        if stalled == Some(head.voters_after(add, remove).await?) {
            return Err(Error::SameVoters);
        }

        let finalized = finalized.try_into().map_err(Error::unexpected)?;
        let call = calls::force_validators(add, remove, set_id, finalized, delay);
        let fork = Mortality::OnFork { number: head.number(), hash: head.hash() };
        self.submit_with(&call, fork).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precommits_are_awaited_only_once_there_are_enough_prevotes() {
        let keys = [1, 2, 3].map(|byte| AccountId::from([byte; 32]));
        let awaited = |prevotes: usize| {
            let round = json!({
                "thresholdWeight": 3,
                "prevotes": { "currentWeight": prevotes, "missing": keys[prevotes..] },
                "precommits": { "currentWeight": 1, "missing": keys[1..] },
            });
            awaited_keys(&round).unwrap().unwrap()
        };
        assert_eq!(awaited(2), keys[2..]);
        assert_eq!(awaited(3), keys[1..]);
        assert_eq!(awaited_keys(&Value::Null).unwrap(), None);
    }
}
