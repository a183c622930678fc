//! Monero headers and proofs, at a difficulty of 1.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer},
};
use assay_header_chain::Chain;
use assay_monero::{
    Checkpoint, Context, Error as MoneroError, HISTORY, Network, Proof,
    synthetic::{self, Builder},
};
use assay_pallet_relay::{Metered, Tally};
use assay_reference::Kind::{RandomxHash, Wasm};
use assay_runtime::{MoneroRelay, Runtime, RuntimeCall, RuntimeOrigin};
use frame_support::traits::Get;
use pallet_monero_relay::{Call, Config, Error, Followed, HeaderBytes};
use sp_runtime::DispatchResult;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

const SUBMIT: &str = "MoneroRelay.submit";
/// A checkpoint here has two seeds.
const HEIGHT: u32 = 2_048;
/// An audited block's clock stands near 0, and this is within two hours of it.
const TIME: u64 = 7_000;
/// More than a block has time for.
const MOST_HASHES: u32 = 40;

type Batch = Vec<Vec<u8>>;

/// The old times are far apart, which keeps the difficulty at 1. The recent ones are early, for the median.
fn root() -> Builder {
    let time_of = |place: usize| {
        let is_recent = place + 60 >= HISTORY as usize;
        if is_recent { 0 } else { (place as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34 }
    };
    Builder::new(HEIGHT, 0).with_times(time_of)
}

/// The checkpoint, and the longest proof of a transaction in it.
fn checkpoint() -> (Checkpoint, Box<Proof>) {
    let (proof, detail) = synthetic::proof(HEIGHT, root().tip().id, 32).expect("the branch fits");
    let mut checkpoint = root().checkpoint(Network::regtest());
    checkpoint.history.iter_mut().for_each(|header| header.detail = detail);
    (checkpoint, proof.into())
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
    MoneroRelay::start(RuntimeOrigin::root(), checkpoint().0)?;
    let mut record = Followed::<Runtime>::get().ok_or("the relay has not started")?;
    let limits = MoneroRelay::limits();
    let mut tally = Tally::default();
    let mut chain = Chain::open(Metered::<MoneroRelay>::new(&mut tally), limits, record.chain);
    let context = Context { network: &record.network, seeds: &record.seeds, now: TIME };
    for tag in 0..=limits.fork_headers / limits.depth {
        let (_, headers) = branch(tag as u8);
        let batch = chain.check(&context, headers.iter().map(Vec::as_slice));
        chain.accept(batch.map_err(<&str>::from)?.verify(|_| DispatchResult::Ok(()))?);
    }
    record.chain = chain.state();
    Followed::<Runtime>::put(record);
    Ok(())
}

fn largest_calls() -> Vec<RuntimeCall> {
    let (checkpoint, proof) = checkpoint();
    vec![
        Call::start { checkpoint }.into(),
        Call::schedule_era { height: 0, version: 0 }.into(),
        Call::submit { headers: full(full(0)) }.into(),
        Call::confirm { proof, confirmations: 1 }.into(),
    ]
}

fn submit(number: u32, headers: &[Vec<u8>]) -> Transaction {
    let headers: Vec<HeaderBytes> = headers.iter().map(|header| bounded(header)).collect();
    Transaction::new(Signer::Funded(number), Call::submit { headers: bounded(&headers) })
}

fn cases() -> Vec<Case> {
    let others = [
        Case::with(
            ("MoneroRelay.start", "valid", Wasm),
            |_| checkpoint().0,
            |checkpoint, _| Transaction::by_root(Call::start { checkpoint: checkpoint.clone() }),
        ),
        Case::new(("MoneroRelay.schedule_era", "valid", Wasm), |number| {
            Transaction::by_root(Call::schedule_era {
                height: 10 * HEIGHT + number % 30,
                version: 16,
            })
        }),
        Case::with(
            ("MoneroRelay.confirm", "valid, the longest branch", Wasm),
            |_| checkpoint().1,
            |proof, number| {
                let call = Call::confirm { proof: proof.clone(), confirmations: 1 };
                Transaction::new(Signer::Funded(number), call)
            },
        ),
    ];
    batches().into_iter().chain(others).collect()
}

fn batches() -> [Case; 4] {
    let batch_len: u32 = <Runtime as Config>::MaxBatchHeaders::get();
    let in_turn = |batches: &Vec<Batch>, number: u32| submit(number, &batches[number as usize]);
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
    let stranger = |_| grow(&mut Builder::new(0, 0), 1, 0);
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
            |batch, number| submit(number, batch).refused(Error::<Runtime>::TimeTooEarly),
        ),
        Case::with(
            (SUBMIT, "refused after searching every page", Wasm),
            stranger,
            |batch, number| submit(number, batch).refused(Error::<Runtime>::UnknownParent),
        ),
    ]
}
