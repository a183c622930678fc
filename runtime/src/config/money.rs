//! The token, and fees. Fees are burned.

use crate::{
    Balance, Balances, Runtime, RuntimeEvent, RuntimeFreezeReason, RuntimeHoldReason, System,
    weights,
};
use frame_support::{
    parameter_types,
    traits::{ConstU8, ConstU32, ConstU128, VariantCountOf},
    weights::{ConstantMultiplier, IdentityFee},
};
use pallet_transaction_payment::{FungibleAdapter, Multiplier, TargetedFeeAdjustment};
use sp_runtime::{Perquintill, traits::Bounded};

pub const TOKEN_SYMBOL: &str = "ASY";
pub const TOKEN_DECIMALS: u32 = 12;
pub const UNIT: Balance = 10_u128.pow(TOKEN_DECIMALS);
pub const EXISTENTIAL_DEPOSIT: Balance = UNIT / 1_000;

impl pallet_balances::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeHoldReason = RuntimeHoldReason;
    type RuntimeFreezeReason = RuntimeFreezeReason;
    type Balance = Balance;
    type ExistentialDeposit = ConstU128<EXISTENTIAL_DEPOSIT>;
    type AccountStore = System;
    type DustRemoval = ();
    type DoneSlashHandler = ();
    type FreezeIdentifier = RuntimeFreezeReason;
    type MaxFreezes = VariantCountOf<RuntimeFreezeReason>;
    type ReserveIdentifier = [u8; 8];
    type MaxLocks = ConstU32<8>;
    type MaxReserves = ConstU32<8>;
    type WeightInfo = weights::pallet_balances::WeightInfo<Self>;
}

parameter_types! {
    /// Fees rise while blocks are fuller than this, and fall back while they are emptier.
    pub const TargetFullness: Perquintill = Perquintill::from_percent(25);
    /// Full blocks double the fee for weight in about an hour and a half.
    pub const Responsiveness: Multiplier = Multiplier::from_rational(1, 1_000);
    pub const LowestMultiplier: Multiplier = Multiplier::from_u32(1);
    pub HighestMultiplier: Multiplier = Bounded::max_value();
}

impl pallet_transaction_payment::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type OnChargeTransaction = FungibleAdapter<Balances, ()>;
    // One token for a second of weight, and one for a million bytes.
    type WeightToFee = IdentityFee<Balance>;
    type LengthToFee = ConstantMultiplier<Balance, ConstU128<{ UNIT / 1_000_000 }>>;
    type FeeMultiplierUpdate = TargetedFeeAdjustment<
        Self,
        TargetFullness,
        Responsiveness,
        LowestMultiplier,
        HighestMultiplier,
    >;
    type OperationalFeeMultiplier = ConstU8<5>;
    type WeightInfo = weights::pallet_transaction_payment::WeightInfo<Self>;
}
