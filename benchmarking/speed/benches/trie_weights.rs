//! What the sum trie costs on chain, by the committed weights. Nothing here is timed.

use assay_reference::median;
use assay_runtime::{
    CallLimits, Runtime, RuntimeCall, SumTrie,
    config::{BlockLength, BlockWeights},
};
use assay_speed::rows::{MILLION, leaf, million_leaves};
use assay_sum_trie::{Batch, Change, Leaf, MemoryTrie, Native, Tally};
use codec::Encode;
use fastrand::Rng;
use frame_support::{
    dispatch::{DispatchClass, GetDispatchInfo},
    traits::Get,
    weights::Weight,
};
use sp_runtime::traits::TransactionExtension;

fn steps_to_change(trie: &MemoryTrie, numbers: &[u64]) -> Tally {
    let changes = numbers.iter().map(|number| Change::Set(Leaf { weight: 0, ..leaf(*number) }));
    let mut steps = Tally::default();
    drop(
        trie.head()
            .apply::<Native>(trie, &mut steps, &Batch::new(changes.collect()).unwrap())
            .unwrap(),
    );
    steps
}

/// What a batch of `size` changes pays beside its own weight.
fn extensions_weight(size: usize) -> Weight {
    let changes = vec![Change::Set(leaf(0)); size].try_into().unwrap();
    let batch = pallet_sum_trie::Call::batch {
        id: 0,
        changes,
        expected_root: None,
        max_weight: Weight::MAX,
    };
    assay_runtime::extensions(0).weight(&batch.into())
}

/// How many of `numbers` fit one block, taken in order, in batches as large as the runtime allows.
fn updates_in_a_block(trie: &MemoryTrie, numbers: &[u64]) -> usize {
    let limit: Weight = <Runtime as pallet_sum_trie::Config>::MaxBatchWeight::get();
    let normal = BlockWeights::get().get(DispatchClass::Normal).clone();
    let mut left = normal.max_total.unwrap();
    let mut updates = 0;
    loop {
        let numbers = &numbers[updates..numbers.len().min(updates + 1000)];
        let weight_of = |size: usize| {
            SumTrie::batch_weight(size as u32, steps_to_change(trie, &numbers[..size]))
        };
        let with_overhead =
            |size| weight_of(size) + normal.base_extrinsic + extensions_weight(size);
        let fits =
            |size: &usize| weight_of(*size).all_lte(limit) && with_overhead(*size).all_lte(left);
        match (1..=numbers.len()).collect::<Vec<_>>().partition_point(fits) {
            0 => return updates,
            size => (left, updates) = (left - with_overhead(size), updates + size),
        }
    }
}

/// The weight and the length that a witnessed batch of `numbers` takes of a block, if it is within its limits.
fn witnessed_cost(trie: &MemoryTrie, numbers: &[u64]) -> Option<(Weight, u32)> {
    /// No signed transaction has more besides its call.
    const SIGNATURE_LEN: usize = 128;
    let changes: Vec<_> =
        numbers.iter().map(|number| Change::Set(Leaf { weight: 0, ..leaf(*number) })).collect();
    let batch = Batch::new(changes.clone()).unwrap();
    let witness = trie.head().multiproof::<Native>(trie, &batch).unwrap();
    let steps = witness.rehearse(&batch).unwrap().1 as u32;
    let call = RuntimeCall::SumTrie(pallet_sum_trie::Call::batch_witnessed {
        id: 0,
        root: witness.root,
        changes: changes.try_into().ok()?,
        witness: witness.nodes.try_into().ok()?,
        max_steps: steps,
    });
    let weight = call.get_dispatch_info().call_weight + assay_runtime::extensions(0).weight(&call);
    let len = CallLimits::length_of(&call, (call.encoded_size() + SIGNATURE_LEN) as u32).ok()?;
    (steps <= pallet_sum_trie::MAX_WITNESS_STEPS).then_some((weight, len))
}

/// As [`updates_in_a_block`] for a witnessed trie, with the weight that they take.
fn witnessed_updates_in_a_block(trie: &MemoryTrie, numbers: &[u64]) -> (usize, Weight) {
    let normal = BlockWeights::get().get(DispatchClass::Normal).clone();
    let mut weight_used = Weight::zero();
    let reserved = <<Runtime as pallet_call_limits::Config>::ReservedLength as Get<u32>>::get();
    let mut len_left = *BlockLength::get().max.get(DispatchClass::Normal) - reserved;
    let mut updates = 0;
    loop {
        let cost = |size: usize| {
            let (weight, len) = witnessed_cost(trie, &numbers[updates..][..size])?;
            let weight_after = weight_used + weight + normal.base_extrinsic;
            weight_after
                .all_lte(normal.max_total?)
                .then_some((weight_after, len_left.checked_sub(len)?))
        };
        let sizes: Vec<_> = (1..=numbers.len() - updates).collect();
        let size = sizes.partition_point(|size| cost(*size).is_some());
        if size == 0 {
            return (updates, weight_used);
        }
        (weight_used, len_left) = cost(size).unwrap();
        updates += size;
    }
}

fn main() {
    let mut rng = Rng::with_seed(1);
    let trie = million_leaves();
    let singles: Vec<_> =
        (0..10_001).map(|_| steps_to_change(&trie, &[rng.u64(..MILLION)])).collect();
    // The trie's record is read and written besides its pages.
    let [reads, writes] = [|it: &Tally| it.reads, |it: &Tally| it.writes]
        .map(|count| 1.0 + median(singles.iter().map(|it| count(it) as f64)));
    println!("One update on chain: a median of {reads} reads and {writes} writes.");

    let mut drawn = rng.choose_multiple(0..MILLION, 20_000);
    rng.shuffle(&mut drawn);
    // `trie import` sends leaves in the order of their paths, so that batches share fewer pages.
    let all_fit_sorted = |count: &usize| {
        let mut numbers = drawn[..*count].to_vec();
        numbers.sort_by_cached_key(|number| leaf(*number).path);
        updates_in_a_block(&trie, &numbers) == *count
    };
    let sorted =
        100 * (100..=drawn.len()).step_by(100).collect::<Vec<_>>().partition_point(all_fit_sorted);
    let unsorted = updates_in_a_block(&trie, &drawn);
    println!(
        "Updates of random leaves in one block, by weight: {sorted} sorted, {unsorted} unsorted."
    );
    let (witnessed, weight) = witnessed_updates_in_a_block(&trie, &drawn);
    let seconds = weight.ref_time() as f64 / 1e12;
    println!(
        "The same in a witnessed trie, by weight and length: {witnessed} unsorted, in {seconds:.2} s of weight."
    );
}
