//! The runtime APIs through which a block is made.

use super::{BlockState, Header, Interface, parachain::Parachain};
use crate::{
    Result,
    executor::{Clock, Executor},
};
use assay_reference::Blob;
use codec::{Decode, Encode};
use sp_core::traits::CallContext;
use sp_inherents::InherentData;
use sp_runtime::{ApplyExtrinsicResult, OpaqueExtrinsic, traits::BlakeTwo256};
use sp_state_machine::TrieBackendStorage;

/// Runs each call in a fresh instance, with an author's heap.
pub struct Runtime(Executor);

impl Runtime {
    pub fn new(blob: &Blob) -> Self {
        Self(Executor::new(blob.code().into(), CallContext::Onchain { import: false }))
    }

    pub fn call<Reply: Decode>(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        method: &str,
        arguments: impl Encode,
    ) -> Result<Reply> {
        let outcome = self.0.call_in_block(state, Clock::Thread, method, &arguments.encode())?;
        Ok(Reply::decode(&mut &outcome.reply[..]).map_err(|error| format!("{method}: {error}"))?)
    }

    pub fn parachain(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        blob: &Blob,
        interface: &Interface,
    ) -> Result<Parachain> {
        if blob.has_api("SchedulingV3EnabledApi")
            && self.call(state, "SchedulingV3EnabledApi_scheduling_v3_enabled", ())?
        {
            return Err("it has V3 scheduling, whose proofs only a relay chain can supply".into());
        }
        let id = interface.constant("ParachainSystem", "SelfParaId");
        let id = Decode::decode(&mut id.ok_or("it has no constant ParachainSystem.SelfParaId")?)?;
        let mut relay_parent_offset = 0;
        if blob.has_api("RelayParentOffsetApi") {
            relay_parent_offset =
                self.call(state, "RelayParentOffsetApi_relay_parent_offset", ())?;
        }
        Ok(Parachain { id, relay_parent_offset })
    }

    /// Returns the inherent extrinsics, which it has applied.
    pub fn begin_block(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        header: &Header,
        inherents: &InherentData,
    ) -> Result<Vec<OpaqueExtrinsic>> {
        self.call::<()>(state, "Core_initialize_block", header)?;
        let extrinsics: Vec<OpaqueExtrinsic> = state.attempt(
            |state| self.call(state, "BlockBuilder_inherent_extrinsics", inherents),
            |_| false,
        )?;
        for extrinsic in &extrinsics {
            let verdict = self.apply(state, extrinsic)?;
            let _outcome = verdict.map_err(|error| format!("an inherent is invalid: {error}"))?;
        }
        Ok(extrinsics)
    }

    /// Returns the transactions that had room.
    pub fn apply_until_full(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        transactions: impl Iterator<Item = Result<OpaqueExtrinsic>>,
    ) -> Result<Vec<OpaqueExtrinsic>> {
        let mut applied = Vec::new();
        for transaction in transactions {
            let transaction = transaction?;
            match self.apply(state, &transaction)? {
                Ok(_) => applied.push(transaction),
                Err(error) if error.exhausted_resources() && !applied.is_empty() => break,
                Err(error) => {
                    return Err(format!("transaction {} is invalid: {error}", applied.len()).into());
                }
            }
        }
        Ok(applied)
    }

    fn apply(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        extrinsic: &OpaqueExtrinsic,
    ) -> Result<ApplyExtrinsicResult> {
        state.attempt(
            |state| self.call(state, "BlockBuilder_apply_extrinsic", extrinsic),
            |verdict| matches!(verdict, Ok(Ok(_))),
        )
    }
}
