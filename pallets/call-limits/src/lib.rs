//! Bounds and prices what a call costs before it runs: decoding, weighing and carrying it.
//!
//! FRAME's weights cover none of that, and a wrapper such as `Utility.batch` refunds the calls that it
//! did not reach. A decoded call can also be a hundred times its encoding, which the block's length
//! does not see. [`LimitCalls`] wraps a runtime's transaction extensions and closes both gaps:
//!
//! - A transaction's length is the larger of its encoding and its decoded call. The block's limit, the
//!   fee and the priority all go by that, so the length of a block bounds an importer's heap.
//! - It pays a weight for its [`CallSize`], of which no call can refund any.
//! - It is rejected if it nests too deeply, or if no block would have room for it.
//!
//! The size is taken by decoding the call, so every pallet's calls are covered without being listed.
//!
//! ```
//! use frame_system::{CheckNonce, CheckWeight};
//! use pallet_call_limits::LimitCalls;
//!
//! // Wrap all of the runtime's extensions, the one that charges fees among them.
//! type TxExtension<Runtime> = LimitCalls<Runtime, (CheckNonce<Runtime>, CheckWeight<Runtime>)>;
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod extension;
#[cfg(all(test, feature = "runtime-benchmarks"))]
mod mock;
mod size;
pub mod weights;

pub use extension::LimitCalls;
use frame_support::pallet_prelude::*;
pub use pallet::*;
pub use size::CallSize;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

#[frame_support::pallet]
pub mod pallet {
    use super::*;

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// The most levels within a call. Each wrapped call is one, as is each list but one of bytes.
        #[pallet::constant]
        type MaxNesting: Get<u32>;

        /// The bytes of a block that the longest transaction must leave for the header and the inherents.
        #[pallet::constant]
        type ReservedLength: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }
}

impl<T: Config> Pallet<T> {
    /// The length that a transaction of `encoded_len` bytes takes in a block, and pays for.
    pub fn length_of(call: &T::RuntimeCall, encoded_len: u32) -> Result<u32, InvalidTransaction> {
        Ok(Self::size_of(call)?.decoded.max(encoded_len))
    }

    fn size_of(call: &T::RuntimeCall) -> Result<CallSize, InvalidTransaction> {
        let longest_block = *T::BlockLength::get().max.get(DispatchClass::Operational);
        CallSize::of(call, T::MaxNesting::get(), longest_block)
    }

    fn weight_of(size: CallSize) -> Weight {
        // An extrinsic's base weight covers an empty call, so only the slopes are charged.
        let slope = |weight: fn(u32) -> Weight, count| weight(count).saturating_sub(weight(0));
        slope(T::WeightInfo::carry_bytes, size.encoded)
            .saturating_add(slope(T::WeightInfo::decode_bytes, size.decoded))
            .saturating_add(slope(T::WeightInfo::allocate, size.allocations))
            .saturating_add(slope(T::WeightInfo::weigh_bytes, size.weighed))
    }
}
