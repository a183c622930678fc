//! What calls are charged.

use alloc::vec::Vec;
use codec::{Decode, Encode};
use frame_support::{
    dispatch::{
        DispatchResult, DispatchResultWithPostInfo, PostDispatchInfo, WithPostDispatchInfo,
    },
    storage::{TransactionOutcome, unhashed, with_transaction_unchecked},
    weights::Weight,
};
use sp_runtime::{DispatchError, traits::Hash};

/// Runs a `call` that adds its weight to `base` as it goes, and pays for the sum whether or not it succeeds.
pub fn metered<Success: Into<PostDispatchInfo>>(
    base: Weight,
    call: impl FnOnce(&mut Weight) -> Result<Success, DispatchError>,
) -> DispatchResultWithPostInfo {
    let mut used = base;
    match call(&mut used) {
        Ok(success) => Ok(PostDispatchInfo { actual_weight: Some(used), ..success.into() }),
        Err(error) => Err(error.with_weight(used)),
    }
}

/// Adds to `used` what another pallet's call reports that it used, or else the `most` that it may have.
pub fn pass_on(
    used: &mut Weight,
    most: Weight,
    result: DispatchResultWithPostInfo,
) -> DispatchResult {
    let (info, result) = match result {
        Ok(info) => (info, Ok(())),
        Err(failure) => (failure.post_info, Err(failure.error)),
    };
    used.saturating_accrue(info.actual_weight.unwrap_or(most));
    result
}

/// Defines `Weightless`, under which the named benchmarks of a `WeightInfo` trait cost nothing.
#[macro_export]
macro_rules! weightless {
    ($weight_info:path: $($benchmark:ident($($component:ty),*)),+ $(,)?) => {
        /// Weights of zero, for tests alone.
        pub struct Weightless;

        impl $weight_info for Weightless {
            $(fn $benchmark($(_: $component),*) -> Weight {
                Weight::zero()
            })+
        }
    };
}

/// For benchmarks: does to a call's `arguments` what carrying them in a block does, and returns them back.
///
/// An extrinsic's base weight does not grow with its length, so a call with long arguments must pay for
/// this itself.
pub fn carry<T: frame_system::Config, Arguments: Encode + Decode>(
    arguments: Arguments,
) -> Result<Arguments, &'static str> {
    const KEY: &[u8] = b":carried";
    let carry_once = |arguments: Arguments, _| {
        let encoded = arguments.encode();
        core::hint::black_box(T::Hashing::hash(&encoded));
        unhashed::put(KEY, &encoded);
        let stored: Vec<u8> = unhashed::get_or_default(KEY);
        Arguments::decode(&mut &stored[..]).map_err(|_| "the arguments do not decode")
    };
    // The runtime encodes, hashes and decodes them for the signature, and again for the block's root. The
    // audit shows that the node's own copies, into Wasm and into its database, cost as much once more.
    let carry_all = || (0..4).try_fold(arguments, carry_once);
    // Until the block ends they wait in storage, but they are never written to disk.
    with_transaction_unchecked(|| TransactionOutcome::Rollback(carry_all()))
}
