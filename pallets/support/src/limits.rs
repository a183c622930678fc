//! For integrity tests: whether a call at its largest can ever get into a block.

use codec::MaxEncodedLen;
use frame_support::{
    dispatch::DispatchClass,
    traits::Get,
    weights::{
        Weight,
        constants::{WEIGHT_REF_TIME_PER_MILLIS, WEIGHT_REF_TIME_PER_NANOS},
    },
};

/// Room for the signature and the call's short arguments, and for the block's header and inherents.
const SPARE_LEN: u64 = 8 << 10;

/// The most memory that `count` byte strings take once decoded, which a runtime may count as their length.
pub fn list_len<Bytes: MaxEncodedLen>(count: u32) -> u64 {
    let item = Bytes::max_encoded_len() + size_of::<Bytes>();
    u64::from(count) * item as u64
}

/// The time to leave for the transaction extensions of a call with `len` bytes of arguments.
///
/// A pallet cannot see its runtime's extensions, so this is a bound, and nobody is charged it. A test holds
/// it above the measured weights of Assay's extensions.
pub fn extension_allowance(len: u64) -> Weight {
    let per_byte = len.saturating_mul(80 * WEIGHT_REF_TIME_PER_NANOS);
    Weight::from_parts(per_byte.saturating_add(5 * WEIGHT_REF_TIME_PER_MILLIS), 0)
}

/// Whether a signed call of `weight`, whose long arguments have `len` bytes, fits a block.
pub fn fits_extrinsic<T: frame_system::Config>(weight: Weight, len: u64) -> bool {
    let len = len.saturating_add(SPARE_LEN);
    let max_len = *T::BlockLength::get().max.get(DispatchClass::Normal);
    let weights = T::BlockWeights::get();
    let max_weight = weights.get(DispatchClass::Normal).max_extrinsic.unwrap_or(weights.max_block);
    // FRAME counts an extrinsic's own bytes towards the proof size.
    let own_bytes = Weight::from_parts(0, len);
    let total = weight.saturating_add(extension_allowance(len)).saturating_add(own_bytes);
    len <= max_len.into() && total.all_lte(max_weight)
}
