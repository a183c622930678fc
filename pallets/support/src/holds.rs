//! Funds on hold.

use frame_support::traits::{
    fungible::{InspectHold, MutateHold},
    tokens::Precision,
};
use sp_runtime::{DispatchError, traits::Zero};

/// As much of `due` as can be released. Governance may have taken the rest, which must leave nothing stuck.
pub fn still_held<AccountId, Currency: InspectHold<AccountId>>(
    reason: &Currency::Reason,
    who: &AccountId,
    due: Currency::Balance,
) -> Currency::Balance {
    // `force_unreserve` lowers the account's total, and leaves each reason's record as it was.
    due.min(Currency::balance_on_hold(reason, who)).min(Currency::total_balance_on_hold(who))
}

/// Releases what is [`still_held`] of `due`, and returns how much that was.
pub fn release_up_to<AccountId, Currency: MutateHold<AccountId>>(
    reason: &Currency::Reason,
    who: &AccountId,
    due: Currency::Balance,
) -> Result<Currency::Balance, DispatchError> {
    match still_held::<_, Currency>(reason, who, due) {
        none if none.is_zero() => Ok(none),
        held => Currency::release(reason, who, held, Precision::Exact),
    }
}
