//! What calls are charged.

use codec::{Decode, Encode};
use frame_support::{
    dispatch::{DispatchResult, DispatchResultWithPostInfo, WithPostDispatchInfo},
    storage::{TransactionOutcome, with_transaction_unchecked},
    weights::Weight,
};
use frame_system::Pallet as System;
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
    mut arguments: Arguments,
) -> Result<Arguments, &'static str> {
    // The runtime encodes, hashes and decodes them for the signature, and again for the block's root. The
    // audit shows that the node's own copies, into Wasm and into its database, cost as much once more.
    for _ in 0..4 {
        let encoded = arguments.encode();
        core::hint::black_box(T::Hashing::hash(&encoded));
        // Until the block ends they wait in storage, but they are never written to disk.
        let stored = with_transaction_unchecked(|| {
            System::<T>::note_extrinsic(encoded);
            let index = System::<T>::extrinsic_index().unwrap_or_default();
            TransactionOutcome::Rollback(System::<T>::extrinsic_data(index))
        });
        arguments =
            Arguments::decode(&mut &stored[..]).map_err(|_| "the arguments do not decode")?;
    }
    Ok(arguments)
}
