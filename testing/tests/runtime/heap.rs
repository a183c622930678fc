//! Any block that one node can make, another can import.

use crate::{
    calls::{after_failure, batch, remark, weightless},
    wasm::Chain,
};
use assay_runtime::RuntimeCall;
use fastrand::Rng;
use frame_support::{BoundedVec, traits::Get, weights::Weight};
use pallet_sum_trie::{Change, Format, Leaf, Path};
use sp_keyring::Sr25519Keyring::Bob;

/// The bytes of a decoded call in Wasm.
const CALL_SIZE: usize = 240;
/// Just under what the SDK decodes, and under what a block has for normal calls.
const SDK_LIMIT: usize = (16 << 20) - (64 << 10);
const BLOCK_LIMIT: usize = (15 << 18) - (16 << 10);
/// Half of an importer's heap, so that a change shows here long before a block fails.
const MOST_HEAP: u32 = 128 << 20;

/// Batches of `width` empty remarks, as many as decode to `size` bytes.
fn batches(width: usize, size: usize) -> Vec<RuntimeCall> {
    vec![batch(vec![remark(0); width]); size / ((width + 1) * CALL_SIZE + 8)]
}

#[test]
fn batches_of_one_allocation_size_each_split_no_chain() {
    let widths = [5, 9, 18, 35, 69, 137, 274, 547];
    let hidden_by_failure = |call| after_failure(vec![call]);
    for hide in [weightless as fn(_) -> _, hidden_by_failure] {
        let chain = &mut Chain::today();
        let calls = widths.map(|width| hide(batch(batches(width, SDK_LIMIT))));
        assert!(chain.try_block(Bob, calls).is_ok());
    }
}

/// A number up to `most`, as likely to be in one power of two as in another, and mostly just past it.
fn awkward(rng: &mut Rng, most: usize) -> usize {
    let power = 1 << rng.u32(0..=most.max(1).ilog2());
    (power + if rng.bool() { 1 } else { rng.usize(..power) }).min(most.max(1))
}

/// A call that decodes to about `size` bytes, mostly in allocations of one size.
fn random_call(rng: &mut Rng, size: usize) -> RuntimeCall {
    let call = match rng.u8(..5) {
        0 | 1 => {
            let bytes = awkward(rng, size / 4);
            batch(batches(bytes.div_ceil(CALL_SIZE), size))
        }
        2 => {
            let len = awkward(rng, size.min(BLOCK_LIMIT) / 2);
            batch(vec![remark(len); size.min(BLOCK_LIMIT) / (len + CALL_SIZE + 8)])
        }
        3 => {
            let len = awkward(rng, size.min(BLOCK_LIMIT) / 2);
            let keys = vec![vec![0; len]; size.min(BLOCK_LIMIT) / (len + 20)];
            frame_system::Call::kill_storage { keys }.into()
        }
        _ => {
            let boxes = (0..rng.u8(1..8)).fold(remark(0), |call, _| weightless(call));
            batch(vec![boxes; size / (9 * CALL_SIZE)])
        }
    };
    let call = (0..rng.u8(..6)).fold(call, |call, _| batch(vec![call]));
    // The remark keeps the class normal, and the stated weight leaves the block's time free.
    let call = weightless(batch(vec![remark(0), call]));
    if rng.bool() { call } else { after_failure(vec![call]) }
}

fn full<T: Clone, Limit: Get<u32>>(item: T) -> BoundedVec<T, Limit> {
    BoundedVec::truncate_from(vec![item; Limit::get() as usize])
}

/// One of Assay's calls with its largest arguments. The trie's batch is also applied.
fn largest_own_call(rng: &mut Rng) -> RuntimeCall {
    match rng.u8(..3) {
        0 => {
            let segments = full(pallet_hash_chain::Segment { iterations: 1, checkpoint: [0; 32] });
            pallet_hash_chain::Call::verify { start: [0; 32], segments }.into()
        }
        1 => {
            let shares = full(pallet_jobs::Share { nonce: 0, solution: full(0) });
            let params = pallet_equihash::Params::N200K9;
            pallet_jobs::Call::submit_equihash { id: 0, params, shares }.into()
        }
        _ => {
            let prefix = Path::of(&rng.u64(..).to_le_bytes());
            let neighbour = |index: u16| {
                let mut path = prefix;
                path.0[4..6].copy_from_slice(&(index << 3).to_be_bytes());
                Change::Set(Leaf { path, value: [1; 32], weight: 1 })
            };
            let changes = BoundedVec::truncate_from((0..4096).map(neighbour).collect());
            let max_weight = Weight::MAX;
            pallet_sum_trie::Call::batch { id: 0, changes, expected_root: None, max_weight }.into()
        }
    }
}

/// More than a block takes: some calls at the SDK's limit, and then ever smaller ones to fill it.
fn random_block(seed: u64) -> Vec<RuntimeCall> {
    let rng = &mut Rng::with_seed(seed);
    let mut calls: Vec<_> = (0..rng.u8(..3)).map(|_| largest_own_call(rng)).collect();
    let largest = BLOCK_LIMIT >> rng.u8(..4);
    let past_the_limit = if seed.is_multiple_of(4) { 24 } else { 0 };
    let sizes = (0..24).map(|place| largest >> (place / 4));
    for size in [SDK_LIMIT].repeat(past_the_limit).into_iter().chain(sizes) {
        calls.push(random_call(rng, size));
    }
    calls
}

#[test]
fn random_blocks_at_the_limits_are_imported_within_the_bound() {
    let imports_all = |chain: &mut Chain| {
        chain.block(Bob, [pallet_sum_trie::Call::create { format: Format::Sum }.into()]);
        (0..12).all(|seed| match chain.try_block(Bob, random_block(seed)) {
            Ok(block) => {
                let (included, mib) = (block.included, block.heap_bytes >> 20);
                println!("seed {seed}: {included} transactions, in {mib} MiB");
                assert!(included > 0 && block.heap_bytes <= MOST_HEAP || chain.spec_version == 1);
                true
            }
            Err(error) => {
                println!("seed {seed}: {error}");
                false
            }
        })
    };
    assert!(imports_all(&mut Chain::today()));
}

/// An operational call has all of a block's length, and just past a power of two each copy takes double.
#[test]
fn the_longest_single_calls_are_imported_within_the_bound() {
    let mut chain = Chain::today();
    for len in [(2 << 20) + 1, (4 << 20) - 120, (4 << 20) + 1, (5 << 20) - (8 << 10)] {
        let block = chain.block(Bob, [frame_system::Call::set_code { code: vec![0; len] }.into()]);
        println!("{len} bytes, in {} MiB", block.heap_bytes >> 20);
        assert!(block.heap_bytes <= MOST_HEAP);
    }
}
