//! Zcash headers and proofs. Valid headers must be mined for each audit, so they are of (48,5).

use super::relay::Batch;
use crate::{
    case::{Case, PalletAudit},
    population::Population,
};
use assay_equihash::Params;
use assay_reference::Kind::Wasm;
use assay_runtime::{Runtime, RuntimeCall, ZcashRelay};
use assay_solver::{Budget, Solver};
use assay_zcash::{
    Error as ZcashError, MAX_TRANSACTION_LEN, MAX_WINDOW, PERSONALIZATION, ParsedHeader, Proof,
    synthetic::{Builder, quick_network, slowest_proof},
};
use sp_runtime::DispatchResult;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

const SUBMIT: &str = "ZcashRelay.submit";
/// The checkpoint's height and time. An audited block's clock stands near 0, so all times stay under two hours.
const START: u32 = 1_000;
/// How often the two longest branches can overtake each other before their fork is final.
const REORGANISATIONS: u32 = 100;

type Relay = super::relay::Relay<()>;

/// The populated chain: three blocks with proofs, and then branches of equal work that fill the list of forks.
struct Tree {
    batches: Vec<Batch>,
    proofs: Vec<Proof>,
    /// The best one comes first.
    branches: Vec<Builder>,
}

fn root(params: Params) -> Builder {
    Builder::new(quick_network(params, MAX_WINDOW), START, START.into())
}

/// The event repeats the script. Returns the proof's Merkle root too.
fn longest_script() -> Result<(Proof, [u8; 32]), ZcashError> {
    let script = vec![7; MAX_TRANSACTION_LEN as usize - 100];
    let transaction =
        assay_zcash::Transaction::parse(&assay_zcash::synthetic::payment(&[(1, &script)]))?;
    let root = assay_zcash::merkle::root(transaction.txid()?, 0, &[])?;
    let siblings = Default::default();
    Ok((
        Proof { height: 0, block: [0; 32], index: 0, siblings, transaction, output: Some(0) },
        root,
    ))
}

fn tree() -> Result<Tree, ZcashError> {
    let mut trunk = root(Params::N48K5);
    let mut tree = Tree { batches: Vec::new(), proofs: Vec::new(), branches: Vec::new() };
    let proofs = [slowest_proof(0, [0; 32], 0)?, slowest_proof(0, [0; 32], MAX_TRANSACTION_LEN)?];
    for (proof, root) in proofs.into_iter().chain([longest_script()?]) {
        tree.batches.push(vec![trunk.unsolved(trunk.tip().time + 1, root)?]);
        tree.proofs.push(Proof { height: trunk.height(), block: trunk.tip().id, ..proof });
    }

    let limits = ZcashRelay::limits();
    let long = limits.depth + 1 - REORGANISATIONS;
    let rest = (limits.fork_headers - long) / 2;
    for (tag, len) in (0..).zip([long, long, rest, rest]) {
        let mut branch = trunk.clone();
        tree.batches.push(unsolved(&mut branch, len, tag)?);
        tree.branches.push(branch);
    }
    Ok(tree)
}

fn unsolved(builder: &mut Builder, count: u32, tag: u8) -> Result<Batch, ZcashError> {
    (0..count).map(|_| builder.unsolved(builder.tip().time + 1, [tag; 32])).collect()
}

fn mined(builder: &mut Builder, count: u32) -> Batch {
    let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).expect("that is plenty");
    let mut solve = |input: &[u8]| solver.solve(&PERSONALIZATION, input).unwrap_or_default();
    let next = |_| builder.mine(builder.tip().time + 1, [0; 32], &mut solve);
    (0..count).map(next).collect::<Result<_, _>>().expect("the network is valid")
}

fn populated() -> Tree {
    tree().expect("the network is valid")
}

fn populate(_: Population) -> DispatchResult {
    Relay::populate(root(Params::N48K5).checkpoint(), &populated().batches)
}

fn largest_calls() -> Vec<RuntimeCall> {
    let checkpoint = root(Params::N200K9).checkpoint();
    let rules = checkpoint.network.eras.all()[0].rules;
    Relay::largest_calls(checkpoint, rules, populated().proofs.remove(1))
}

fn cases() -> Vec<Case> {
    let confirm = |name, which: usize| {
        Case::with(
            ("ZcashRelay.confirm", name, Wasm),
            move |_| populated().proofs.remove(which),
            |proof, number| Relay::confirm(number, proof.clone()),
        )
    };
    let others = [
        Case::new(("ZcashRelay.start", "valid", Wasm), |_| {
            Relay::start(root(Params::N200K9).checkpoint())
        }),
        Case::new(("ZcashRelay.schedule_era", "valid", Wasm), |number| {
            let rules = quick_network(Params::N48K5, MAX_WINDOW).eras.all()[0].rules;
            Relay::schedule_era(10 * START, number, rules)
        }),
        confirm("valid, the longest branch", 0),
        confirm("valid, the longest transaction", 1),
        confirm("valid, the longest script", 2),
    ];
    valid_batches().into_iter().chain(wasted_batches()).chain(others).collect()
}

fn valid_batches() -> [Case; 3] {
    let in_turn =
        |batches: &Vec<Batch>, number: u32| Relay::submit(number, &batches[number as usize]);
    let on_tip = |count: u32, len: u32| {
        let mut best = populated().branches.remove(0);
        (0..count).map(|_| mined(&mut best, len)).collect()
    };
    let overtaking = |_| {
        let mut branches = populated().branches;
        let turn = |number: u32| match number {
            0 => mined(&mut branches[1], 1),
            _ => mined(&mut branches[(number as usize + 1) % 2], 2),
        };
        (0..REORGANISATIONS).map(turn).collect()
    };
    [
        Case::with(
            (SUBMIT, "valid, the longest batches", Wasm),
            move |_| on_tip(2, Relay::batch_len()),
            in_turn,
        )
        .ending_after(2),
        Case::with((SUBMIT, "valid, one header each", Wasm), move |_| on_tip(1_000, 1), in_turn)
            .ending_after(1_000),
        Case::with((SUBMIT, "valid, up to the deepest reorganisation", Wasm), overtaking, in_turn)
            .ending_after(REORGANISATIONS),
    ]
}

fn wasted_batches() -> [Case; 3] {
    let unsolved_batch = |_| {
        let batch = unsolved(&mut root(Params::N200K9), Relay::batch_len(), 0).unwrap_or_default();
        let header = ParsedHeader::parse(Params::N200K9, &batch[0]).expect("it was just built");
        let ParsedHeader { input, solution, .. } = header;
        let params = Params::N200K9;
        let proof =
            assay_equihash::Proof { params, personalization: PERSONALIZATION, input, solution };
        let error = proof.verify().expect_err("zeros are no solution");
        (batch, sp_runtime::DispatchError::from(pallet_equihash::Error::<Runtime>::from(error)))
    };
    let stranger = || {
        let mut elsewhere = Builder::new(quick_network(Params::N48K5, 0), 0, 0);
        unsolved(&mut elsewhere, 1, 0).unwrap_or_default()
    };
    [
        Case::with(
            (SUBMIT, "refused at the first (200,9) solution", Wasm),
            unsolved_batch,
            |(batch, error), number| match number {
                0 => Relay::start(root(Params::N200K9).checkpoint()),
                _ => Relay::submit(number, batch).refused(*error),
            },
        ),
        Relay::stranger_case(SUBMIT, stranger),
        Case::with(
            (SUBMIT, "known already", Wasm),
            |_| populated().batches.remove(2),
            |batch, number| Relay::submit(number, batch),
        ),
    ]
}
