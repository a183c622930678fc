//! Witnesses. Only the one that the pages give may verify, and it must lead to their root.

#![no_main]

use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Multiproof, Native, Path};

/// Paths that share few bits or nearly all.
fn leaf(format: Format, number: u8) -> Leaf {
    let mut path = Path::default();
    path.0[0] = number & 0xf0;
    path.0[31] = number & 0x03;
    let weight = if format == Format::Sum { u64::from(number & 0x0c) << 58 } else { 0 };
    Leaf { path, value: [number; 32], weight }
}

fn batch(numbers: &[u8], change: impl Fn(u8) -> Change) -> Batch {
    let mut changes: Vec<_> = numbers.iter().copied().map(change).collect();
    changes.sort_by_key(|change| *change.path());
    changes.dedup_by_key(|change| *change.path());
    Batch::new(changes).unwrap()
}

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<u8>, Vec<u8>, u16, u8, Vec<u8>)| {
    let (is_plain, present, changed, start, cut, inserted) = input;
    let format = if is_plain { Format::Plain } else { Format::Sum };
    let mut trie = MemoryTrie::new(format);
    let _ = trie.apply(&batch(&present, |number| Change::Set(leaf(format, number))));
    let changes = batch(&changed, |number| match leaf(format, number) {
        leaf if number & 0x08 == 0 => Change::Remove(leaf.path),
        leaf => Change::Set(leaf),
    });
    let honest = trie.head().multiproof::<Native>(&trie, &changes).unwrap();
    let expected = trie.apply(&changes).map(|()| trie.root()).ok();
    assert_eq!(honest.rehearse(&changes).ok().map(|(root, _)| root), expected);

    let mut nodes = honest.nodes.clone();
    let start = usize::from(start).min(nodes.len());
    let end = (start + usize::from(cut)).min(nodes.len());
    nodes.splice(start..end, inserted);
    let forged = Multiproof { root: honest.root, nodes };
    let verdict = forged.verify::<Native>(&honest.root, &changes, &mut assay_sum_trie::Unmetered);
    assert_eq!(verdict.is_ok(), forged == honest);
});
