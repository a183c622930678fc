//! The rows that the trie's benchmarks, and the Go program, fill tries with.

use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie};

/// The leaves in the trie that single operations are measured on.
pub const MILLION: u64 = 1_000_000;

/// A row's key, value and weight.
pub fn row(number: u64) -> (String, String, u64) {
    (format!("key-{number}"), format!("value-{number}"), number % 1000 + 1)
}

/// A row's leaf.
pub fn leaf(number: u64) -> Leaf {
    let (key, value, weight) = row(number);
    Leaf::hashed(key.as_bytes(), value.as_bytes(), weight)
}

/// The sum trie of the first million rows.
pub fn million_leaves() -> MemoryTrie {
    let batch = Batch::new((0..MILLION).map(leaf).map(Change::Set).collect());
    let mut trie = MemoryTrie::new(Format::Sum);
    batch.and_then(|batch| trie.apply(&batch)).expect("the keys differ, and their sum is small");
    trie
}
