//! Calls by the sudo key.

use super::utility::{WIDE, deepest, remark, sent};
use crate::{
    case::{Case, PalletAudit, Transaction},
    population::Signer,
};
use assay_reference::Kind::Wasm;
use assay_runtime::Runtime;
use frame_support::{dispatch::GetDispatchInfo, weights::Weight};

type Sudo = pallet_sudo::Call<Runtime>;
type Utility = pallet_utility::Call<Runtime>;

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

fn cases() -> Vec<Case> {
    let alice = || Signer::Alice.account().into();
    let send = |call: Sudo| Transaction::new(Signer::Alice, call);
    let not_sudo = pallet_sudo::Error::<Runtime>::RequireSudo;
    vec![
        Case::new(("Sudo.sudo", "valid, deep", Wasm), |_| {
            Transaction::by_root(deepest(remark(), 1, |call| {
                Utility::batch_all { calls: vec![call] }.into()
            }))
        }),
        Case::new(("Sudo.sudo_unchecked_weight", "valid", Wasm), move |_| {
            let weight = remark().get_dispatch_info().call_weight;
            send(Sudo::sudo_unchecked_weight { call: remark().into(), weight })
        }),
        sent(
            ("Sudo.sudo_unchecked_weight", "refused, many in a batch"),
            || {
                let call =
                    Sudo::sudo_unchecked_weight { call: remark().into(), weight: Weight::zero() };
                Utility::force_batch { calls: vec![call.into(); WIDE / 2] }.into()
            },
            Some(not_sudo.into()),
        ),
        Case::new(("Sudo.sudo_as", "valid", Wasm), move |_| {
            send(Sudo::sudo_as { who: alice(), call: remark().into() })
        }),
        Case::new(("Sudo.set_key", "valid", Wasm), move |_| send(Sudo::set_key { new: alice() })),
        Case::new(
            ("Sudo.remove_key", "valid once, then refused", Wasm),
            move |number| match number {
                0 => send(Sudo::remove_key {}),
                _ => send(Sudo::remove_key {}).refused(pallet_sudo::Error::<Runtime>::RequireSudo),
            },
        ),
    ]
}
