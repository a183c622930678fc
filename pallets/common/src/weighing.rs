//! What calls are charged.

use alloc::vec::Vec;
use codec::{Decode, Encode};
use frame_support::{
    dispatch::{DispatchResult, DispatchResultWithPostInfo, WithPostDispatchInfo},
    storage::{TransactionOutcome, unhashed, with_transaction_unchecked},
    weights::Weight,
};
use sp_runtime::traits::Hash;

/// The result of a call that pays for `used` whether or not it succeeds.
pub fn paying(used: Weight, result: DispatchResult) -> DispatchResultWithPostInfo {
    result.map(|()| Some(used).into()).map_err(|error| error.with_weight(used))
}

/// Defines `Weightless`, under which the named benchmarks of a `WeightInfo` trait cost nothing.
#[macro_export]
macro_rules! weightless {
    ($weight_info:path: $($benchmark:ident($($component:ty)?)),+ $(,)?) => {
        /// Weights of zero, for tests alone.
        pub struct Weightless;

        impl $weight_info for Weightless {
            $(fn $benchmark($(_: $component)?) -> Weight {
                Weight::zero()
            })+
        }
    };
}

/// For benchmarks: does to a call's `arguments` what carrying them in a block does, and gives them back.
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
