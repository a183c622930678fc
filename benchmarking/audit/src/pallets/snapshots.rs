//! Published roots. Each funded account has a series with snapshots, and an empty one.

use super::sum_trie::{deepest_proof, longest_value};
use crate::{
    case::{Case, PalletAudit, Transaction, full},
    population::{Population, Signer},
};
use assay_reference::Kind::{Carrying, Storage, Wasm};
use assay_runtime::{Balances, Runtime, RuntimeCall, RuntimeOrigin, Snapshots};
use frame_support::traits::{Get, fungible::Mutate};
use pallet_snapshots::{SeriesId, Unit};
use pallet_sum_trie::{Path, ProvenClaim, Root};
use sp_runtime::DispatchResult;
use std::convert::identity;

type Call = pallet_snapshots::Call<Runtime>;
type Error = pallet_snapshots::Error<Runtime>;
type SeriesDeposit = <Runtime as pallet_snapshots::Config>::SeriesDeposit;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// The lengths of the values that the snapshots of a series have proofs for, by their index.
fn value_lens() -> [usize; 2] {
    [32, longest_value()]
}

fn full_series(owner: u32) -> SeriesId {
    2 * SeriesId::from(owner)
}

fn empty_series(owner: u32) -> SeriesId {
    full_series(owner) + 1
}

/// The other poor signers could pay the small deposit of a series. This one cannot, once it has paid its fee.
fn poorest(population: &Population, number: u32) -> Signer {
    Signer::Poor(population.signers + number)
}

fn longest_unit() -> Unit {
    Unit { asset: full(b'a'), decimals: 8 }
}

fn populate(population: Population) -> DispatchResult {
    let roots = value_lens().map(|len| deepest_proof(len, Path::default()).root);
    for owner in 0..population.signers {
        let origin = RuntimeOrigin::signed(Signer::Funded(owner).account());
        Balances::mint_into(&poorest(&population, owner).account(), SeriesDeposit::get())?;
        Snapshots::open(origin.clone(), 0)?;
        Snapshots::open(origin.clone(), 0)?;
        for root in roots {
            Snapshots::publish(
                origin.clone(),
                full_series(owner),
                root,
                full(b'a'),
                longest_unit(),
            )?;
        }
    }
    Ok(())
}

fn publish(series: SeriesId) -> Call {
    Call::publish { series, root: Root::Plain([1; 32]), label: full(b'a'), unit: longest_unit() }
}

fn largest_calls() -> Vec<RuntimeCall> {
    let series = SeriesId::MAX;
    let ProvenClaim { claim, proof, .. } = deepest_proof(longest_value(), Path::default());
    vec![
        Call::open { retention: u64::MAX }.into(),
        publish(series).into(),
        Call::prune { series, index: 0 }.into(),
        Call::close { series }.into(),
        Call::verify { series, index: 0, claim, proof }.into(),
    ]
}

fn cases() -> Vec<Case> {
    lifetime().into_iter().chain(proofs()).collect()
}

fn lifetime() -> Vec<Case> {
    let open = |signer| Transaction::new(signer, Call::open { retention: 0 });
    let by = |owner, call: Call| Transaction::new(Signer::Funded(owner), call);
    vec![
        Case::new(("Snapshots.open", "valid", Storage), move |owner| open(Signer::Funded(owner))),
        Case::with(
            ("Snapshots.open", "refused for its deposit", Storage),
            identity,
            move |population, number| {
                open(poorest(population, number)).refused(Error::InsufficientDeposit)
            },
        ),
        Case::new(("Snapshots.publish", "valid, the longest text", Storage), move |owner| {
            by(owner, publish(full_series(owner)))
        }),
        Case::with(
            ("Snapshots.publish", "refused for its owner", Storage),
            identity,
            move |population, owner| {
                let other = (owner + 1) % population.signers;
                by(owner, publish(full_series(other))).refused(Error::NotOwner)
            },
        ),
        Case::new(("Snapshots.prune", "valid", Storage), move |owner| {
            by(owner, Call::prune { series: full_series(owner), index: 0 })
        }),
        Case::new(("Snapshots.prune", "refused for its place", Storage), move |owner| {
            by(owner, Call::prune { series: full_series(owner), index: 1 })
                .refused(Error::NotOldest)
        }),
        Case::new(("Snapshots.close", "valid", Storage), move |owner| {
            by(owner, Call::close { series: empty_series(owner) })
        }),
        Case::new(("Snapshots.close", "refused at the last check", Storage), move |owner| {
            by(owner, Call::close { series: full_series(owner) }).refused(Error::NotEmpty)
        }),
    ]
}

fn proofs() -> Vec<Case> {
    const CALL: &str = "Snapshots.verify";
    let prove =
        |index: u32, challenge| (index, deepest_proof(value_lens()[index as usize], challenge));
    let send = |(index, witness): &(u32, ProvenClaim<_>), owner| {
        let ProvenClaim { claim, proof, .. } = ProvenClaim::clone(witness);
        let call = Call::verify { series: full_series(owner), index: *index, claim, proof };
        Transaction::new(Signer::Funded(owner), call)
    };
    let not_closest = pallet_sum_trie::Error::<Runtime>::NotClosest;
    let not_closest = sp_runtime::DispatchError::from(not_closest);
    vec![
        Case::with(
            (CALL, "valid, 256 levels deep", Wasm),
            move |_| prove(0, Path::default()),
            send,
        ),
        Case::with(
            (CALL, "valid, the longest value", Carrying),
            move |_| prove(1, Path::default()),
            send,
        ),
        Case::with(
            (CALL, "refused at the last check", Wasm),
            move |_| prove(0, Path::default().flipped(0)),
            move |proof, owner| send(proof, owner).refused(not_closest),
        ),
    ]
}
