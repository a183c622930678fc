//! Stands in for a parachain's relay chain and its collator.

use super::{Block, Header};
use crate::Result;
use codec::Encode;
use cumulus_primitives_core::{
    ParaId, ParachainBlockData, PersistedValidationData,
    relay_chain::{HeadData, MAX_POV_SIZE},
};
use cumulus_primitives_parachain_inherent::ParachainInherentData;
use cumulus_test_relay_sproof_builder::RelayStateSproofBuilder;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::H256;
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use sp_runtime::{DigestItem, traits::BlakeTwo256};
use sp_state_machine::StorageProof;

pub const RELAY_SLOT_MILLISECONDS: u64 = 6_000;

/// What a parachain's runtime says of itself.
pub struct Parachain {
    pub id: ParaId,
    /// How many relay blocks must follow the one that a block is built on.
    pub relay_parent_offset: u32,
}

/// A block as the relay chain's validators get it.
pub struct Candidate {
    validation_data: PersistedValidationData,
    /// The sealed block and its storage proof.
    pov: Vec<u8>,
    head: HeadData,
}

impl Parachain {
    /// The inherent for a block at `time`, from a relay chain that has included its `parent` and has no messages.
    pub fn inherent(&self, parent: &Header, time: u64) -> Result<ParachainInherentData> {
        let relay_slot = time / RELAY_SLOT_MILLISECONDS;
        let parent_head = HeadData(parent.encode());
        let relay_state = RelayStateSproofBuilder {
            para_id: self.id,
            current_slot: relay_slot.into(),
            included_para_head: Some(parent_head.clone()),
            ..RelayStateSproofBuilder::default()
        };
        let (relay_parent_storage_root, relay_chain_state, relay_parent_descendants) =
            relay_state.into_state_root_proof_and_descendants(self.relay_parent_offset.into());
        Ok(ParachainInherentData {
            validation_data: PersistedValidationData {
                parent_head,
                relay_parent_number: relay_slot.try_into()?,
                relay_parent_storage_root,
                max_pov_size: MAX_POV_SIZE,
            },
            relay_chain_state,
            relay_parent_descendants,
            downward_messages: Vec::new(),
            horizontal_messages: Default::default(),
            collator_peer_id: None,
        })
    }
}

impl Candidate {
    /// Seals `block` as its Aura `author`, if the chain has one, and packs it with its `proof`.
    pub(super) fn new(
        mut block: Block,
        author: Option<[u8; 32]>,
        proof: StorageProof,
        parent_root: H256,
        validation_data: PersistedValidationData,
    ) -> Result<Self> {
        if let Some(author) = author {
            let signature = sign_as(author, block.header.hash().as_bytes())
                .ok_or("its Aura authorities are not development accounts, such as //Alice")?;
            block.header.digest.push(DigestItem::Seal(AURA_ENGINE_ID, signature));
        }
        let head = HeadData(block.header.encode());
        let proof = proof.into_compact_proof::<BlakeTwo256>(parent_root)?;
        // Every version of Cumulus reads this form.
        let pov = ParachainBlockData::V0 { block: [block], proof }.encode();
        Ok(Self { validation_data, pov, head })
    }

    /// The bytes of the block and of its storage proof, uncompressed. Weights count both as proof size.
    pub fn pov_len(&self) -> u64 {
        self.pov.len() as u64
    }

    /// The arguments of `validate_block`.
    pub fn validation_params(&self) -> Vec<u8> {
        let data = &self.validation_data;
        (&data.parent_head, &self.pov, data.relay_parent_number, data.relay_parent_storage_root)
            .encode()
    }

    /// Whether a reply of `validate_block` makes this block the parachain's head.
    pub fn is_accepted_by(&self, reply: &[u8]) -> bool {
        reply.starts_with(&self.head.encode())
    }
}

fn sign_as(key: [u8; 32], message: &[u8]) -> Option<Vec<u8>> {
    let sr25519 = Sr25519Keyring::from_raw_public(key).map(|it| it.sign(message).encode());
    sr25519.or_else(|| Ed25519Keyring::from_raw_public(key).map(|it| it.sign(message).encode()))
}
