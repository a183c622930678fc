//! Monero headers and proofs, at a difficulty of 1.

use super::relay::Batch;
use crate::{
    case::{Case, PalletAudit},
    population::Population,
};
use assay_monero::{
    Checkpoint, Detail, Error as MoneroError, HISTORY, MAX_OUTPUTS, MAX_PREFIX_LEN, Network, Proof,
    synthetic::{self, Builder},
};
use assay_reference::Kind::{RandomxHash, Wasm};
use assay_runtime::{MoneroRelay, Runtime, RuntimeCall};
use pallet_relay::{Error, Instance1};
use sp_runtime::DispatchResult;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

const SUBMIT: &str = "MoneroRelay.submit";
/// A checkpoint here has two seeds.
const HEIGHT: u32 = 2_048;
/// An audited block's clock stands near 0, and this is within two hours of it.
const TIME: u64 = 7_000;
/// More than a block has time for.
const MOST_HASHES: u32 = 40;

type Relay = super::relay::Relay<Instance1>;

/// The old times are far apart, which keeps the difficulty at 1. The recent ones are early, for the median.
fn root() -> Builder {
    let time_of = |place: usize| {
        let is_recent = place + 60 >= HISTORY as usize;
        if is_recent { 0 } else { (place as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34 }
    };
    Builder::new(HEIGHT, 0).with_times(time_of)
}

/// The checkpoint, and the longest proof of a transaction in it.
fn checkpoint() -> (Checkpoint, Proof) {
    let (proof, detail) = synthetic::proof(HEIGHT, root().tip().id, 32).expect("the branch fits");
    (checkpoint_with(detail), proof)
}

/// A checkpoint whose block has a payment of that size, and the payment's proof.
fn payment(prefix_len: u32, outputs: u32) -> (Checkpoint, Proof) {
    let (transaction, payment) =
        synthetic::slowest_payment(prefix_len, outputs).expect("it is valid");
    let proof = synthetic::proof_of(transaction, HEIGHT, root().tip().id, 32);
    let (proof, detail) = proof.expect("the branch fits");
    (checkpoint_with(detail), Proof { payment: Some(payment), ..proof })
}

fn checkpoint_with(detail: Detail) -> Checkpoint {
    let mut checkpoint = root().checkpoint(Network::regtest());
    checkpoint.history.iter_mut().for_each(|header| header.detail = detail);
    checkpoint
}

fn grow(builder: &mut Builder, count: u32, tag: u8) -> Batch {
    let blobs = (0..count).map(|_| builder.next(TIME, [tag; 32], 1));
    blobs.collect::<Result<_, MoneroError>>().expect("the history is whole")
}

/// A branch of the populated chain. All have the same work, and that of `tag` 0 is the best.
fn branch(tag: u8) -> (Builder, Batch) {
    let mut builder = root();
    let headers = grow(&mut builder, MoneroRelay::limits().depth - 1, tag);
    (builder, headers)
}

fn populate(_: Population) -> DispatchResult {
    let limits = MoneroRelay::limits();
    let tags = 0..=limits.fork_headers / limits.depth;
    let batches: Vec<_> = tags.map(|tag| branch(tag as u8).1).collect();
    Relay::populate(checkpoint().0, &batches)
}

fn largest_calls() -> Vec<RuntimeCall> {
    let (checkpoint, proof) = payment(MAX_PREFIX_LEN, MAX_OUTPUTS);
    Relay::largest_calls(checkpoint, 0, proof)
}

fn cases() -> Vec<Case> {
    let others = [
        Case::with(
            ("MoneroRelay.start", "valid", Wasm),
            |_| checkpoint().0,
            |checkpoint, _| Relay::start(checkpoint.clone()),
        ),
        Case::new(("MoneroRelay.schedule_era", "valid", Wasm), |number| {
            Relay::schedule_era(10 * HEIGHT, number, 16)
        }),
        Case::with(
            ("MoneroRelay.confirm", "valid, the longest branch", Wasm),
            |_| checkpoint().1,
            |proof, number| Relay::confirm(number, proof.clone()),
        ),
    ];
    batches().into_iter().chain(others).chain(payments()).collect()
}

/// The first call of each block puts the payment's block into the relay.
fn payments() -> [Case; 4] {
    let case = |name, prefix_len, outputs, is_valid: bool| {
        let prepare = move |_| {
            let (checkpoint, mut proof) = payment(prefix_len, outputs);
            if let Some(payment) = proof.payment.as_mut().filter(|_| !is_valid) {
                payment.secrets[outputs as usize - 1].response[0] ^= 1;
            }
            (checkpoint, proof)
        };
        Case::with(
            ("MoneroRelay.confirm", name, Wasm),
            prepare,
            move |(checkpoint, proof), number| {
                let confirm = Relay::confirm(number, proof.clone());
                match number {
                    0 => Relay::start(checkpoint.clone()),
                    _ if is_valid => confirm,
                    _ => confirm.refused(Error::<Runtime, Instance1>::WrongSignature),
                }
            },
        )
    };
    [
        case("valid, the smallest payment", 0, 1, true),
        case("valid, a payment with the longest prefix", MAX_PREFIX_LEN, 1, true),
        case("valid, the largest payment", MAX_PREFIX_LEN, MAX_OUTPUTS, true),
        case("refused at a payment's last signature", 0, MAX_OUTPUTS, false),
    ]
}

fn batches() -> [Case; 4] {
    let batch_len = Relay::batch_len();
    let in_turn =
        |batches: &Vec<Batch>, number: u32| Relay::submit(number, &batches[number as usize]);
    let longest = move |_| vec![grow(&mut branch(0).0, batch_len, 0)];
    let overtaking = |_| {
        let [mut best, mut fork] = [0, 1].map(|tag| branch(tag).0);
        let mut batches = vec![grow(&mut fork, 1, 1), grow(&mut best, 2, 0)];
        batches.extend((2..MOST_HASHES).map(|_| grow(&mut best, 1, 0)));
        batches
    };
    let last_too_early = move |_| {
        let (mut best, _) = branch(0);
        let mut batch = grow(&mut best, batch_len - 1, 0);
        batch.extend(best.next(0, [0; 32], 1));
        batch
    };
    let stranger = || grow(&mut Builder::new(0, 0), 1, 0);
    [
        Case::with((SUBMIT, "valid, the longest batch", RandomxHash), longest, in_turn)
            .ending_after(1),
        Case::with(
            (SUBMIT, "valid, the deepest reorganisation first", RandomxHash),
            overtaking,
            in_turn,
        )
        .ending_after(MOST_HASHES),
        Case::with(
            (SUBMIT, "refused at the last header's time", Wasm),
            last_too_early,
            |batch, number| {
                Relay::submit(number, batch).refused(Error::<Runtime, Instance1>::TimeTooEarly)
            },
        ),
        Relay::stranger_case(SUBMIT, stranger),
    ]
}
