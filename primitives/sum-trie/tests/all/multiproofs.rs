//! Witnessed updates, against a rebuild from scratch.

use crate::random::*;
use assay_sum_trie::{MultiproofError::*, *};
use assay_testing::flip_bit;

fn multiproof(trie: &MemoryTrie, batch: &Batch) -> Multiproof {
    trie.head().multiproof::<Native>(trie, batch).unwrap()
}

fn update(root: Root, batch: &Batch, multiproof: &Multiproof) -> Result<Root, MultiproofError> {
    multiproof.verify::<Native>(&root, batch, &mut Unmetered)?.apply::<Native>(&mut Unmetered)
}

fn leaf(first_byte: u8) -> Leaf {
    Leaf { path: Path([first_byte; 32]), value: [7; 32], weight: 0 }
}

fn trie_of(format: Format, leaves: &[Leaf]) -> MemoryTrie {
    let mut trie = MemoryTrie::new(format);
    trie.apply(&Batch::new(leaves.iter().copied().map(Change::Set).collect()).unwrap()).unwrap();
    trie
}

#[test]
fn a_witnessed_update_gives_the_root_of_a_rebuild() {
    for_random_tries(|rng, trie, model, paths| {
        let format = trie.head().format();
        for _ in 0..5 {
            let mut model = model.clone();
            let batch = random_batch(rng, format, &mut paths.to_vec(), &mut model);
            let rebuilt = root_of::<Native>(format, &Vec::from_iter(model.into_values())).unwrap();
            assert_eq!(update(trie.root(), &batch, &multiproof(trie, &batch)), Ok(rebuilt));
        }
    });
}

#[test]
fn removing_any_part_of_a_trie_collapses_it_as_a_rebuild_does() {
    for_random_tries(|rng, trie, model, _| {
        for one_in in [2, 8, u8::MAX] {
            let (kept, removed): (Vec<Leaf>, Vec<Leaf>) =
                model.values().partition(|_| rng.u8(..one_in) == 0);
            let batch = Batch::new(removed.iter().map(|it| Change::Remove(it.path)).collect());
            let batch = batch.unwrap();
            let rebuilt = root_of::<Native>(trie.head().format(), &kept).unwrap();
            assert_eq!(update(trie.root(), &batch, &multiproof(trie, &batch)), Ok(rebuilt));
        }
    });
}

#[test]
fn every_changed_bit_and_every_other_length_is_refused() {
    let mut witnesses = 0;
    for_random_tries(|rng, trie, model, paths| {
        let batch =
            random_batch(rng, trie.head().format(), &mut paths.to_vec(), &mut model.clone());
        let Multiproof { root, nodes } = multiproof(trie, &batch);
        if nodes.len() > 700 {
            return;
        }
        witnesses += 1;
        let verify = |nodes: Vec<u8>| {
            Multiproof { root, nodes }.verify::<Native>(&root, &batch, &mut Unmetered).map(drop)
        };
        for bit in 0..8 * nodes.len() {
            assert!(verify(flip_bit(&nodes, bit)).is_err(), "bit {bit}");
        }
        for len in 0..nodes.len() {
            assert_eq!(verify(nodes[..len].to_vec()), Err(Short));
        }
        assert_eq!(verify([&nodes[..], &[0]].concat()), Err(Padded));
        for bit in 0..8 * root.format().digest_len() {
            let other = Root::from_bytes(&flip_bit(&root.to_bytes(), bit)).unwrap();
            let stale = Multiproof { root: other, nodes: nodes.clone() };
            assert_eq!(update(root, &batch, &stale), Err(Stale));
        }
    });
    assert!(witnesses > 100);
}

#[test]
fn a_sibling_has_its_preimage_if_and_only_if_it_is_left_alone() {
    let trie = trie_of(Format::Plain, &[leaf(0), leaf(0xff)]);
    let removal = Batch::single(Change::Remove(leaf(0).path));
    let replacement = Batch::single(Change::Set(leaf(0)));
    let [with_preimage, with_digest] = [&removal, &replacement].map(|it| multiproof(&trie, it));
    assert_eq!(update(trie.root(), &removal, &with_digest), Err(Malformed));
    assert_eq!(update(trie.root(), &replacement, &with_preimage), Err(Malformed));
}

#[test]
fn other_spellings_of_the_same_nodes_are_refused() {
    let trie = trie_of(Format::Sum, &[leaf(0), leaf(0x40)]);
    let batch = Batch::single(Change::Set(leaf(0)));
    let Multiproof { root, nodes } = multiproof(&trie, &batch);
    let sibling = Format::Sum.leaf_digest::<Native>(&leaf(0x40)).hash;
    let spell = |changed: &[u8], weight: &[u8], empty: &[u8]| {
        [&[3, 3], changed, &[7; 32], weight, &[4], &sibling, &[0, 4], empty].concat()
    };
    assert_eq!(nodes, spell(&[2], &[0], &[0]));

    let with_path = spell(&[&[1], &leaf(0).path.0[..]].concat(), &[0], &[0]);
    let long_zero = spell(&[2], &[1, 0], &[0]);
    let empty_as_digest = spell(&[2], &[0], &[&[4][..], &[0; 34]].concat());
    let too_deep = vec![3; MAX_DEPTH + 1];
    for nodes in [with_path, long_zero, empty_as_digest, too_deep] {
        assert_eq!(update(root, &batch, &Multiproof { root, nodes }), Err(Malformed));
    }
}

#[test]
fn a_batch_is_refused_as_pages_would_refuse_it() {
    let heavy = |first_byte| Leaf { weight: u64::MAX, ..leaf(first_byte) };
    let sum = trie_of(Format::Sum, &[heavy(0), leaf(0xff)]);
    let plain = trie_of(Format::Plain, &[leaf(0)]);
    for (trie, change, error) in [
        (&sum, Change::Remove(leaf(1).path), Error::LeafNotFound),
        (&sum, Change::Set(heavy(0x80)), Error::SumOverflow),
        (&plain, Change::Set(heavy(1)), Error::WeightInPlainTrie),
    ] {
        let batch = Batch::single(change);
        assert_eq!(trie.clone().apply(&batch), Err(error));
        assert_eq!(update(trie.root(), &batch, &multiproof(trie, &batch)), Err(Trie(error)));
    }
}

#[test]
fn the_leaves_come_from_left_to_right() {
    for_random_tries(|_, trie, model, _| {
        let mut leaves = Vec::new();
        trie.head().for_each_leaf(trie, |leaf| leaves.push(leaf)).unwrap();
        assert!(leaves.iter().eq(model.values()));
    });
}

#[test]
fn only_a_trie_without_its_pages_is_witnessed() {
    for_random_tries(|_, trie, _, _| {
        let witnessed = assay_sum_trie::Trie::witnessed(trie.root());
        assert!(witnessed.is_witnessed() && !trie.head().is_witnessed());
        assert_eq!(witnessed.root::<Native>(), trie.root());
    });
}
