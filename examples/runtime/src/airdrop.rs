//! Pays claims against a sum trie's root. The root's sum is the escrow, so the claims can never add up to more.
//!
//! Each leaf has an SS58 address as its key, an empty value, and an amount as its weight.

use frame_support::weights::Weight;
pub use pallet::*;

/// The weights that a runtime supplies.
pub trait WeightInfo {
    /// The `open` call.
    fn open() -> Weight;
    /// All of `claim` but the check of its proof.
    fn claim() -> Weight;
    /// The `close` call.
    fn close() -> Weight;
}

#[frame_support::pallet]
pub mod pallet {
    use super::WeightInfo;
    use alloc::string::String;
    use frame_support::{
        pallet_prelude::*,
        traits::{
            fungible::MutateHold,
            tokens::{Fortitude::Force, Precision::Exact, Restriction::Free},
        },
    };
    use frame_system::pallet_prelude::*;
    use pallet_sum_trie::{Claim, CompactProof, Leaf, Path, Root, VerifyTrieProof};
    use sp_core::crypto::{AccountId32, Ss58Codec};
    use sp_io::hashing::sha2_256;
    use sp_runtime::ArithmeticError::Overflow;

    /// The longest SS58 address of 32 bytes.
    pub const MAX_ADDRESS_LEN: usize = 49;

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config<AccountId = AccountId32> {
        /// The runtime's reasons for holding funds.
        type RuntimeHoldReason: From<HoldReason>;
        /// What is paid, one of its smallest unit for each of weight.
        type Currency: MutateHold<AccountId32, Balance = u128, Reason = Self::RuntimeHoldReason>;
        /// Checks the proofs.
        type Proofs: VerifyTrieProof;
        /// Held for good for the airdrop and for each of its leaves, since the record of a claim stays.
        type ItemDeposit: Get<u128>;
        /// The weights of its own work.
        type WeightInfo: WeightInfo;
    }

    /// Why funds are held.
    #[pallet::composite_enum]
    pub enum HoldReason {
        /// For an airdrop's claims, and for its storage.
        #[codec(index = 0)]
        Escrow,
    }

    /// An airdrop that is open.
    #[derive(Encode, Decode, MaxEncodedLen, TypeInfo)]
    pub struct Airdrop<BlockNumber> {
        funder: AccountId32,
        root: Root,
        unclaimed: u64,
        ends: BlockNumber,
    }

    /// The next airdrop's id.
    #[pallet::storage]
    pub type NextId<T> = StorageValue<_, u64, ValueQuery>;

    /// The airdrops that are open.
    #[pallet::storage]
    pub type Airdrops<T> = StorageMap<_, Twox64Concat, u64, Airdrop<BlockNumberFor<T>>>;

    /// The leaves that have been paid, by their airdrop and their path.
    #[pallet::storage]
    pub type Claimed<T> = StorageMap<_, Blake2_128Concat, (u64, Path), ()>;

    #[pallet::event]
    #[pallet::generate_deposit(fn deposit_event)]
    pub enum Event<T: Config> {
        /// An airdrop takes claims.
        #[codec(index = 0)]
        Opened {
            /// Its id.
            id: u64,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// No open airdrop has this id.
        UnknownAirdrop,
        /// The key is not an SS58 address.
        InvalidAddress,
        /// This leaf has been paid.
        AlreadyClaimed,
        /// The airdrop still takes claims.
        NotEnded,
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Puts the sum of a sum trie's `root` in escrow. Claims are safe until the block `ends`.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::open())]
        pub fn open(
            origin: OriginFor<T>,
            root: [u8; 48],
            ends: BlockNumberFor<T>,
        ) -> DispatchResult {
            let funder = ensure_signed(origin)?;
            let root = Root::from_bytes(&root).ok_or("48 bytes are a root")?;
            let totals = root.digest();
            let deposit = T::ItemDeposit::get().checked_mul(u128::from(totals.count) + 1);
            let held = deposit.and_then(|it| it.checked_add(totals.sum.into())).ok_or(Overflow)?;
            T::Currency::hold(&HoldReason::Escrow.into(), &funder, held)?;

            let id = NextId::<T>::get();
            NextId::<T>::put(id.checked_add(1).ok_or(Overflow)?);
            Airdrops::<T>::insert(id, Airdrop { funder, root, unclaimed: totals.sum, ends });
            Self::deposit_event(Event::Opened { id });
            Ok(())
        }

        /// Pays `amount` to `address`, which is spelled as in the table. Anyone may send it.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::claim_weight(proof))]
        pub fn claim(
            origin: OriginFor<T>,
            id: u64,
            address: String,
            amount: u64,
            proof: CompactProof,
        ) -> DispatchResult {
            ensure_signed(origin)?;
            Self::pay(id, &address, amount, |root, claim| {
                T::Proofs::verify_claim(root, claim, proof)
            })
        }

        /// Ends an airdrop after its last block, and returns what is unclaimed. Anyone may send it.
        #[pallet::call_index(2)]
        #[pallet::weight(T::WeightInfo::close())]
        pub fn close(origin: OriginFor<T>, id: u64) -> DispatchResult {
            ensure_signed(origin)?;
            let airdrop = Airdrops::<T>::take(id).ok_or(Error::<T>::UnknownAirdrop)?;
            ensure!(frame_system::Pallet::<T>::block_number() > airdrop.ends, Error::<T>::NotEnded);
            let unclaimed = airdrop.unclaimed.into();
            T::Currency::release(&HoldReason::Escrow.into(), &airdrop.funder, unclaimed, Exact)?;
            Ok(())
        }
    }

