//! The difficulty that a header must meet, as in Monero's [`next_difficulty`][source].
//!
//! [source]: https://github.com/monero-project/monero/blob/v0.18.3.4/src/cryptonote_basic/difficulty.cpp

use crate::Header;
use alloc::vec::Vec;
use assay_header_chain::{Error, Height};
use assay_work::{Difficulty, U256};

/// The seconds that a block should take.
pub(crate) const SPACING: u64 = 120;
/// The blocks that a difficulty is worked out from.
const WINDOW: usize = 720;
/// The newest blocks, which do not count yet.
const LAG: usize = 15;
/// What is left of the window without its earliest and its latest times.
const KEPT: usize = 600;

/// The most ancestors that the rules read.
pub const HISTORY: u32 = (WINDOW + LAG) as u32;

/// The difficulty of a header at `height`, after `ancestors`.
pub fn required_difficulty(height: Height, ancestors: &[Header]) -> Result<Difficulty, Error> {
    // Block 0 never counts.
    let count = height.saturating_sub(1).min(HISTORY) as usize;
    let first = ancestors.len().checked_sub(count).ok_or(Error::TooLittleHistory)?;
    let window = &ancestors[first..][..count.min(WINDOW)];
    if window.len() < 2 {
        return Ok(Difficulty::ONE);
    }

    let kept = window.len().min(KEPT);
    let start = (window.len() - kept).div_ceil(2);
    let end = start + kept - 1;
    // The times are sorted, and the work is not.
    let mut times: Vec<u64> = window.iter().map(|header| header.time).collect();
    times.sort_unstable();
    let seconds = (times[end] - times[start]).max(1);
    let work = window[end].work.saturating_sub(window[start].work);

    let rounded_up = (U256::from(work) * SPACING + (seconds - 1)) / seconds;
    let difficulty = u128::try_from(rounded_up).map_err(|_| Error::Overflow)?;
    Difficulty::new(difficulty).ok_or(Error::InvalidCheckpoint)
}
