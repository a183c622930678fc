//! Fills blocks as a node's author does.

use super::{
    Block, BlockState, Candidate, Header, Interface, Recording,
    parachain::{Parachain, RELAY_SLOT_MILLISECONDS},
    runtime::Runtime,
};
use crate::Result;
use assay_reference::Blob;
use codec::{Decode, Encode};
use frame_support::{storage::storage_prefix, weights::Weight};
use frame_system::ConsumedWeight;
use futures::executor::block_on;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::H256;
use sp_inherents::{InherentData, InherentDataProvider};
use sp_runtime::{
    Digest, DigestItem, OpaqueExtrinsic,
    traits::{BlakeTwo256, Header as _},
};
use sp_state_machine::{TrieBackendStorage, backend::AsTrieBackend};
use std::iter;

const REFUSAL: &str = "cannot make this runtime's blocks";
const METADATA_VERSION: u32 = 15;
/// For a runtime without Aura.
const USUAL_SLOT_MILLISECONDS: u64 = 6_000;

/// Makes one runtime's blocks.
pub struct Author {
    runtime: Runtime,
    interface: Interface,
    slot_milliseconds: u64,
    /// The time of block 0, in milliseconds since 1970.
    start: u64,
    has_aura: bool,
    parachain: Option<Parachain>,
}

/// A block, and what came of it.
pub struct AuthoredBlock {
    /// The block, without a seal.
    pub block: Block,
    /// How many transactions follow its inherents.
    pub transactions: usize,
    /// The weight that it was charged.
    pub weight: Weight,
    /// The encoding of its events.
    pub events: Vec<u8>,
    /// How its proof was recorded, which executing it must repeat.
    pub recording: Recording,
    /// What a parachain's collator would hand to the relay chain.
    pub candidate: Option<Candidate>,
}

impl Author {
    /// Fails at once, with the reason, if it cannot make blocks of `blob` on the state of `genesis`.
    pub fn new(
        blob: &Blob,
        genesis: &Header,
        state: &impl AsTrieBackend<BlakeTwo256>,
    ) -> Result<Self> {
        Self::check_apis(blob)?;
        let try_out = || -> Result<_> {
            let author = Self::inspect(blob, genesis.hash(), state)?;
            let empty = author.fill(genesis, state, author.recording(), iter::empty());
            empty.map_err(|cause| format!("an empty block fails: {cause}"))?;
            Ok(author)
        };
        Ok(try_out().map_err(|cause| format!("{REFUSAL}: {cause}"))?)
    }

    /// Makes those checks of [`Self::new`] that need not compile the runtime.
    pub fn check_apis(blob: &Blob) -> Result<()> {
        if let Some(api) = ["BlockBuilder", "Metadata"].iter().find(|api| !blob.has_api(api)) {
            return Err(format!("{REFUSAL}: it lacks the {api} API").into());
        }
        if blob.has_api("BabeApi") {
            return Err(format!("{REFUSAL}: it uses BABE, and not Aura").into());
        }
        Ok(())
    }

    fn inspect(
        blob: &Blob,
        genesis_hash: H256,
        state: &impl AsTrieBackend<BlakeTwo256>,
    ) -> Result<Self> {
        let runtime = Runtime::new(blob);
        let state = &mut BlockState::new(state, Recording::Off);

        let metadata: Option<Vec<u8>> =
            runtime.call(state, "Metadata_metadata_at_version", METADATA_VERSION)?;
        let metadata =
            metadata.ok_or(format!("it has no metadata of version {METADATA_VERSION}"))?;
        let interface = Interface::new(&metadata, blob.version(), genesis_hash)?;
        if !interface.takes_sr25519() {
            return Err("its accounts do not sign with sr25519, through MultiSignature".into());
        }

        let has_aura = blob.has_api("AuraApi");
        let mut slot_milliseconds = USUAL_SLOT_MILLISECONDS;
        if has_aura {
            slot_milliseconds = runtime.call(state, "AuraApi_slot_duration", ())?;
        }
        if slot_milliseconds == 0 {
            return Err("its slots last no time".into());
        }
        let parachain = blob.is_parachain().then(|| runtime.parachain(state, blob, &interface));
        let parachain = parachain.transpose()?;
        Ok(Self { runtime, interface, slot_milliseconds, start: 0, has_aura, parachain })
    }

