//! Verifies Equihash solutions and Zcash headers. It stores nothing.
//!
//! Users call [`Pallet::verify`] and [`Pallet::verify_zcash_header`], and get an event. Other pallets
//! use [`VerifyEquihash`].
//!
//! [`Config::Verifier`] says where solutions are checked: [`InWasm`] needs no host function and suits
//! a parachain, while `assay_host::Native` is several times as fast. Each has its own weights.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_equihash::{Network, VerifyEquihash};
//!
//! /// In another pallet's call, whose weight includes `Equihash::zcash_header_weight()`.
//! fn block_hash<Equihash: VerifyEquihash>(header: &[u8]) -> Result<[u8; 32], DispatchError> {
//!     let header = Equihash::verify_zcash(Network::Mainnet, header)?;
//!     Ok(header.id())
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod checks;
#[cfg(test)]
mod tests;
pub mod weights;

pub use assay_equihash::{InProcess as InWasm, Params, Personalization, Proof, Verifier};
pub use assay_zcash::{PublicNetwork as Network, VerifiedHeader};
pub use checks::VerifyEquihash;
use frame_support::{BoundedVec, traits::ConstU32};
pub use pallet::*;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

/// The bytes that a solution is bound to.
pub type InputBytes = BoundedVec<u8, ConstU32<{ assay_equihash::MAX_INPUT_LEN as u32 }>>;
/// A solution's packed indices.
pub type SolutionBytes = BoundedVec<u8, ConstU32<{ assay_equihash::MAX_SOLUTION_LEN as u32 }>>;
/// A Zcash header.
pub type HeaderBytes = BoundedVec<u8, ConstU32<{ assay_zcash::MAX_SUBMITTED_LEN as u32 }>>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use assay_work::Work;
    use assay_zcash::Candidate;
    use frame_support::{dispatch::WithPostDispatchInfo, pallet_prelude::*};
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
            type WeightInfo = Weightless;
        }
    }

    #[pallet::config(with_default)]
    pub trait Config: frame_system::Config {
        /// Where solutions are checked.
        type Verifier: Verifier;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// A solution is valid.
        #[codec(index = 0)]
        SolutionVerified {
            /// The sender, who need not be the finder.
            who: T::AccountId,
            /// SHA-256 of the input followed by the solution.
            id: [u8; 32],
            /// The pair `(n, k)`.
            params: Params,
            /// The chain's tag.
            personalization: Personalization,
        },
        /// A Zcash header carries the work that it states. It need not be on Zcash's main chain.
        #[codec(index = 1)]
        ZcashHeaderVerified {
            /// The sender, who need not be the miner.
            who: T::AccountId,
            /// The block's hash, in the order in which explorers show it.
            id: [u8; 32],
            /// The work that its target stands for.
            work: Work,
            /// The network whose limit it meets.
            network: Network,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The parameters must be 200,9, 144,5, 192,7, 96,5 or 48,5.
        #[codec(index = 0)]
        UnsupportedParams,
        /// The input is longer than 1,024 bytes.
        #[codec(index = 1)]
        InputTooLong,
        /// The solution has the wrong length for its parameters.
        #[codec(index = 2)]
        WrongSolutionLength,
        /// The solution's indices are out of order.
        #[codec(index = 3)]
        IndicesOutOfOrder,
        /// The solution's hashes do not collide for this input and personalisation.
        #[codec(index = 4)]
        NoCollision,
        /// The XOR of the solution's hashes is not zero.
        #[codec(index = 5)]
        NonZeroRoot,
        /// The solution repeats an index.
        #[codec(index = 6)]
        DuplicateIndex,
        /// A Zcash header is 1,487 bytes long.
        #[codec(index = 7)]
        WrongHeaderLength,
        /// The solution's length must be written as fd4005.
        #[codec(index = 8)]
        WrongSolutionPrefix,
        /// The header's target is negative, zero or over 256 bits.
        #[codec(index = 9)]
        InvalidTarget,
        /// The header's target is easier than this network allows.
        #[codec(index = 10)]
        TargetAboveLimit,
        /// The header's hash does not meet its target.
        #[codec(index = 11)]
        HashAboveTarget,
        /// A Zcash header's version is at least 4.
        #[codec(index = 12)]
        VersionTooLow,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            let calls =
                Params::ALL.iter().map(|params| Self::verify_weight(params.n(), params.k()));
            let heaviest = calls.fold(Self::zcash_header_weight(), |a, b| a.max(b));
            let fits = assay_pallet_support::fits_extrinsic::<T>(heaviest, 0);
            assert!(fits, "an Equihash proof does not fit an extrinsic");
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Verifies an Equihash solution to `input`, which includes any nonce.
        ///
        /// A rejection that needs no hashing does not pay for it.
        #[pallet::call_index(0)]
        #[pallet::weight(Pallet::<T>::verify_weight(*n, *k))]
        pub fn verify(
            origin: OriginFor<T>,
            n: u32,
            k: u32,
            personalization: Personalization,
            input: InputBytes,
            solution: SolutionBytes,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let params = Params::new(n, k).map_err(Error::<T>::from)?;
            let proof = Proof { params, personalization, input: &input, solution: &solution };
            T::Verifier::verify(&proof)
                .map_err(|error| Self::charge(error, T::WeightInfo::verify_solution()))?;
            Self::announce_solution(who, &proof);
            Ok(().into())
        }

        /// Verifies a Zcash header's solution, target and hash.
        ///
        /// A rejection that needs no Equihash hashing does not pay for it.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::zcash_header_weight())]
        pub fn verify_zcash_header(
            origin: OriginFor<T>,
            network: Network,
            header: HeaderBytes,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let without_hashing = T::WeightInfo::verify_zcash_header();
            let header = Candidate::check(sp_io::hashing::sha2_256, network, &header)
                .map_err(|error| Self::header_error(error).with_weight(without_hashing))?;
            header.verify::<T::Verifier>().map_err(|error| Self::charge(error, without_hashing))?;
            Self::announce_header(who, network, &header);
            Ok(().into())
        }
    }
}
