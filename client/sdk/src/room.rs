//! How much of a block transactions take.

use crate::{error::Result, generated::runtime, sender::Quote, state::State};

/// What a block has for normal calls.
pub struct Capacity {
    time: u64,
    bytes: usize,
    /// What each transaction takes besides its call.
    base_time: u64,
    /// The most for one transaction.
    call_time: u64,
}

impl Capacity {
    pub fn new(state: &State) -> Result<Self> {
        let weights = state.constant(runtime::constants().system().block_weights())?;
        let length = state.constant(runtime::constants().system().block_length())?;
        let normal = weights.per_class.normal;
        Ok(Self {
            time: normal.max_total.unwrap_or(weights.max_block).ref_time,
            bytes: length.max.normal as usize,
            base_time: normal.base_extrinsic.ref_time,
            call_time: normal.max_extrinsic.unwrap_or(weights.max_block).ref_time,
        })
    }

    /// How much `transaction` takes of the most that one may, in time or in bytes.
    pub fn share_of(&self, transaction: &Quote) -> f64 {
        let of_time = transaction.weight.ref_time as f64 / self.call_time as f64;
        of_time.max(transaction.len as f64 / self.bytes as f64)
    }

    /// The blocks that `transactions` fill, taken in order.
    pub fn blocks_for<'a>(&self, transactions: impl IntoIterator<Item = &'a Quote>) -> u64 {
        let mut blocks = 0;
        let mut time_left = 0;
        let mut bytes_left = 0;
        for transaction in transactions {
            let time = transaction.weight.ref_time.saturating_add(self.base_time);
            if time > time_left || transaction.len > bytes_left {
                blocks += 1;
                time_left = self.time;
                bytes_left = self.bytes;
            }
            time_left = time_left.saturating_sub(time);
            bytes_left = bytes_left.saturating_sub(transaction.len);
        }
        blocks
    }
}

/// How many changes to try in the next batch, if `len` of them took `load` of what one may.
pub fn next_batch_len(len: usize, load: f64) -> usize {
    // Aim a little under the limit, so that the next batch is likely to fit at the first try.
    (len as f64 * 0.96 / load) as usize
}
