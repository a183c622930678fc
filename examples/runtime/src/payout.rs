//! Mints once for each confirmed Zcash output that pays one script.

use frame_support::weights::Weight;
pub use pallet::*;

/// The weights that a runtime supplies.
pub trait WeightInfo {
    /// All of `claim` but the check of its proof.
    fn claim() -> Weight;
}

#[frame_support::pallet]
pub mod pallet {
    use super::WeightInfo;
    use alloc::boxed::Box;
    use frame_support::{pallet_prelude::*, traits::fungible::Mutate};
    use frame_system::pallet_prelude::*;
    use pallet_zcash_relay::{Hash, Included, Proof, Relay, Required};

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// Checks the proofs.
        type Zcash: Relay<Proof = Proof, Transaction = Included>;
        /// The network, the depth and the tip's age that a payment needs.
        type Required: Get<Required<'static>>;
        /// What is minted, one unit for a zatoshi.
        type Currency: Mutate<Self::AccountId, Balance: From<u64>>;
        /// The script that an output must pay.
        type Script: Get<&'static [u8]>;
        /// Who gains. It is not the sender, since anyone can copy a proof.
        type Payee: Get<Self::AccountId>;
        /// The weights of its own work.
        type WeightInfo: WeightInfo;
    }

    /// The outputs that have been paid for, by their txid and index.
    #[pallet::storage]
    pub type Paid<T> = StorageMap<_, Blake2_128Concat, (Hash, u32), ()>;

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Pays for the output that `proof` shows.
        #[pallet::call_index(0)]
        #[pallet::weight(T::Zcash::confirm_weight(proof).saturating_add(T::WeightInfo::claim()))]
        pub fn claim(origin: OriginFor<T>, proof: Box<Proof>) -> DispatchResult {
            ensure_signed(origin)?;
            let confirmed = T::Zcash::confirm_transaction(&proof, T::Required::get())?;
            Self::pay(confirmed.what)
        }
    }

    impl<T: Config> Pallet<T> {
        pub(crate) fn pay(included: Included) -> DispatchResult {
            let output = included.output.filter(|output| output.script == T::Script::get());
            let output = output.ok_or("the proof shows no output to this script")?;

            let name = (included.txid, output.index);
            ensure!(!Paid::<T>::contains_key(name), "the output has been paid for");
            Paid::<T>::insert(name, ());
            T::Currency::mint_into(&T::Payee::get(), output.amount.into())?;
            Ok(())
        }
    }
}

#[cfg(feature = "runtime-benchmarks")]
#[frame_benchmarking::v2::benchmarks]
mod benchmarks {
    use super::*;
    use frame_benchmarking::v2::*;
    use frame_support::traits::Get;
    use pallet_zcash_relay::{Included, Output};

    #[benchmark]
    fn claim() -> Result<(), BenchmarkError> {
        let output = Output { index: 0, amount: u64::MAX, script: T::Script::get().into() };
        let included = Included { txid: [0; 32], output: Some(output) };
        #[block]
        {
            Pallet::<T>::pay(included)?;
        }
        Ok(())
    }
}
