//! Roots against those of the Go library, which `benchmarking/speed/go` has recorded.

use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie};
use assay_testing::Record;

fn leaf(number: u64, format: Format) -> Leaf {
    let weight = if format == Format::Sum { number % 1_000 + 1 } else { 0 };
    Leaf::hashed(format!("key-{number}").as_bytes(), format!("value-{number}").as_bytes(), weight)
}

#[test]
fn roots_after_insertions_and_removals_are_the_go_librarys() {
    let records: Vec<_> = include_str!("../roots.jsonl").lines().map(Record::parse).collect();
    assert_eq!(records.len(), 12);
    for record in records {
        for (format, field) in [(Format::Sum, "sum"), (Format::Plain, "plain")] {
            let leaves = (0..record.number("rows")).map(|number| leaf(number, format));
            let mut trie = MemoryTrie::new(format);
            trie.apply(&Batch::new(leaves.clone().map(Change::Set).collect()).unwrap()).unwrap();
            if record.flag("thinned") {
                let removals = leaves.step_by(3).map(|leaf| Change::Remove(leaf.path));
                trie.apply(&Batch::new(removals.collect()).unwrap()).unwrap();
            }
            assert_eq!(trie.root().to_bytes(), record.bytes(field), "{field} of {record:?}");
        }
    }
}
