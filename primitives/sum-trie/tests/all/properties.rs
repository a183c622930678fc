//! Seeded properties of the paged trie, against a plain map and a rebuild from scratch.

use crate::random::*;
use assay_sum_trie::*;
use fastrand::Rng;
use std::collections::BTreeMap;

fn pages_of(trie: &MemoryTrie) -> BTreeMap<PageId, Vec<u8>> {
    trie.pages().map(|(id, page)| (*id, page.to_vec())).collect()
}

fn set(path: Path, weight: u64) -> Change {
    Change::Set(Leaf { path, value: [0; 32], weight })
}

fn trie_of(changes: impl IntoIterator<Item = Change>) -> MemoryTrie {
    let mut trie = MemoryTrie::new(Format::Sum);
    trie.apply(&Batch::new(changes.into_iter().collect()).unwrap()).unwrap();
    trie
}

#[test]
fn pages_and_root_depend_on_the_contents_alone() {
    for_random_tries(|_, trie, model, paths| {
        let leaves: Vec<_> = model.values().copied().collect();
        assert_eq!(Ok(trie.root()), root_of::<Native>(trie.head().format(), &leaves));
        assert_eq!(trie.head().check::<Native>(&pages_of(trie)), Ok(()));
        for path in paths {
            assert_eq!(trie.get(path), Ok(model.get(path).copied()));
        }
    });
}

#[test]
fn a_trie_large_enough_for_threads_and_fetching_ahead_has_the_same_root_and_proofs() {
    let mut paths: Vec<_> = (0..20_000_u32).map(|key| Path::of(&key.to_le_bytes())).collect();
    paths.extend(clustered_paths(&mut Rng::with_seed(1), 100));
    let trie = trie_of(paths.iter().step_by(2).map(|path| set(*path, 3)));
    let mut leaves = trie.leaves().unwrap();
    leaves.sort_by_key(|leaf| leaf.path);
    assert_eq!(root_of::<Native>(Format::Sum, &leaves), Ok(trie.root()));

    let pages = pages_of(&trie);
    let one_by_one =
        paths.iter().map(|path| trie.head().prove::<Native>(&pages, Query::Key(*path)));
    assert!(trie.prove_each(&paths).eq(one_by_one));
}

#[test]
fn emptying_a_trie_leaves_nothing() {
    for_random_tries(|rng, trie, model, _| {
        let (mut trie, mut removals) =
            (trie.clone(), model.keys().copied().map(Change::Remove).collect::<Vec<_>>());
        rng.shuffle(&mut removals);
        for some in removals.chunks(rng.usize(1..9)) {
            let before = trie.head().footprint();
            trie.apply(&Batch::new(some.to_vec()).unwrap()).unwrap();
            assert!(trie.head().footprint().bytes <= before.bytes);
        }
        assert_eq!(trie, MemoryTrie::new(trie.head().format()));
    });
}

#[test]
fn dismantling_takes_bounded_steps_and_leaves_nothing() {
    for_random_tries(|rng, trie, _, _| {
        let mut trie = trie.clone();
        while let pages @ 1.. = trie.head().footprint().pages {
            let (limit, mut steps) = (rng.u32(..40), Tally::default());
            trie.commit(trie.head().dismantle(&trie, &mut steps, limit).unwrap());
            let worst = Tally::worst_dismantling(limit);
            assert!(
                steps.nodes <= worst.nodes
                    && steps.reads <= worst.reads
                    && steps.writes <= worst.writes
            );
            assert_eq!(trie.pages().count() as u64, pages.saturating_sub(limit.into()));
        }
        assert_eq!((trie.pages().count(), trie.head().footprint()), (0, Footprint::default()));
    });
}

