//! For how long, and on which forks, a transaction is valid.
//!
//! A signature covers the hash of the block that its era starts at. The runtime must still have that hash.

use crate::{chain::Chain, error::Result, generated::runtime, state::State};
use subxt::utils::H256;

/// The longest era, in blocks.
const USUAL_PERIOD: u64 = 1024;
/// Half of an era is left when it is signed, which here is 48 s in slots of 6 s.
const BRIEF_PERIOD: u64 = 16;
/// The blocks by which a node's pool may be behind its last final block.
const POOL_LAG: u64 = 64;

#[derive(Clone, Copy)]
pub enum Mortality {
    /// Valid on any fork, for as long as the chain allows.
    Usual,
    /// Valid for a few blocks.
    Brief,
    /// Valid only in descendants of this block.
    OnFork { number: u64, hash: H256 },
}

pub struct Era {
    pub period: u64,
    pub birth: u64,
    pub birth_hash: H256,
}

impl Mortality {
    pub async fn era(self, chain: &Chain, best: &State, finalized: u64) -> Result<Era> {
        let kept_hashes = best.constant(runtime::constants().system().block_hash_count())?;
        let longest = longest_period(kept_hashes.into());
        let period = match self {
            Self::Usual => longest,
            Self::Brief => longest.min(BRIEF_PERIOD),
            Self::OnFork { number, hash } => {
                return Ok(Era { period: longest, birth: number, birth_hash: hash });
            }
        };
        let birth = birth(best.number(), finalized, period);
        Ok(Era { period, birth, birth_hash: chain.block_hash(birth).await? })
    }
}

/// A period is a power of two, from 4.
fn longest_period(kept_hashes: u64) -> u64 {
    1 << kept_hashes.clamp(4, USUAL_PERIOD).ilog2()
}

/// No fork can replace a final block, but however far finality lags, half of the period is left.
fn birth(best: u64, finalized: u64, period: u64) -> u64 {
    finalized.saturating_sub(POOL_LAG).max(best.saturating_sub(period / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_era_starts_at_a_hash_that_the_chain_keeps_however_far_finality_lags() {
        assert_eq!([4_096, 256, 250, 10, 0].map(longest_period), [1_024, 256, 128, 8, 4]);
        assert_eq!(birth(5_000, 4_998, 256), 4_934);
        assert_eq!(birth(5_000, 4_700, 256), 4_872);
        assert_eq!(birth(5_000, 4_998, BRIEF_PERIOD), 4_992);
    }
}
