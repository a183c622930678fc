//! Roots and proofs that `pokt-network/smt` produced.

use assay_sum_trie::*;
use assay_testing::{Record, vector_tests, vectors};
use std::collections::BTreeMap;

fn format_of(record: &Record) -> Format {
    if record.text("kind") == "sum" { Format::Sum } else { Format::Plain }
}

fn root_in(record: &Record) -> Root {
    Root::from_bytes(&record.bytes("root")).unwrap()
}

/// The leaf that an operation or a proof speaks of, under the scenario's value hasher.
fn leaf_in(case: &Record, record: &Record) -> Leaf<Vec<u8>> {
    let (key, value, weight) =
        (record.bytes("key"), record.bytes("value"), record.number("weight"));
    let hashed = Leaf::hashed(&key, &value, weight);
    if case.text("value_hasher") == "none" {
        Leaf { path: hashed.path, value, weight }
    } else {
        hashed.into()
    }
}

/// Each claim of a scenario, with its query and the record of its proof.
fn claims_in(case: &Record) -> Vec<(Query, Claim, Record)> {
    let keyed = case.list("proofs").into_iter().map(|proof| {
        let path = Path::of(&proof.bytes("key"));
        let claim = if proof.flag("member") {
            Claim::Member { leaf: leaf_in(case, &proof) }
        } else {
            Claim::Absent { path }
        };
        (Query::Key(path), claim, proof)
    });
    let closest = case.list("closest").into_iter().map(|proof| {
        let path = Path(proof.array("path"));
        let leaf = proof.has("closest_value_hash").then(|| {
            let preimage =
                [vec![0], proof.bytes("closest_path"), proof.bytes("closest_value_hash")].concat();
            format_of(case).leaf_from_preimage(&preimage).unwrap()
        });
        (Query::Closest(path), Claim::Closest { path, leaf }, proof)
    });
    keyed.chain(closest).collect()
}

fn proof_in(format: Format, record: &Record) -> Proof {
    let sides = record.byte_strings("side_nodes");
    let other_leaf =
        record.has("non_membership_leaf_data").then(|| record.bytes("non_membership_leaf_data"));
    Proof {
        side_nodes: sides.iter().map(|side| Digest::from_bytes(format, side).unwrap()).collect(),
        other_leaf: other_leaf.map(|preimage| format.leaf_from_preimage(&preimage).unwrap()),
    }
}

vector_tests!(
    fn a_rebuild_gives_every_root_under_either_value_hasher() {
        for case in vectors("trie-cases") {
            let (mut leaves, mut has_overflowed) = (BTreeMap::new(), false);
            for op in case.list("ops") {
                let path = Path::of(&op.bytes("key"));
                match op.text("op") {
                    "update" => drop(leaves.insert(path, leaf_in(&case, &op))),
                    _ => assert_eq!(leaves.remove(&path).is_some(), op.flag("found")),
                }
                match root_of::<Native>(
                    format_of(&case),
                    &leaves.values().cloned().collect::<Vec<_>>(),
                ) {
                    Err(Error::SumOverflow) => has_overflowed = true,
                    root => assert_eq!(root, Ok(root_in(&op)), "{}", case.text("name")),
                }
            }
            assert_eq!(has_overflowed, case.flag("overflow"));
        }
    }

    fn the_paged_trie_gives_every_root_and_proof() {
        for case in
            vectors("trie-cases").iter().filter(|case| case.text("value_hasher") == "sha256")
        {
            let mut trie = MemoryTrie::new(format_of(case));
            for op in case.list("ops") {
                let change = match op.text("op") {
                    "update" => Change::Set(Leaf::hashed(
                        &op.bytes("key"),
                        &op.bytes("value"),
                        op.number("weight"),
                    )),
                    _ => Change::Remove(Path::of(&op.bytes("key"))),
                };
                match trie.apply(&Batch::single(change)) {
                    Err(Error::SumOverflow) => assert!(case.flag("overflow")),
                    result => {
                        assert_eq!(result.is_ok(), !op.has("found") || op.flag("found"));
                        assert_eq!(trie.root(), root_in(&op), "{}", case.text("name"));
                    }
                }
            }
            assert_eq!(trie.root() != root_in(case), case.flag("overflow"));
            for (query, claim, record) in
                claims_in(case).into_iter().filter(|_| !case.flag("overflow"))
            {
                let proof = proof_in(format_of(case), &record);
                assert_eq!(
                    trie.prove(query),
                    Ok(ProvenClaim { root: root_in(case), claim, proof })
                );
            }
        }
    }

    fn every_proof_verifies_and_compacts_as_recorded() {
        for case in vectors("trie-cases") {
            for (_, claim, record) in claims_in(&case) {
                let proof = proof_in(format_of(&case), &record);
                let expected =
                    if case.flag("overflow") { Err(ProofError::SumOverflow) } else { Ok(()) };
                assert_eq!(
                    proof.verify::<Native>(&root_in(&case), &claim),
                    expected,
                    "{}",
                    case.text("name")
                );

                let (ours, theirs) = (proof.compact(format_of(&case)), record.get("compact"));
                assert_eq!(ours.side_nodes, theirs.byte_strings("side_nodes").concat());
                assert_eq!(
                    ours.empty_mask,
                    if theirs.has("bit_mask") { theirs.bytes("bit_mask") } else { vec![] }
                );
                assert_eq!(ours.depth, theirs.number::<u16>("num_side_nodes"));
            }
        }
    }

    fn large_fills_have_their_recorded_roots() {
        for fill in vectors("trie-fill") {
            let format = format_of(&fill);
            let leaf = |i: u64| {
                let weight = if format == Format::Sum { i % 1000 + 1 } else { 0 };
                Leaf::hashed(format!("key-{i}").as_bytes(), format!("value-{i}").as_bytes(), weight)
            };
            let mut leaves: Vec<_> = (0..fill.number("n")).map(leaf).collect();
            let mut trie = MemoryTrie::new(format);
            for some in leaves.chunks(250_000) {
                trie.apply(&Batch::new(some.iter().copied().map(Change::Set).collect()).unwrap())
                    .unwrap();
            }
            leaves.sort_unstable_by_key(|leaf| leaf.path);
            assert_eq!(
                (trie.root(), root_of::<Native>(format, &leaves)),
                (root_in(&fill), Ok(root_in(&fill)))
            );
        }
    }
);
