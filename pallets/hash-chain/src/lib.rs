//! Verifies chains of recursive SHA-256. It stores nothing.
//!
//! Users call [`Pallet::verify`], and get an event. Other pallets use [`VerifyHashChain`].
//!
//! [`Config::Verifier`] says where chains are hashed: [`InWasm`] needs no host function and suits a
//! parachain, while `assay_host::Native` is several times as fast. Each has its own weights. Native
//! code checks segments in parallel, so there only the longest is priced at the serial rate.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_hash_chain::{Proof, VerifyHashChain};
//!
//! /// In another pallet's call, whose weight includes `HashChain::chain_weight(proof)`.
//! fn ensure_long<HashChain: VerifyHashChain>(proof: &Proof<'_>) -> DispatchResult {
//!     let chain = HashChain::verify_chain(proof)?;
//!     ensure!(chain.iterations() >= 1_000_000, "the chain is too short");
//!     Ok(())
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod checks;
#[cfg(test)]
mod tests;
pub mod weights;

pub use assay_hash_chain::{Hash, InProcess as InWasm, Proof, Segment, VerifiedChain, Verifier};
pub use checks::VerifyHashChain;
use frame_support::{BoundedVec, traits::ConstU32};
pub use pallet::*;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

const MAX_SEGMENTS: u32 = assay_hash_chain::MAX_SEGMENTS as u32;

/// The segments of a chain, in order.
pub type Segments = BoundedVec<Segment, ConstU32<MAX_SEGMENTS>>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    /// Defaults for `derive_impl`.
    pub mod config_preludes {
        use super::*;
        use frame_support::derive_impl;

        /// For tests: nothing has weight.
        pub struct TestDefaultConfig;

        #[derive_impl(frame_system::config_preludes::TestDefaultConfig, no_aggregated_types)]
        impl frame_system::DefaultConfig for TestDefaultConfig {}

        #[frame_support::register_default_impl(TestDefaultConfig)]
        impl DefaultConfig for TestDefaultConfig {
            type Verifier = InWasm;
            type MaxIterations = ConstU32<1_000_000>;
            type WeightInfo = Weightless;
        }
    }

    #[pallet::config(with_default)]
    pub trait Config: frame_system::Config {
        /// Where chains are hashed.
        type Verifier: Verifier;

        /// The most iterations in one proof.
        #[pallet::constant]
        type MaxIterations: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// So many iterations of SHA-256 lead from `start` to `end`.
        #[codec(index = 0)]
        ChainVerified {
            /// The sender, who need not have made the chain.
            who: T::AccountId,
            /// The bytes that the first iteration hashed.
            start: Hash,
            /// The last hash.
            end: Hash,
            /// The hashes from one to the other.
            iterations: u64,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// A chain needs at least one iteration.
        #[codec(index = 0)]
        NoSegments,
        /// A proof has at most 32,768 segments.
        #[codec(index = 1)]
        TooManySegments,
        /// A segment needs at least one iteration.
        #[codec(index = 2)]
        EmptySegment,
        /// The proof has more iterations than this chain's `MaxIterations`.
        #[codec(index = 3)]
        TooManyIterations,
        /// A segment does not end at its checkpoint.
        #[codec(index = 4)]
        WrongCheckpoint,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            let iterations = T::MaxIterations::get();
            let heaviest = Self::weight_of(MAX_SEGMENTS, iterations, iterations);
            // No segment is empty.
            let len = u64::from(MAX_SEGMENTS.min(iterations)) * size_of::<Segment>() as u64;
            let fits = assay_pallet_support::fits_extrinsic::<T>(heaviest, len);
            assert!(fits, "MaxIterations does not fit an extrinsic");
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Verifies that `segments` follow from `start`.
        ///
        /// A rejection that needs no hashing does not pay for it.
        #[pallet::call_index(0)]
        #[pallet::weight(Pallet::<T>::chain_weight(&Proof { start: *start, segments }))]
        pub fn verify(origin: OriginFor<T>, start: Hash, segments: Segments) -> DispatchResult {
            let who = ensure_signed(origin)?;
            let chain = Self::verify_chain(&Proof { start, segments: &segments })?;
            let end = chain.end();
            let iterations = chain.iterations();
            Self::deposit_event(Event::ChainVerified { who, start, end, iterations });
            Ok(())
        }
    }
}
