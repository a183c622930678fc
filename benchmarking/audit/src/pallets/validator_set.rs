//! Changes of validators.

use super::session::registration;
use crate::{
    case::{Case, PalletAudit, Transaction},
    population::{Population, Signer},
};
use assay_reference::Kind::Wasm;
use assay_runtime::{Runtime, RuntimeCall, config::MAX_AUTHORITIES};
use pallet_session::{NextKeys, Validators};
use sp_runtime::DispatchResult;

type Call = pallet_validator_set::Call<Runtime>;
type Error = pallet_validator_set::Error<Runtime>;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// The validators beside Alice, who fill the set. They have no slots and no votes, since no session starts.
const VALIDATORS: u32 = MAX_AUTHORITIES - 1;

fn populate(_: Population) -> DispatchResult {
    for signer in (0..VALIDATORS).map(Signer::Validator) {
        NextKeys::<Runtime>::insert(signer.account(), registration(signer).0);
        Validators::<Runtime>::append(signer.account());
    }
    Ok(())
}

fn largest_calls() -> Vec<RuntimeCall> {
    let who = Signer::Validator(0).account();
    vec![
        Call::add_validator { who: who.clone() }.into(),
        Call::remove_validator { who }.into(),
        Call::rotate_keys {}.into(),
        Call::force_change { set_id: 0, finalized: 0, delay: 0 }.into(),
    ]
}

fn cases() -> Vec<Case> {
    let last = || Signer::Validator(VALIDATORS - 1).account();
    let add = move || Transaction::by_root(Call::add_validator { who: last() });
    let remove = move || Transaction::by_root(Call::remove_validator { who: last() });
    vec![
        Case::new(("ValidatorSet.add_validator", "refused at the last check", Wasm), move |_| {
            add().refused(Error::AlreadyValidator)
        }),
        Case::new(
            ("ValidatorSet.remove_validator", "valid, in turn with adding", Wasm),
            move |number| if number.is_multiple_of(2) { remove() } else { add() },
        ),
        Case::new(("ValidatorSet.rotate_keys", "valid", Wasm), |_| {
            Transaction::by_root(Call::rotate_keys {})
        }),
        Case::new(("ValidatorSet.force_change", "valid", Wasm), |_| {
            Transaction::by_root(Call::force_change { set_id: 0, finalized: 0, delay: 1 })
        }),
    ]
}