    /// Starts the chain's clock so many `seconds` after 1970, and not at 0.
    pub fn starting_at(self, seconds: u32) -> Self {
        Self { start: 1_000 * u64::from(seconds), ..self }
    }

    /// The runtime's calls, errors and events.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The length of a slot.
    pub fn slot_seconds(&self) -> f64 {
        self.slot_milliseconds as f64 / 1e3
    }

    /// How the chain's own nodes record proofs.
    pub fn recording(&self) -> Recording {
        if self.parachain.is_some() { Recording::Reported } else { Recording::Off }
    }

    /// As [`Self::recording`], but so that no weight is reclaimed.
    pub fn recording_without_reclaim(&self) -> Recording {
        if self.parachain.is_some() { Recording::Unreported } else { Recording::Off }
    }

    /// Takes `transactions` until the child of `parent` has no room for the next.
    pub fn fill(
        &self,
        parent: &Header,
        parent_state: &impl AsTrieBackend<BlakeTwo256>,
        recording: Recording,
        transactions: impl Iterator<Item = Result<OpaqueExtrinsic>>,
    ) -> Result<AuthoredBlock> {
        let number = parent.number + 1;
        let time = self.time_of(number);
        let slot = time / self.slot_milliseconds;
        let mut inherents = InherentData::new();
        inherents.put_data(sp_timestamp::INHERENT_IDENTIFIER, &time)?;
        let from_relay = self.parachain.as_ref().map(|it| it.inherent(parent, time)).transpose()?;
        if let Some(from_relay) = &from_relay {
            block_on(from_relay.provide_inherent_data(&mut inherents))?;
        }

        let state = &mut BlockState::new(parent_state, recording);
        let digest = Digest { logs: vec![DigestItem::PreRuntime(AURA_ENGINE_ID, slot.encode())] };
        let header = Header::new(number, H256::zero(), H256::zero(), parent.hash(), digest);
        let mut extrinsics = self.runtime.begin_block(state, &header, &inherents)?;
        let inherent_count = extrinsics.len();
        extrinsics.extend(self.runtime.apply_until_full(state, transactions)?);
        let transactions = extrinsics.len() - inherent_count;
        let header = self.runtime.call(state, "BlockBuilder_finalize_block", ())?;
        let block = Block { header, extrinsics };

        let mut candidate = None;
        if let Some(from_relay) = from_relay {
            let author = self.authority_of(slot, parent_state)?;
            let (proof, data) = (state.proof(), from_relay.validation_data);
            candidate =
                Some(Candidate::new(block.clone(), author, proof, parent.state_root, data)?);
        }
        let weight = ConsumedWeight::decode(&mut &system_item(state, "BlockWeight")?[..])?.total();
        let events = system_item(state, "Events")?;
        Ok(AuthoredBlock { block, transactions, weight, events, recording, candidate })
    }

    /// Each block has a slot of its own, and on a parachain starts a slot of the relay chain.
    fn time_of(&self, number: u32) -> u64 {
        let interval = match self.parachain {
            Some(_) => self.slot_milliseconds.next_multiple_of(RELAY_SLOT_MILLISECONDS),
            None => self.slot_milliseconds,
        };
        self.start.next_multiple_of(interval) + u64::from(number) * interval
    }

    fn authority_of(
        &self,
        slot: u64,
        parent_state: &impl AsTrieBackend<BlakeTwo256>,
    ) -> Result<Option<[u8; 32]>> {
        if !self.has_aura {
            return Ok(None);
        }
        let state = &mut BlockState::new(parent_state, Recording::Off);
        let authorities: Vec<[u8; 32]> = self.runtime.call(state, "AuraApi_authorities", ())?;
        let index = slot.checked_rem(authorities.len() as u64).ok_or("it has no Aura authority")?;
        Ok(Some(authorities[index as usize]))
    }
}

fn system_item(
    state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
    item: &str,
) -> Result<Vec<u8>> {
    let value = state.changes.storage(&storage_prefix(b"System", item.as_bytes())).flatten();
    Ok(value.ok_or(format!("the block left no System.{item}"))?.into())
}
