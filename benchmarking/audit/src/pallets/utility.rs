//! Calls that wrap others: wide, deep, and dropped unrun once they are decoded.

use super::balances::transfer;
use crate::{
    case::{Case, PalletAudit, Transaction, bounded},
    population::Signer,
};
use assay_hash_chain::{MAX_SEGMENTS, Segment};
use assay_reference::Kind::{Storage, Wasm};
use assay_runtime::{OriginCaller, Runtime, RuntimeCall};
use frame_support::{traits::Get, weights::Weight};
use frame_system::RawOrigin;
use pallet_sum_trie::{Claim, CompactProof, Leaf, Path, Root};
use sp_runtime::DispatchError::BadOrigin;

type Utility = pallet_utility::Call<Runtime>;

/// Three batches of so many calls fill a block's length.
pub const WIDE: usize = 5_000;

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

fn cases() -> Vec<Case> {
    [batches(), single_calls(), unweighed()].into_iter().flatten().collect()
}

pub fn remark() -> RuntimeCall {
    frame_system::Call::remark { remark: Vec::new() }.into()
}

/// A call that is rejected at once for any account, and that has next to no weight.
fn needs_root() -> RuntimeCall {
    weightless(remark())
}

fn weightless(call: RuntimeCall) -> RuntimeCall {
    Utility::with_weight { call: Box::new(call), weight: Weight::zero() }.into()
}

fn batch(calls: Vec<RuntimeCall>) -> RuntimeCall {
    Utility::batch { calls }.into()
}

/// Wraps `call`, which has `levels` of its own, until it has the most that are allowed.
pub fn deepest(
    call: RuntimeCall,
    levels: u32,
    wrap: fn(RuntimeCall) -> RuntimeCall,
) -> RuntimeCall {
    let most: u32 = <Runtime as pallet_call_limits::Config>::MaxNesting::get();
    (levels..most).fold(call, |call, _| wrap(call))
}

fn deepest_batch(call: RuntimeCall, levels: u32) -> RuntimeCall {
    deepest(call, levels, |call| batch(vec![call]))
}

/// A case in which each account sends the same call.
pub fn sent(
    (call, name): (&'static str, &'static str),
    make: impl Fn() -> RuntimeCall + 'static,
    refusal: Option<sp_runtime::DispatchError>,
) -> Case {
    Case::with(
        (call, name, Wasm),
        move |_| make(),
        move |call, number| Transaction {
            signer: Signer::Funded(number),
            call: call.clone(),
            refusal,
        },
    )
}

fn batches() -> Vec<Case> {
    const BATCH: &str = "Utility.batch";
    let after_failure = |calls| batch([vec![needs_root()], calls].concat());
    // Weighing this one measures its encoding.
    let trie_proof = || {
        let claim =
            Claim::Member { leaf: Leaf { path: Path::default(), value: vec![], weight: 0 } };
        let proof =
            CompactProof { depth: 0, empty_mask: vec![], side_nodes: vec![], other_leaf: None };
        RuntimeCall::from(pallet_sum_trie::Call::verify {
            root: Root::Plain([0; 32]),
            claim,
            proof,
        })
    };
    // Weighing this one works out what its parameters cost.
    let solution = || {
        RuntimeCall::from(pallet_equihash::Call::verify {
            n: 200,
            k: 9,
            personalization: Default::default(),
            input: Default::default(),
            solution: Default::default(),
        })
    };
    // Weighing this one adds up its segments.
    let hash_chain = || {
        let segments = bounded(&vec![Segment { iterations: 1, checkpoint: [0; 32] }; MAX_SEGMENTS]);
        RuntimeCall::from(pallet_hash_chain::Call::verify { start: [0; 32], segments })
    };
    let refused = Some(BadOrigin);
    vec![
        sent((BATCH, "valid, wide"), || batch(vec![remark(); WIDE]), None),
        sent((BATCH, "valid, deep"), || deepest_batch(remark(), 0), None),
        sent(
            (BATCH, "valid, wide and deep"),
            || deepest_batch(batch(vec![remark(); WIDE]), 1),
            None,
        ),
        sent(
            (BATCH, "refused at its first call"),
            move || after_failure(vec![remark(); WIDE]),
            refused,
        ),
        sent(
            (BATCH, "refused deep down, before trie proofs"),
            move || deepest_batch(after_failure(vec![trie_proof(); WIDE / 2]), 2),
            refused,
        ),
        sent(
            (BATCH, "refused deep down, before solutions"),
            move || deepest_batch(after_failure(vec![solution(); WIDE / 2]), 2),
            refused,
        ),
        sent(
            (BATCH, "refused deep down, before a hash chain"),
            move || deepest_batch(after_failure(vec![hash_chain()]), 2),
            refused,
        ),
        Case::new(("Utility.batch_all", "valid, 1,000 transfers", Storage), |number| {
            let calls = (1_000 * number..).take(1_000).map(transfer).collect();
            Transaction::new(Signer::Funded(number), Utility::batch_all { calls })
        })
        .sustained(),
        sent(
            ("Utility.force_batch", "refused at every call"),
            || Utility::force_batch { calls: vec![needs_root(); WIDE / 2] }.into(),
            refused,
        ),
    ]
}

fn single_calls() -> Vec<Case> {
    let origin = || Box::new(OriginCaller::system(RawOrigin::Root));
    let derived = |call| Utility::as_derivative { index: 0, call: Box::new(call) }.into();
    let second_try =
        |call| Utility::if_else { main: Box::new(needs_root()), fallback: Box::new(call) }.into();
    vec![
        sent(("Utility.as_derivative", "valid, deep"), move || deepest(remark(), 0, derived), None),
        sent(("Utility.if_else", "valid, deep"), move || deepest(remark(), 1, second_try), None),
        Case::new(("Utility.dispatch_as", "valid", Wasm), move |_| {
            Transaction::by_root(Utility::dispatch_as {
                as_origin: origin(),
                call: remark().into(),
            })
        }),
        Case::new(("Utility.dispatch_as_fallible", "valid", Wasm), move |_| {
            let call = remark().into();
            Transaction::by_root(Utility::dispatch_as_fallible { as_origin: origin(), call })
        }),
    ]
}

/// A stated weight of zero leaves only what a call pays for its size.
fn unweighed() -> Vec<Case> {
    let case = |name, make: fn() -> RuntimeCall| {
        sent(("Utility.with_weight", name), move || weightless(make()), Some(BadOrigin))
    };
    fn lists(count: usize, len: usize) -> RuntimeCall {
        frame_system::Call::kill_storage { keys: vec![vec![0; len]; count] }.into()
    }
    vec![
        case("refused, with many small batches", || {
            batch(vec![batch(vec![remark(); 5]); WIDE / 6])
        }),
        case("refused, with many empty lists", || lists(100_000, 0)),
        case("refused, with many allocations", || lists(60_000, 1)),
        case("refused, with long bytes", || lists(1, 1_250_000)),
    ]
}
