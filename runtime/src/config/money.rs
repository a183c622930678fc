//! The token.

use crate::{
    Balance, Runtime, RuntimeEvent, RuntimeFreezeReason, RuntimeHoldReason, System, weights,
};
use frame_support::traits::{ConstU32, ConstU128, VariantCountOf};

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