    impl<T: Config> Pallet<T> {
        fn claim_weight(proof: &CompactProof) -> Weight {
            // Every leaf has the same length, so any will do.
            let leaf = Leaf { path: Path::default(), value: [0; 32], weight: 0 };
            let claim = Claim::Member { leaf: leaf.into() };
            T::Proofs::claim_weight(&claim, proof).saturating_add(T::WeightInfo::claim())
        }

        pub(super) fn pay(
            id: u64,
            address: &str,
            amount: u64,
            verify: impl FnOnce(&Root, &Claim) -> DispatchResult,
        ) -> DispatchResult {
            ensure!(address.len() <= MAX_ADDRESS_LEN, Error::<T>::InvalidAddress);
            let (payee, _) = AccountId32::from_ss58check_with_version(address)
                .map_err(|_| Error::<T>::InvalidAddress)?;
            let mut airdrop = Airdrops::<T>::get(id).ok_or(Error::<T>::UnknownAirdrop)?;
            let path = Path(sha2_256(address.as_bytes()));
            ensure!(!Claimed::<T>::contains_key((id, path)), Error::<T>::AlreadyClaimed);
            let leaf = Leaf { path, value: sha2_256(b""), weight: amount };
            verify(&airdrop.root, &Claim::Member { leaf: leaf.into() })?;

            // The proof's sums make this safe. It is checked all the same, as the funder's escrows share one hold.
            airdrop.unclaimed = airdrop.unclaimed.checked_sub(amount).ok_or(Overflow)?;
            let escrow = HoldReason::Escrow.into();
            let amount = amount.into();
            T::Currency::transfer_on_hold(
                &escrow,
                &airdrop.funder,
                &payee,
                amount,
                Exact,
                Free,
                Force,
            )?;
            Claimed::<T>::insert((id, path), ());
            Airdrops::<T>::insert(id, airdrop);
            Ok(())
        }
    }
}

#[cfg(feature = "runtime-benchmarks")]
#[frame_benchmarking::v2::benchmarks(where T::Currency: frame_support::traits::fungible::Mutate<T::AccountId>)]
mod benchmarks {
    use super::*;
    use frame_benchmarking::v2::*;
    use frame_support::traits::fungible::Mutate;
    use frame_system::RawOrigin::Signed;
    use sp_core::crypto::{AccountId32, Ss58Codec};

    const FUNDER: AccountId32 = AccountId32::new([1; 32]);
    /// Its sum and its count are both 0x0101010101010101.
    const ROOT: [u8; 48] = [1; 48];

    #[benchmark]
    fn open() -> Result<(), BenchmarkError> {
        T::Currency::mint_into(&FUNDER, u128::MAX / 2)?;
        #[extrinsic_call]
        _(Signed(FUNDER), ROOT, 0_u32.into());
        Ok(())
    }

    #[benchmark]
    fn claim() -> Result<(), BenchmarkError> {
        T::Currency::mint_into(&FUNDER, u128::MAX / 2)?;
        Pallet::<T>::open(Signed(FUNDER).into(), ROOT, 0_u32.into())?;
        let address = AccountId32::new([255; 32]).to_ss58check_with_version(16_000_u16.into());
        assert_eq!(address.len(), MAX_ADDRESS_LEN);
        #[block]
        {
            Pallet::<T>::pay(0, &address, 1 << 50, |_, _| Ok(()))?;
        }
        Ok(())
    }

    #[benchmark]
    fn close() -> Result<(), BenchmarkError> {
        T::Currency::mint_into(&FUNDER, u128::MAX / 2)?;
        Pallet::<T>::open(Signed(FUNDER).into(), ROOT, 0_u32.into())?;
        #[extrinsic_call]
        _(Signed(FUNDER), 0);
        Ok(())
    }
}
