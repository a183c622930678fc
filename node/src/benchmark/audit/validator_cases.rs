//! The worst cases of the calls that change the validators.

use super::case::{Case, Transaction};
use crate::benchmark::{
    populated::Signer,
    populated_validators::{VALIDATORS, registration},
};
use assay_reference::Kind::{Storage, Wasm};
use assay_runtime::Runtime;

type Call = pallet_validator_set::Call<Runtime>;
type Error = pallet_validator_set::Error<Runtime>;

pub fn all() -> Vec<Case> {
    [keys(), changes()].into_iter().flatten().collect()
}

fn keys() -> Vec<Case> {
    use pallet_session::{Call, Error};
    vec![
        Case::new(("Session.set_keys", "valid, with a first deposit", Storage), |number| {
            let signer = Signer::Funded(number);
            let (keys, proof) = registration(signer);
            Transaction::new(signer, Call::set_keys { keys, proof })
        }),
        Case::new(("Session.purge_keys", "valid, each after its keys", Storage), |number| {
            let signer = Signer::Funded(number / 2);
            let (keys, proof) = registration(signer);
            let is_first = number.is_multiple_of(2);
            let call = if is_first { Call::set_keys { keys, proof } } else { Call::purge_keys {} };
            Transaction::new(signer, call)
        }),
        Case::new(("Session.purge_keys", "refused", Storage), |number| {
            Transaction::new(Signer::Poor(number), Call::purge_keys {})
                .refused(Error::<Runtime>::NoKeys)
        }),
    ]
}

fn changes() -> Vec<Case> {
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
        Case::new(("Grandpa.note_stalled", "valid", Wasm), |_| {
            let (delay, best_finalized_block_number) = (1, 0);
            Transaction::by_root(pallet_grandpa::Call::note_stalled {
                delay,
                best_finalized_block_number,
            })
        }),
    ]
}
