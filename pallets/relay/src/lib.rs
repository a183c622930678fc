//! Follows another chain's headers from a checkpoint, and tells whether a transaction is in its best chain.
//!
//! Each instance follows one chain, by the rules of its [`Protocol`]. A runtime takes this pallet through
//! `pallet-zcash-relay` or `pallet-monero-relay`, which add a protocol, its weights and its runtime API.
//!
//! Anyone submits headers. Other pallets ask through [`Relay`]:
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_relay::{Depth, Relay, Required};
//!
//! /// In another pallet's call, whose weight includes `R::confirm_weight(proof)`.
//! fn settled<R: Relay>(proof: &R::Proof) -> Result<R::Transaction, DispatchError> {
//!     let required = Required { network: "mainnet", depth: Depth::Final, max_age: 3_600 };
//!     Ok(R::confirm_transaction(proof, required)?.what)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
pub mod benchmarking;
mod charging;
mod errors;
mod headers;
mod protocol;
mod queries;
mod storage;
mod weights;

pub use assay_header_chain::{
    Confirmed, Depth, Hash, Height, Known, NetworkName, Required, Status,
};
use frame_support::BoundedVec;
pub use pallet::*;
pub use protocol::{Protocol, Record, RecordOf};
pub use queries::Relay;
pub use storage::{PalletStore, StoreUse};
pub use weights::{WeightInfo, Weightless};

