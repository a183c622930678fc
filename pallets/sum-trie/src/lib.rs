//! Keeps sparse Merkle sum tries and plain tries, and verifies proofs against any root.
//!
//! Any account creates tries, and its deposit follows the bytes that they store. Calls carry paths,
//! value hashes and weights, so keys and values stay off chain. Callers choose the paths, and with
//! them the depth, so all work on pages is metered and the unused weight is refunded.
//!
//! Of a witnessed trie the chain keeps only the root. Its owner keeps the pages, and sends each batch
//! with the nodes that it touches.
//!
//! [`SumTrieApi`] builds proofs. Other pallets check them through [`VerifyTrieProof`], and keep tries of
//! their own through [`KeepTries`].
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_sum_trie::{Claim, CompactProof, Leaf, Root, VerifyTrieProof};
//!
//! /// In another pallet's call, whose weight includes `Tries::claim_weight(&claim, &proof)`.
//! fn proven_weight<Tries: VerifyTrieProof>(
//!     root: &Root,
//!     leaf: Leaf<Vec<u8>>,
//!     proof: CompactProof,
//! ) -> Result<u64, DispatchError> {
//!     let weight = leaf.weight;
//!     Tries::verify_claim(root, &Claim::Member { leaf }, proof)?;
//!     Ok(weight)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod api;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod changes;
mod deposit;
mod errors;
#[cfg(any(feature = "try-runtime", test))]
mod invariants;
mod keeping;
mod metering;
mod pages;
mod proofs;
mod record;
#[cfg(test)]
mod tests;
pub mod weights;
mod witnessed;

pub use api::*;
pub use assay_sum_trie::{
    Change, Claim, CompactProof, Digest, Footprint, Format, Leaf, Path, ProvenClaim, Query, Root,
    Tally, ValueHash,
};
use frame_support::traits::fungible::Inspect;
pub use keeping::KeepTries;
pub use pallet::*;
pub use proofs::VerifyTrieProof;
pub use record::{Status, TrieRecord};
pub use weights::{SubstrateWeight, WeightInfo, Weightless};
pub use witnessed::{MAX_WITNESS_LEN, MAX_WITNESS_STEPS};

/// Names a trie. No id is used twice.
pub type TrieId = u64;

