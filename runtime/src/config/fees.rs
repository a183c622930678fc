//! Fees, which are burned. The prices of weight and of length rise together while blocks are full of either.

use super::{BlockLength, BlockWeights, UNIT};
use crate::{Balance, Balances, Runtime, RuntimeEvent, System, TransactionPayment, weights};
use frame_support::{
    dispatch::DispatchClass::{Normal, Operational},
    traits::ConstU8,
    weights::{IdentityFee, Weight, WeightToFee},
};
use pallet_transaction_payment::{FungibleAdapter, Multiplier, MultiplierUpdate};
use sp_runtime::{
    FixedPointNumber, Perquintill, Saturating,
    traits::{Bounded, Convert},
};

const BYTE_FEE: Balance = UNIT / 1_000_000;

impl pallet_transaction_payment::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type OnChargeTransaction = FungibleAdapter<Balances, ()>;
    // At their lowest, one token for a second of weight, and one for a million bytes.
    type WeightToFee = IdentityFee<Balance>;
    type LengthToFee = LengthFee;
    type FeeMultiplierUpdate = FollowFullness;
    type OperationalFeeMultiplier = ConstU8<5>;
    type WeightInfo = weights::Extensions<Self>;
}

/// The SDK applies the multiplier to weight alone.
pub struct LengthFee;

impl WeightToFee for LengthFee {
    type Balance = Balance;

    fn weight_to_fee(length: &Weight) -> Balance {
        let lowest = BYTE_FEE.saturating_mul(length.ref_time().into());
        TransactionPayment::next_fee_multiplier().saturating_mul_int(lowest)
    }
}

/// Raises fees after a block that is fuller than the target, and lowers them after an emptier one.
pub struct FollowFullness;

impl MultiplierUpdate for FollowFullness {
    fn min() -> Multiplier {
        Multiplier::from_u32(1)
    }

    fn max() -> Multiplier {
        Multiplier::max_value()
    }

    fn target() -> Perquintill {
        Perquintill::from_percent(25)
    }

    /// Full blocks double the fees in about an hour and a half.
    fn variability() -> Multiplier {
        Multiplier::from_rational(1, 1_000)
    }
}

impl Convert<Multiplier, Multiplier> for FollowFullness {
    fn convert(previous: Multiplier) -> Multiplier {
        let step = |distance: Perquintill| {
            previous.saturating_mul(Self::variability().saturating_mul(distance.into()))
        };
        let fullness = fullness();
        let rise = step(fullness.saturating_sub(Self::target()));
        let fall = step(Self::target().saturating_sub(fullness));
        previous.saturating_add(rise).saturating_sub(fall).max(Self::min())
    }
}

/// How much of the room for normal calls this block has used, by weight or by length.
fn fullness() -> Perquintill {
    // Anyone can send an operational call, if only to have it rejected, and so crowd the others out.
    let consumed = System::block_weight();
    let weight = consumed.get(Normal).saturating_add(*consumed.get(Operational));
    let limits = BlockWeights::get();
    let most_weight = limits.get(Normal).max_total.unwrap_or(limits.max_block);
    let by_weight = Perquintill::from_rational(weight.ref_time(), most_weight.ref_time());

    let most_length = u64::from(*BlockLength::get().max.get(Normal));
    let by_length = Perquintill::from_rational(u64::from(System::block_size()), most_length);
    by_weight.max(by_length)
}