/// The true answer, worked out without a trie.
fn answer(model: &Model, query: Query) -> Option<Claim> {
    let mut sum = 0;
    Some(match query {
        Query::Key(path) => model
            .get(&path)
            .map_or(Claim::Absent { path }, |leaf| Claim::Member { leaf: (*leaf).into() }),
        Query::Closest(path) => {
            let distance =
                |leaf: &&Leaf| std::array::from_fn::<u8, 32, _>(|at| leaf.path.0[at] ^ path.0[at]);
            Claim::Closest {
                path,
                leaf: model.values().min_by_key(distance).map(|leaf| (*leaf).into()),
            }
        }
        Query::AtWeight(position) => {
            let covers = |leaf: &&Leaf| {
                sum += leaf.weight;
                position < sum
            };
            Claim::AtWeight { position, leaf: (*model.values().find(covers)?).into() }
        }
    })
}

fn queries(rng: &mut Rng, trie: &MemoryTrie, paths: &[Path]) -> Vec<Query> {
    let mut queries = vec![
        Query::AtWeight(rng.u64(..=trie.root().digest().sum)),
        Query::AtWeight(trie.root().digest().sum),
    ];
    for path in rng.choose_multiple(paths, 3) {
        let near = path.flipped(rng.usize(..256));
        queries.extend([Query::Key(*path), Query::Key(near), Query::Closest(near)]);
    }
    queries
}

#[test]
fn every_answer_is_true_and_its_proof_verifies_in_both_forms() {
    for_random_tries(|rng, trie, model, paths| {
        for query in queries(rng, trie, paths) {
            let witness = trie.prove(query).ok();
            assert_eq!(
                witness.as_ref().map(|witness| &witness.claim),
                answer(model, query).as_ref()
            );
            if let Some(ProvenClaim { root, claim, proof }) = witness {
                assert_eq!(proof.verify::<Native>(&root, &claim), Ok(()));
                assert_eq!(proof.clone().compact(root.format()).expand(root.format()), Ok(proof));
            }
        }
    });
}

#[test]
fn no_honest_proof_shows_a_false_claim() {
    for_random_tries(|rng, trie, model, paths| {
        let queries = queries(rng, trie, paths);
        for ProvenClaim { root, claim, proof } in
            queries.iter().filter_map(|query| trie.prove(*query).ok())
        {
            let leaf = claim.leaf().or(proof.other_leaf.as_ref()).cloned();
            let as_member = Proof { other_leaf: None, ..proof.clone() };
            let as_neighbour = Proof { other_leaf: leaf.clone(), ..proof };
            for &query in &queries {
                let claim = match (query, leaf.clone()) {
                    (Query::Key(path), _) => Claim::Absent { path },
                    (Query::Closest(path), leaf) => Claim::Closest { path, leaf },
                    (Query::AtWeight(position), Some(leaf)) => Claim::AtWeight { position, leaf },
                    _ => continue,
                };
                let is_shown = [&as_member, &as_neighbour]
                    .iter()
                    .any(|proof| proof.verify::<Native>(&root, &claim).is_ok());
                assert!(!is_shown || Some(&claim) == answer(model, query).as_ref(), "{claim:?}");
            }
        }
    });
}

#[test]
fn a_compact_proof_has_one_encoding() {
    use codec::{DecodeAll, Encode};
    for_random_tries(|rng, trie, _, paths| {
        let ProvenClaim { root, claim, proof } = trie.prove(Query::Key(paths[0])).unwrap();
        let encoded = proof.compact(root.format()).encode();
        for bit in (0..40).chain((0..20).map(|_| rng.usize(..8 * encoded.len()))) {
            if let Ok(changed) =
                CompactProof::decode_all(&mut &assay_testing::flip_bit(&encoded, bit)[..])
            {
                assert!(
                    changed
                        .expand(root.format())
                        .and_then(|proof| proof.verify::<Native>(&root, &claim))
                        .is_err()
                );
            }
        }
    });
    let compact = |depth, mask: &[u8], nodes: &[u8]| CompactProof {
        depth,
        empty_mask: mask.into(),
        side_nodes: nodes.into(),
        other_leaf: None,
    };
    assert!(compact(1, &[0], &[1; 32]).expand(Format::Plain).is_ok());
    for malformed in [
        compact(1, &[0], &[0; 32]),
        compact(1, &[1], &[1; 32]),
        compact(1, &[0, 0], &[1; 32]),
        compact(1, &[0], &[1; 33]),
        compact(2, &[0], &[1; 63]),
        compact(257, &[0; 33], &[1; 32 * 257]),
    ] {
        assert_eq!(malformed.expand(Format::Plain), Err(ProofError::Malformed));
    }
}