/// The balance type of a runtime's deposits.
pub type BalanceOf<T> =
    <<T as Config>::Currency as Inspect<<T as frame_system::Config>::AccountId>>::Balance;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use crate::{
        deposit::Payer,
        metering::{PricedSteps, weight_of},
    };
    use assay_pallet_support::metered;
    use assay_sum_trie::{Batch, MAX_PAGE_LEN, Multiproof, PageId, Trie};
    use frame_support::{pallet_prelude::*, traits::fungible::MutateHold};
    use frame_system::pallet_prelude::*;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    /// Defaults for `derive_impl`.
    pub mod config_preludes {
        use super::*;
        use frame_support::{derive_impl, traits::ConstUint};

        /// For tests: nothing has weight.
        pub struct TestDefaultConfig;

        #[derive_impl(frame_system::config_preludes::TestDefaultConfig, no_aggregated_types)]
        impl frame_system::DefaultConfig for TestDefaultConfig {}

        #[frame_support::register_default_impl(TestDefaultConfig)]
        impl DefaultConfig for TestDefaultConfig {
            #[inject_runtime_type]
            type RuntimeHoldReason = ();
            type TrieDeposit = ConstUint<1_000>;
            type PageDeposit = ConstUint<100>;
            type ByteDeposit = ConstUint<1>;
            type MaxBatchChanges = ConstU32<600>;
            type MaxBatchWeight = ();
            type MaxDestroyPages = ConstU32<20>;
            type MaxProofLength = ConstU32<20_000>;
            type WeightInfo = Weightless;
        }
    }

    #[pallet::config(with_default)]
    pub trait Config: frame_system::Config {
        /// The runtime's reasons for holding funds.
        #[pallet::no_default_bounds]
        type RuntimeHoldReason: From<HoldReason>;

        /// What deposits are held in.
        #[pallet::no_default]
        type Currency: MutateHold<Self::AccountId, Reason = Self::RuntimeHoldReason>;

        /// The deposit for a trie of up to one leaf.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type TrieDeposit: Get<BalanceOf<Self>>;

        /// The deposit for each page, which pays for its storage key.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type PageDeposit: Get<BalanceOf<Self>>;

        /// The deposit for each byte of a page.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type ByteDeposit: Get<BalanceOf<Self>>;

        /// The most changes in a batch.
        #[pallet::constant]
        type MaxBatchChanges: Get<u32>;

        /// The most weight that a batch may use. Its proof size also bounds the call's memory.
        #[pallet::constant]
        type MaxBatchWeight: Get<Weight>;

        /// The most pages that one `destroy` deletes.
        #[pallet::constant]
        type MaxDestroyPages: Get<u32>;

        /// The most bytes in a claim and its proof together, encoded.
        #[pallet::constant]
        type MaxProofLength: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    #[pallet::extra_constants]
    impl<T: Config> Pallet<T> {
        /// The most bytes in a witness.
        #[pallet::constant_name(MaxWitnessLength)]
        fn max_witness_length() -> u32 {
            MAX_WITNESS_LEN
        }

        /// The most steps that verifying and applying a witness may take.
        #[pallet::constant_name(MaxWitnessSteps)]
        fn max_witness_steps() -> u32 {
            MAX_WITNESS_STEPS
        }
    }

    /// Why this pallet holds funds.
    #[pallet::composite_enum]
    pub enum HoldReason {
        /// They pay for a trie's storage.
        #[codec(index = 0)]
        Storage,
    }

    /// The id of the next trie.
    #[pallet::storage]
    pub type NextId<T> = StorageValue<_, TrieId, ValueQuery>;

    /// Each trie, without its pages.
    #[pallet::storage]
    pub type Tries<T: Config> =
        StorageMap<_, Twox64Concat, TrieId, TrieRecord<T::AccountId, BalanceOf<T>>>;

    /// The pages of each trie. Callers steer their ids, so those need a cryptographic hasher.
    #[pallet::storage]
    pub type Pages<T> = StorageDoubleMap<
        _,
        Twox64Concat,
        TrieId,
        Blake2_128Concat,
        PageId,
        BoundedVec<u8, ConstU32<{ MAX_PAGE_LEN as u32 }>>,
    >;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// There is a new, empty trie.
        #[codec(index = 0)]
        Created {
            /// The trie.
            id: TrieId,
            /// The account that may change it.
            owner: T::AccountId,
            /// Its kind.
            format: Format,
        },
        /// An update, a removal or a batch was applied.
        #[codec(index = 1)]
        Changed {
            /// The trie.
            id: TrieId,
            /// Its root afterwards.
            root: Root,
        },
        /// A trie takes no more changes.
        #[codec(index = 2)]
        Sealed {
            /// The trie.
            id: TrieId,
            /// Its last root.
            root: Root,
        },
        /// A step of destruction was taken.
        #[codec(index = 3)]
        Dismantled {
            /// The trie.
            id: TrieId,
            /// The part of the deposit that this step returned.
            refunded: BalanceOf<T>,
            /// The pages that are still to be deleted.
            pages_left: u64,
        },
        /// A trie is gone, and all of its deposit is returned.
        #[codec(index = 4)]
        Destroyed {
            /// The trie.
            id: TrieId,
        },
        /// A claim holds in the trie of a root, which need not be kept here.
        #[codec(index = 5)]
        ProofVerified {
            /// The sender.
            who: T::AccountId,
            /// The root.
            root: Root,
            /// The runtime's hash of the encoded claim.
            claim_hash: T::Hash,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// No trie has this id.
        #[codec(index = 0)]
        UnknownTrie,
        /// Only a trie's owner may change, seal or destroy it.
        #[codec(index = 1)]
        NotOwner,
        /// The trie is sealed, and takes no more changes.
        #[codec(index = 2)]
        Sealed,
        /// The trie is being destroyed.
        #[codec(index = 3)]
        BeingDestroyed,
        /// The owner cannot pay the deposit for this storage.
        #[codec(index = 4)]
        InsufficientDeposit,
        /// The trie's root is not the one expected.
        #[codec(index = 5)]
        UnexpectedRoot,
        /// The batch needs more weight than it may use.
        #[codec(index = 6)]
        OutOfWeight,
        /// A key comes twice in the batch.
        #[codec(index = 7)]
        DuplicatePath,
        /// The key is not in the trie.
        #[codec(index = 8)]
        LeafNotFound,
        /// The sum of the weights passes 2^64 - 1.
        #[codec(index = 9)]
        SumOverflow,
        /// A plain trie has no weights.
        #[codec(index = 10)]
        WeightInPlainTrie,
        /// The position is not below the trie's sum.
        #[codec(index = 11)]
        PositionOutOfRange,
        /// A page of the trie is missing or damaged.
        #[codec(index = 12)]
        DamagedPage,
        /// The claim and its proof are too long.
        #[codec(index = 13)]
        ProofTooLong,
        /// The proof is malformed, or is not of the kind claimed.
        #[codec(index = 14)]
        Malformed,
        /// The claim and the proof do not lead to this root.
        #[codec(index = 15)]
        RootMismatch,
        /// Another leaf is closer to the path.
        #[codec(index = 16)]
        NotClosest,
        /// The leaf does not lie at this cumulative weight.
        #[codec(index = 17)]
        NotAtWeight,
        /// The trie is witnessed: only its owner has its leaves, and each change needs a witness.
        #[codec(index = 18)]
        Witnessed,
        /// The trie is kept in pages on chain, and takes no witness.
        #[codec(index = 19)]
        NotWitnessed,
        /// The witness was made for another root than the trie has now.
        #[codec(index = 20)]
        StaleWitness,
        /// The witness ends before all of its nodes.
        #[codec(index = 21)]
        ShortWitness,
        /// The witness has bytes after its last node.
        #[codec(index = 22)]
        PaddedWitness,
        /// The witness is not in its one valid form.
        #[codec(index = 23)]
        MalformedWitness,
        /// The nodes of the witness do not lead to the trie's root.
        #[codec(index = 24)]
        FalseWitness,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            Self::check_limits();
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::view_functions]
    impl<T: Config> Pallet<T> {
        /// The root of a trie.
        pub fn view_root(id: TrieId) -> Result<Root, DispatchError> {
            Self::root(id)
        }

        /// Answers `query`, in the form that the `verify` call takes.
        pub fn view_prove(
            id: TrieId,
            query: Query,
        ) -> Result<ProvenClaim<CompactProof>, DispatchError> {
            Self::prove(id, query)
        }

        /// The `max_weight` of a batch of `changes` that takes `steps`.
        pub fn view_batch_weight(changes: u32, steps: Tally) -> Weight {
            Self::batch_weight(changes, steps)
        }

        /// The deposit for a trie of `footprint`.
        pub fn view_deposit_for(footprint: Footprint) -> BalanceOf<T> {
            Self::deposit_for(footprint)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Creates an empty trie, and holds its deposit.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::create())]
        pub fn create(origin: OriginFor<T>, format: Format) -> DispatchResult {
            Self::do_create(ensure_signed(origin)?, Trie::new(format), Payer::Owner).map(drop)
        }

        /// Inserts or replaces the leaf at `path`. In a plain trie, `weight` must be 0.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::most_for_update())]
        pub fn update(
            origin: OriginFor<T>,
            id: TrieId,
            path: Path,
            value_hash: ValueHash,
            weight: u64,
        ) -> DispatchResultWithPostInfo {
            let leaf = Leaf { path, value: value_hash, weight };
            Self::do_update(&ensure_signed(origin)?, id, leaf, Payer::Owner)
        }

        /// Removes the leaf at `path`.
        #[pallet::call_index(2)]
        #[pallet::weight(weight_of::<T>(T::WeightInfo::remove(), Tally::WORST_SINGLE_CHANGE))]
        pub fn remove(origin: OriginFor<T>, id: TrieId, path: Path) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let batch = Batch::single(Change::Remove(path));
            metered(T::WeightInfo::remove(), |used| {
                let steps = &mut PricedSteps::on_pages::<T>(used, Weight::MAX);
                Self::change(&who, id, &batch, None, Payer::Owner, steps)
            })
        }

        /// Applies all of `changes`, which have distinct paths and any order, or none of them.
        ///
        /// It fails if the root afterwards would not be `expected_root`, or if the call needs more than
        /// `max_weight` or `MaxBatchWeight`. Only the weight that was used is paid for.
        #[pallet::call_index(3)]
        #[pallet::weight(
            max_weight.min(T::MaxBatchWeight::get()).max(Pallet::<T>::batch_base(changes.len() as u32))
        )]
        pub fn batch(
            origin: OriginFor<T>,
            id: TrieId,
            changes: BoundedVec<Change, T::MaxBatchChanges>,
            expected_root: Option<Root>,
            max_weight: Weight,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let limit = max_weight.min(T::MaxBatchWeight::get());
            metered(Self::batch_base(changes.len() as u32), |used| {
                ensure!(used.all_lte(limit), Error::<T>::OutOfWeight);
                let batch = Batch::new(changes.into_inner()).map_err(Error::<T>::from)?;
                let steps = &mut PricedSteps::on_pages::<T>(used, limit);
                Self::change(&who, id, &batch, expected_root, Payer::Owner, steps)
            })
        }

        /// Ends all changes to a trie, if its root is `expected_root`. It can still be destroyed.
        #[pallet::call_index(4)]
        #[pallet::weight(T::WeightInfo::seal())]
        pub fn seal(
            origin: OriginFor<T>,
            id: TrieId,
            expected_root: Option<Root>,
        ) -> DispatchResult {
            Self::do_seal(&ensure_signed(origin)?, id, expected_root).map(drop)
        }

        /// Deletes up to `max_pages` or `MaxDestroyPages` pages, and returns their deposit.
        ///
        /// From the first call on, the trie takes no changes and gives no proofs. The call that
        /// deletes the last page removes the trie.
        #[pallet::call_index(5)]
        #[pallet::weight(Pallet::<T>::most_for_destroy(*max_pages))]
        pub fn destroy(
            origin: OriginFor<T>,
            id: TrieId,
            max_pages: u32,
        ) -> DispatchResultWithPostInfo {
            Self::do_destroy(&ensure_signed(origin)?, id, max_pages)
        }

        /// Verifies that `claim` holds in the trie of `root`, which may be kept anywhere.
        #[pallet::call_index(6)]
        #[pallet::weight(Pallet::<T>::claim_weight(claim, proof))]
        pub fn verify(
            origin: OriginFor<T>,
            root: Root,
            claim: Claim,
            proof: CompactProof,
        ) -> DispatchResult {
            let who = ensure_signed(origin)?;
            Self::verify_claim(&root, &claim, proof)?;
            let claim_hash = <T::Hashing as sp_runtime::traits::Hash>::hash_of(&claim);
            Self::deposit_event(Event::ProofVerified { who, root, claim_hash });
            Ok(())
        }

        /// Creates an empty trie of which the chain keeps only the root. Its deposit never grows.
        #[pallet::call_index(7)]
        #[pallet::weight(T::WeightInfo::create())]
        pub fn create_witnessed(origin: OriginFor<T>, format: Format) -> DispatchResult {
            let trie = Trie::witnessed(Trie::new(format).root::<pages::HostSha256>());
            Self::do_create(ensure_signed(origin)?, trie, Payer::Owner).map(drop)
        }

        /// Applies all of `changes` to a witnessed trie, or none of them.
        ///
        /// The `witness` holds the nodes that they touch under `root`, which must be the trie's root now.
        /// The call fails past `max_steps` or `MaxWitnessSteps`. Only the steps that were taken are paid for.
        #[pallet::call_index(8)]
        #[pallet::weight(Pallet::<T>::witnessed_weight(changes.len(), witness.len(), *max_steps))]
        pub fn batch_witnessed(
            origin: OriginFor<T>,
            id: TrieId,
            root: Root,
            changes: BoundedVec<Change, T::MaxBatchChanges>,
            witness: BoundedVec<u8, ConstU32<MAX_WITNESS_LEN>>,
            max_steps: u32,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let multiproof = Multiproof { root, nodes: witness.into_inner() };
            Self::do_batch_witnessed(&who, id, changes.into_inner(), &multiproof, max_steps)
        }
    }
}
