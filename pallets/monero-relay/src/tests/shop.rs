//! A pallet that credits each Monero payment once, to the account that its proof names.

#[frame_support::pallet(dev_mode)]
pub mod pallet {
    use crate::{Address, Depth, Included, Proof, Relay, Required};
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;

    const REQUIRED: Required = Required { network: "mainnet", depth: Depth::Final, max_age: 7_200 };

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        type Monero: Relay<Proof = Proof, Transaction = Included>;
        type Address: Get<Address>;
    }

    /// The one-time keys of the outputs that have been credited.
    #[pallet::storage]
    pub type Credited<T> = StorageMap<_, Blake2_128Concat, [u8; 32], ()>;

    #[pallet::storage]
    pub type Credit<T: Config> = StorageMap<_, Blake2_128Concat, T::AccountId, u128, ValueQuery>;

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        #[pallet::weight(T::Monero::confirm_weight(proof))]
        pub fn deposit(origin: OriginFor<T>, proof: Box<Proof>) -> DispatchResult {
            let who = ensure_signed(origin)?;
            let confirmed = T::Monero::confirm_transaction(&proof, REQUIRED)?;
            let payment = confirmed.what.payment.ok_or("the proof shows no payment")?;
            ensure!(payment.address == T::Address::get(), "it pays another address");
            ensure!(payment.names(&who), "it names another account");
            for output in payment.outputs {
                if !Credited::<T>::contains_key(output.key) {
                    Credited::<T>::insert(output.key, ());
                    Credit::<T>::mutate(&who, |credit| *credit += u128::from(output.amount));
                }
            }
            Ok(())
        }
    }
}
