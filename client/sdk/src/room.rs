//! How much of a block transactions take.

use crate::{
    error::Result,
    generated::{Weight, runtime},
    sender::Quote,
    state::State,
};
use std::{array, iter::zip};

/// Picoseconds, bytes of proof, and bytes of transactions. A block is full once any of them runs out.
type Room = [u64; 3];

/// What a block has for normal calls.
pub struct Capacity {
    block: Room,
    /// The most for one transaction.
    transaction: Room,
    /// What each transaction takes besides its call.
    base: Room,
}

impl State {
    /// What a normal transaction weighs on top of its [`Quote`]. A receipt's weight includes it.
    pub fn base_weight(&self) -> Result<Weight> {
        let weights = self.constant(runtime::constants().system().block_weights())?;
        Ok(weights.per_class.normal.base_extrinsic)
    }
}

impl Capacity {
    pub fn new(state: &State) -> Result<Self> {
        let weights = state.constant(runtime::constants().system().block_weights())?;
        let length = state.constant(runtime::constants().system().block_length())?;
        let normal = weights.per_class.normal;
        let room = |weight: Weight, len: u32| [weight.ref_time, weight.proof_size, len.into()];
        Ok(Self {
            block: room(normal.max_total.unwrap_or(weights.max_block), length.max.normal),
            transaction: room(normal.max_extrinsic.unwrap_or(weights.max_block), length.max.normal),
            base: room(normal.base_extrinsic, 0),
        })
    }

    /// How much `transaction` takes of the most that one may, in whatever it is nearest to using up.
    pub fn share_of(&self, transaction: &Quote) -> f64 {
        let shares = zip(room_for(transaction), self.transaction);
        shares.map(|(taken, most)| taken as f64 / most as f64).fold(0.0, f64::max)
    }

    /// The blocks that `transactions` fill, taken in order.
    pub fn blocks_for<'a>(&self, transactions: impl IntoIterator<Item = &'a Quote>) -> u64 {
        let mut blocks = 0;
        let mut left = Room::default();
        for transaction in transactions {
            let call = room_for(transaction);
            let needed: Room = array::from_fn(|at| call[at].saturating_add(self.base[at]));
            if zip(needed, left).any(|(needed, left)| needed > left) {
                blocks += 1;
                left = self.block;
            }
            left = array::from_fn(|at| left[at].saturating_sub(needed[at]));
        }
        blocks
    }
}

/// A parachain's proof holds the block too, so FRAME adds a transaction's length to its proof size.
fn room_for(Quote { weight, len, .. }: &Quote) -> Room {
    let len = *len as u64;
    [weight.ref_time, weight.proof_size.saturating_add(len), len]
}

/// How many changes to try in the next batch, if `len` of them took `load` of what one may.
pub fn next_batch_len(len: usize, load: f64) -> usize {
    // Aim a little under the limit, so that the next batch is likely to fit at the first try.
    (len as f64 * 0.96 / load) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_proof_size_and_length_each_fill_a_block() {
        let block = [1_000, 2_000, 500];
        let capacity = Capacity { block, transaction: block, base: [10, 10, 0] };
        for (ref_time, proof_size, len, blocks, share) in [
            (90, 0, 1, 1, 0.09),
            (240, 0, 1, 3, 0.24),
            (1, 980, 20, 10, 0.5),
            (1, 970, 20, 5, 0.495),
            (1, 0, 100, 2, 0.2),
        ] {
            let quote = Quote { fee: 0, weight: Weight { ref_time, proof_size }, len };
            assert_eq!(capacity.blocks_for([&quote; 10]), blocks, "{quote:?}");
            assert_eq!(capacity.share_of(&quote), share);
        }
    }
}
