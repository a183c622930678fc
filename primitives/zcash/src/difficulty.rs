//! The target that a header must have.

use crate::{EraRules, Error, Header, Network};
use assay_header_chain::{Error as ChainError, Height};
use assay_work::{Target, U256};
use primitive_types::U512;

/// The blocks whose median time counts.
pub(crate) const MEDIAN_SPAN: u32 = 11;
/// A window's time moves the target by this fraction of its error.
const DAMPING: i128 = 4;
/// The least and the most that a window counts as having taken, in per cent of what it should.
const SPAN_BOUNDS: [i128; 2] = [84, 132];

/// The compact target of a header at `height` and `time`, after `ancestors`.
pub fn required_bits(
    network: &Network,
    height: Height,
    time: u64,
    ancestors: &[Header],
) -> Result<u32, Error> {
    let era = network.eras.at(height).ok_or(ChainError::InvalidNetwork)?;
    let has_history = ancestors.len() >= era.history().min(height) as usize;
    let parent = ancestors.last().filter(|_| has_history).ok_or(ChainError::TooLittleHistory)?;

    let is_late = |gap: u32| time > parent.time.saturating_add(gap.into());
    if era.window == 0 || height <= era.window || era.easy_after.is_some_and(is_late) {
        return Ok(network.easiest_bits);
    }
    let easiest = target_of(network.easiest_bits)?.get();
    let target = U256::try_from(retarget(era, ancestors)?).unwrap_or(easiest);
    Ok(Target::compact_below(target.min(easiest)))
}

/// The window's mean target, scaled by the time that the window took.
fn retarget(era: &EraRules, ancestors: &[Header]) -> Result<U512, Error> {
    let (before, window) = ancestors.split_at(ancestors.len() - era.window as usize);
    // A window of a test network's targets passes 256 bits.
    let mut sum = U512::zero();
    for header in window {
        sum += U512::from(target_of(header.detail.bits)?.get());
    }

    let expected = i128::from(era.window) * i128::from(era.spacing);
    let actual = i128::from(median_time(ancestors)) - i128::from(median_time(before));
    let [least, most] = SPAN_BOUNDS.map(|percent| expected * percent / 100);
    let span = (expected + (actual - expected) / DAMPING).clamp(least, most);

    // Dividing before multiplying is part of consensus.
    let divisor = U512::from(era.window) * U512::from(expected.unsigned_abs());
    let per_second = sum.checked_div(divisor).ok_or(ChainError::InvalidNetwork)?;
    Ok(per_second * U512::from(span.unsigned_abs()))
}

/// The median time of the last of `ancestors`. Of an even number, it is the later of the middle two.
pub(crate) fn median_time(ancestors: &[Header]) -> u64 {
    let last = &ancestors[ancestors.len().saturating_sub(MEDIAN_SPAN as usize)..];
    let mut times = [u64::MAX; MEDIAN_SPAN as usize];
    for (time, header) in times.iter_mut().zip(last) {
        *time = header.time;
    }
    times.sort_unstable();
    times[last.len() / 2]
}

pub(crate) fn target_of(bits: u32) -> Result<Target, Error> {
    Target::from_compact(bits).map_err(|_| Error::WrongTarget)
}