#[test]
fn the_worst_single_change_is_reached_and_not_passed() {
    let comb = (0..256).map(|depth| Path::default().flipped(depth)).chain([Path::default()]);
    let trie = trie_of(comb.clone().map(|path| set(path, 1)));
    let steps_of = |change| {
        let mut steps = Tally::default();
        drop(trie.head().apply::<Native>(&trie, &mut steps, &Batch::single(change)).unwrap());
        steps
    };
    let worst = Tally::WORST_SINGLE_CHANGE;
    assert_eq!(steps_of(set(Path::default(), 2)), worst);
    for steps in comb
        .flat_map(|path| [set(path, 2), Change::Remove(path), set(path.flipped(255), 2)])
        .map(steps_of)
    {
        assert!(
            steps.nodes <= worst.nodes
                && steps.reads <= worst.reads
                && steps.writes <= worst.writes
        );
    }
}

#[test]
fn the_longest_page_is_reached() {
    let trie = trie_of((0..32).map(|top| set(Path([top << 3; 32]), 1)));
    assert_eq!(trie.head().footprint(), Footprint { pages: 1, bytes: MAX_PAGE_LEN as u64 });
}

#[test]
fn a_refused_batch_changes_nothing() {
    let [a, b, c] = [1, 2, 3].map(|byte| Path([byte; 32]));
    let mut trie = trie_of([set(a, u64::MAX), set(b, 0)]);
    let before = trie.clone();
    for (changes, error) in [
        (vec![set(c, 1)], Error::SumOverflow),
        (vec![set(a, 0), Change::Remove(c)], Error::LeafNotFound),
        (vec![set(a, 0), Change::Remove(a)], Error::DuplicatePath),
    ] {
        assert_eq!(Batch::new(changes).and_then(|batch| trie.apply(&batch)), Err(error));
        assert_eq!(trie, before);
    }
    // Only the sum at the end has to fit.
    assert_eq!(trie.apply(&Batch::new(vec![set(a, 0), set(b, u64::MAX)]).unwrap()), Ok(()));
    assert_eq!(
        MemoryTrie::new(Format::Plain).apply(&Batch::single(set(a, 1))),
        Err(Error::WeightInPlainTrie)
    );
}

#[test]
fn a_lost_or_damaged_page_is_an_error_and_never_a_panic() {
    for_random_tries(|rng, trie, model, paths| {
        let mut pages = pages_of(trie);
        let Some(&id) = rng.choice(pages.keys()) else { return };
        let page = pages.get_mut(&id).unwrap();
        let at = if rng.bool() { rng.usize(..16) } else { rng.usize(..page.len()) };
        page[at] ^= rng.u8(1..);
        assert!(trie.head().check::<Native>(&pages).is_err());
        for path in paths {
            let _ =
                trie.head().apply::<Native>(&pages, &mut Unmetered, &Batch::single(set(*path, 0)));
            let _ = trie.head().prove::<Native>(&pages, Query::Closest(*path));
        }

        pages.remove(&id);
        let removals = Batch::new(model.keys().copied().map(Change::Remove).collect()).unwrap();
        assert_eq!(
            trie.head().apply::<Native>(&pages, &mut Unmetered, &removals),
            Err(Error::DamagedPage)
        );
    });
}