type ProtocolOf<T, I> = <T as Config<I>>::Protocol;
type DetailOf<T, I> = <ProtocolOf<T, I> as Protocol>::Detail;
/// The trusted block that an instance starts from.
pub type CheckpointOf<T, I> = <ProtocolOf<T, I> as Protocol>::Checkpoint;
/// The rules of one era of an instance's network.
pub type EraRulesOf<T, I> = <ProtocolOf<T, I> as Protocol>::EraRules;
/// An instance's proof that a block holds a transaction.
pub type ProofOf<T, I> = <ProtocolOf<T, I> as Protocol>::Proof;
/// What such a proof shows of its transaction.
pub type TransactionOf<T, I> = <ProtocolOf<T, I> as Protocol>::Transaction;
/// The recipient and the amount that such a proof can show.
pub type PaymentOf<T, I> = <ProtocolOf<T, I> as Protocol>::Payment;
/// The bytes of one of an instance's headers.
pub type HeaderOf<T, I> = BoundedVec<u8, <ProtocolOf<T, I> as Protocol>::MaxHeaderLen>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::{boxed::Box, vec::Vec};
    use assay_header_chain::{ForkHeader, Page};
    use assay_pallet_support::{fits_extrinsic, list_len, metered};
    use codec::DecodeAll;
    use frame_support::{DefaultNoBound, pallet_prelude::*, traits::Time};
    use frame_system::pallet_prelude::*;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T, I = ()>(_);

    #[pallet::config]
    pub trait Config<I: 'static = ()>: frame_system::Config {
        /// The rules of the chain that is followed: `pallet_zcash_relay::Zcash` or `pallet_monero_relay::Monero`.
        type Protocol: Protocol;

        /// The time, in milliseconds since 1970, such as that of `pallet_timestamp`.
        type Clock: Time<Moment = u64>;

        /// Who may set the checkpoint, and schedule eras.
        type AdminOrigin: EnsureOrigin<Self::RuntimeOrigin>;

        /// The headers of the best chain that are kept. A change takes effect with the next checkpoint.
        #[pallet::constant]
        type KeptHeaders: Get<u32>;

        /// The most headers that a fork may replace. On Monero, the network's seed lag bounds it too.
        #[pallet::constant]
        type MaxForkDepth: Get<u32>;

        /// The most headers that are kept off the best chain.
        #[pallet::constant]
        type MaxForkHeaders: Get<u32>;

        /// The most headers in one call.
        #[pallet::constant]
        type MaxBatchHeaders: Get<u32>;

        /// The most headers that are free in one block.
        #[pallet::constant]
        type FreeHeaders: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    /// The network that is followed, and where its chain stands.
    #[pallet::storage]
    pub type Followed<T: Config<I>, I: 'static = ()> = StorageValue<_, RecordOf<T::Protocol>>;

    /// The best chain's headers, in a ring of pages.
    #[pallet::storage]
    pub type Pages<T: Config<I>, I: 'static = ()> =
        StorageMap<_, Twox64Concat, u32, Page<DetailOf<T, I>>>;

    /// The headers off the best chain.
    #[pallet::storage]
    pub type Forks<T: Config<I>, I: 'static = ()> =
        StorageValue<_, BoundedVec<ForkHeader<DetailOf<T, I>>, T::MaxForkHeaders>, ValueQuery>;

    /// The last block that had free headers, and how many.
    #[pallet::storage]
    pub type FreeTaken<T: Config<I>, I: 'static = ()> =
        StorageValue<_, (BlockNumberFor<T>, u32), ValueQuery>;

    /// How the relay stands in a new chain.
    #[pallet::genesis_config]
    #[derive(DefaultNoBound)]
    pub struct GenesisConfig<T: Config<I>, I: 'static = ()> {
        /// The encoding of a checkpoint to start from, as `assay relay start --for-genesis` prints it.
        pub checkpoint: Option<sp_core::Bytes>,
        /// Holds nothing.
        #[serde(skip)]
        pub instance: PhantomData<(T, I)>,
    }

    #[pallet::genesis_build]
    impl<T: Config<I>, I: 'static> BuildGenesisConfig for GenesisConfig<T, I> {
        fn build(&self) {
            let Some(encoded) = &self.checkpoint else { return };
            let checkpoint = CheckpointOf::<T, I>::decode_all(&mut &encoded[..]);
            let checkpoint = checkpoint.expect("the relay's checkpoint is malformed");
            Pallet::<T, I>::do_start(checkpoint).expect("the relay's checkpoint is invalid");
        }
    }

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config<I>, I: 'static = ()> {
        /// The relay has a new checkpoint, and has forgotten all that came before.
        #[codec(index = 0)]
        Started {
            /// The checkpoint's height.
            height: Height,
            /// Its hash.
            hash: Hash,
        },
        /// Other rules apply from a later height on.
        #[codec(index = 1)]
        EraScheduled {
            /// The height of the first block under the new rules.
            height: Height,
        },
        /// A batch of headers is valid.
        #[codec(index = 2)]
        HeadersAccepted {
            /// How many of them were new.
            new: u32,
            /// How many others have left the best chain.
            replaced: u32,
            /// The tip's height.
            height: Height,
            /// The tip's hash.
            hash: Hash,
        },
        /// A transaction is in the best chain.
        #[codec(index = 3)]
        TransactionConfirmed {
            /// The sender, who need have nothing to do with it.
            who: T::AccountId,
            /// Its id.
            txid: Hash,
            /// Its block's height.
            height: Height,
            /// 1 in the tip, and one more for each block above it.
            confirmations: u32,
            /// The network that the relay follows.
            network: NetworkName,
            /// Whether no fork can replace its block any more.
            is_final: bool,
            /// The tip's time, in seconds since 1970.
            tip_time: u64,
            /// The recipient and the amount, if the proof shows them.
            payment: Option<PaymentOf<T, I>>,
        },
    }

    #[pallet::error]
    pub enum Error<T, I = ()> {
        /// The relay has no checkpoint yet.
        #[codec(index = 0)]
        NotStarted,
        /// The transaction has fewer confirmations than were asked for.
        #[codec(index = 1)]
        TooFewConfirmations,
        /// The network's parameters are out of range, or its eras out of order.
        #[codec(index = 2)]
        InvalidNetwork,
        /// The checkpoint does not fit its height.
        #[codec(index = 3)]
        InvalidCheckpoint,
        /// The rules need more headers before the checkpoint.
        #[codec(index = 4)]
        TooLittleHistory,
        /// A new era must start above the tip.
        #[codec(index = 5)]
        EraTooEarly,
        /// The network has no room for another era.
        #[codec(index = 6)]
        TooManyEras,
        /// The batch is empty.
        #[codec(index = 7)]
        EmptyBatch,
        /// Each header must follow the one before it.
        #[codec(index = 8)]
        NotConsecutive,
        /// The first header follows none of the relay's recent headers.
        #[codec(index = 9)]
        UnknownParent,
        /// The fork would replace a final block.
        #[codec(index = 10)]
        ForkTooDeep,
        /// The fork has less work than the best chain, and is too long to keep.
        #[codec(index = 11)]
        ForkTooLong,
        /// The header's time is too early for the median of those before it.
        #[codec(index = 12)]
        TimeTooEarly,
        /// The header's time is over two hours ahead of the chain's clock.
        #[codec(index = 13)]
        TimeInFuture,
        /// The height or the work is too large.
        #[codec(index = 14)]
        Overflow,
        /// The relay has not reached that block.
        #[codec(index = 15)]
        AboveTip,
        /// The block is before the checkpoint, or has been pruned.
        #[codec(index = 16)]
        TooOld,
        /// The block is not in the best chain.
        #[codec(index = 17)]
        NotInBestChain,
        /// The proof does not lead from the transaction to its block.
        #[codec(index = 18)]
        WrongBranch,
        /// The header has the wrong length for this network.
        #[codec(index = 19)]
        WrongHeaderLength,
        /// The header misstates its solution's length.
        #[codec(index = 20)]
        WrongSolutionPrefix,
        /// A Zcash header's version is at least 4.
        #[codec(index = 21)]
        VersionTooLow,
        /// The header's target is not the one that its ancestors call for.
        #[codec(index = 22)]
        WrongTarget,
        /// The header's hash does not meet its target.
        #[codec(index = 23)]
        HashAboveTarget,
        /// The header's time is too late for the median of those before it.
        #[codec(index = 24)]
        TimeTooLate,
        /// The transaction is malformed, or of an unknown version.
        #[codec(index = 25)]
        MalformedTransaction,
        /// The transaction has no transparent output of that number.
        #[codec(index = 26)]
        UnknownOutput,
        /// A transaction in the tip has 1 confirmation, so ask for at least that.
        #[codec(index = 27)]
        ZeroConfirmations,
        /// The header's version is not that of its height.
        #[codec(index = 28)]
        WrongVersion,
        /// The header's seed is not final yet. End the batch before it.
        #[codec(index = 29)]
        SeedNotFinal,
        /// Only Monero major versions 12 to 16 are known to use RandomX v1.
        #[codec(index = 30)]
        UnsupportedMoneroVersion,
        /// The bytes are not a hashing blob in its one valid encoding.
        #[codec(index = 31)]
        MalformedHeader,
        /// The relay follows another network than the one that is required.
        #[codec(index = 32)]
        OtherNetwork,
        /// The relay's tip is older than is allowed.
        #[codec(index = 33)]
        RelayBehind,
        /// A fork could still replace the transaction's block.
        #[codec(index = 34)]
        NotFinal,
        /// The payment proof has the bytes of another transaction.
        #[codec(index = 35)]
        OtherTransaction,
        /// Only a payment in a transaction of RingCT type 6, with view tags, can be proved.
        #[codec(index = 36)]
        UnsupportedTransaction,
        /// The transaction's outputs are locked until a later time.
        #[codec(index = 37)]
        LockedOutput,
        /// A key or a shared secret is no valid point, or has small order.
        #[codec(index = 38)]
        InvalidPoint,
        /// The wallet's proof is not for this transaction, address and message.
        #[codec(index = 39)]
        WrongSignature,
        /// The wallet's proof shows no payment to this address.
        #[codec(index = 40)]
        NothingPaid,
        /// An output has a wrong view tag, so the recipient's wallet will not find it.
        #[codec(index = 41)]
        WrongViewTag,
        /// An output's amount is not the one that the transaction commits to.
        #[codec(index = 42)]
        WrongCommitment,
    }

    #[pallet::hooks]
    impl<T: Config<I>, I: 'static> Hooks<BlockNumberFor<T>> for Pallet<T, I> {
        fn integrity_test() {
            let headers = T::MaxBatchHeaders::get();
            let weight = Self::batch_weight(headers);
            let fits = fits_extrinsic::<T>(weight, list_len::<HeaderOf<T, I>>(headers));
            assert!(fits, "MaxBatchHeaders does not fit an extrinsic");
            assert!(T::MaxForkHeaders::get() >= T::MaxForkDepth::get(), "no deep fork could win");
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::view_functions]
    impl<T: Config<I>, I: 'static> Pallet<T, I> {
        /// Where the relay stands, once it has a checkpoint.
        pub fn view_status() -> Option<Status> {
            Self::status()
        }

        /// The last of `ids`, each the parent of the next, that the relay has. It searches down to `lowest`.
        pub fn view_last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known> {
            Self::last_known(&ids, lowest)
        }

        /// The most headers in a batch whose first new one is at `height`.
        pub fn view_batch_limit(height: Height) -> u32 {
            Self::batch_limit(height)
        }

        /// Checks that the best chain holds a transaction, and tells how deep.
        pub fn view_confirm(
            proof: ProofOf<T, I>,
        ) -> Result<Confirmed<TransactionOf<T, I>>, DispatchError> {
            Self::confirmation_of(&proof)
        }
    }

    #[pallet::call]
    impl<T: Config<I>, I: 'static> Pallet<T, I> {
        /// Follows a network from `checkpoint`, replacing whatever was followed before.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::start())]
        pub fn start(origin: OriginFor<T>, checkpoint: CheckpointOf<T, I>) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::do_start(checkpoint)
        }

        /// Applies `rules` from `height` on, which is above the tip. Any later eras are dropped, as are all forks.
        ///
        /// Monero's rules are a major version.
        #[pallet::call_index(1)]
        #[pallet::weight(T::WeightInfo::schedule_era())]
        pub fn schedule_era(
            origin: OriginFor<T>,
            height: Height,
            rules: EraRulesOf<T, I>,
        ) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::do_schedule_era(height, rules)
        }

        /// Adds consecutive headers, all of them or none. Those that the relay has are skipped.
        ///
        /// A short batch of new headers on the tip is free, except on a test network.
        #[pallet::call_index(2)]
        #[pallet::weight(Pallet::<T, I>::batch_weight(headers.len() as u32))]
        pub fn submit(
            origin: OriginFor<T>,
            headers: BoundedVec<HeaderOf<T, I>, T::MaxBatchHeaders>,
        ) -> DispatchResultWithPostInfo {
            ensure_signed(origin)?;
            metered(Self::base_weight(headers.len() as u32), |used| {
                let mut store_use = StoreUse::default();
                let result = Self::do_submit(&headers, &mut store_use, used);
                used.saturating_accrue(store_use.weight::<T::WeightInfo>());
                result
            })
        }

        /// Checks that a transaction is in the best chain, with at least so many `confirmations`.
        #[pallet::call_index(3)]
        #[pallet::weight(Pallet::<T, I>::confirm_weight(proof))]
        pub fn confirm(
            origin: OriginFor<T>,
            proof: Box<ProofOf<T, I>>,
            confirmations: u32,
        ) -> DispatchResult {
            let who = ensure_signed(origin)?;
            ensure!(confirmations > 0, Error::<T, I>::ZeroConfirmations);
            let depth = Depth::Confirmations(confirmations);
            let confirmed = Self::confirm_if(&proof, |block| depth.check(block))?;
            let Confirmed { what, height, confirmations, tip_time, network, is_final } = confirmed;
            let (txid, payment) = T::Protocol::txid_and_payment(what);
            Self::deposit_event(Event::TransactionConfirmed {
                who,
                txid,
                height,
                confirmations,
                network,
                is_final,
                tip_time,
                payment,
            });
            Ok(())
        }
    }
}
