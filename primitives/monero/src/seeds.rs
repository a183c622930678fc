//! The RandomX keys that a relay holds. Each is the id of a final block, so no fork brings a key of its own.

use crate::{Detail, Network};
use alloc::vec::Vec;
use assay_header_chain::{Chain, Error, Hash, Height, Store};
use assay_randomx::MAX_RESERVED_KEYS;
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// A block whose id keys later blocks' hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Seed {
    /// Its height.
    pub height: Height,
    /// Its id.
    pub id: Hash,
}

/// The seeds of the headers above the final one, oldest first.
pub type Seeds = BoundedVec<Seed, ConstU32<{ MAX_RESERVED_KEYS as u32 }>>;

impl Network {
    /// The seeds that `chain` needs now, given those that it needed before its last batch.
    pub fn next_seeds<S: Store<Detail = Detail>>(
        &self,
        seeds: &[Seed],
        chain: &mut Chain<S>,
    ) -> Result<Seeds, Error> {
        let mut next = Vec::new();
        for height in self.final_seed_heights(chain.state().final_height()) {
            let held = seeds.iter().find(|seed| seed.height == height).map(|seed| seed.id);
            let id = held.or_else(|| Some(chain.header_at(height)?.id));
            next.push(Seed { height, id: id.ok_or(Error::TooLittleHistory)? });
        }
        Ok(Seeds::truncate_from(next))
    }
}
