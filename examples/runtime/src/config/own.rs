//! The example's own pallets.

use crate::*;
use frame_support::{parameter_types, traits::ConstU128};
use pallet_zcash_relay::{Depth, Required};

impl gate::Config for Runtime {
    type Equihash = Equihash;
    type WeightInfo = weights::gate::WeightInfo<Self>;
}

impl airdrop::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Proofs = SumTrie;
    type ItemDeposit = ConstU128<{ UNIT / 1_000 }>;
    type WeightInfo = weights::airdrop::WeightInfo<Self>;
}

parameter_types! {
    /// Pays to the hash of a public key.
    pub const ShopScript: &'static [u8] = b"\x76\xa9\x14a key's hash, twenty\x88\xac";
    pub const Shop: AccountId32 = AccountId32::new([1; 32]);
    pub const Settled: Required<'static> = Required { network: "mainnet", depth: Depth::Confirmations(100), max_age: 3_600 };
}

impl payout::Config for Runtime {
    type Zcash = ZcashRelay;
    type Required = Settled;
    type Currency = Balances;
    type Script = ShopScript;
    type Payee = Shop;
    type WeightInfo = weights::payout::WeightInfo<Self>;
}

#[cfg(test)]
mod tests {
    use super::*;
    use pallet_zcash_relay::{Included, Output};

    #[test]
    fn one_zatoshi_is_paid_to_a_shop_that_has_nothing_yet() {
        let output = Output { index: 0, amount: 1, script: ShopScript::get().into() };
        let included = Included { txid: [0; 32], output: Some(output) };
        sp_io::TestExternalities::default().execute_with(|| {
            assert_eq!(Payout::pay(included), Ok(()));
            assert_eq!(Balances::free_balance(Shop::get()), 1);
        });
    }
}
