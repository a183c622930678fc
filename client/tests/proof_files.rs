//! Trie proofs in JSON and gob.

#![allow(deprecated, reason = "the released paths give each error's code too")]

use assay_client::proof_file::{Form, ProofFile, Statement, gob, json};
use assay_sum_trie::*;
use assay_testing::{vector_tests, vectors};

fn statement_of(claim: &Claim) -> Statement {
    match claim.clone() {
        Claim::Member { leaf } => {
            Statement::Member { path: leaf.path, value: leaf.value, weight: Some(leaf.weight) }
        }
        Claim::Absent { path } => Statement::Absent(path),
        Claim::Closest { path, .. } => Statement::Closest(path),
        Claim::AtWeight { position, .. } => Statement::AtWeight(position),
        _ => unreachable!(),
    }
}

/// Every kind of proof, in every encoding, from tries of both formats and several sizes.
fn files() -> Vec<(Witness, Vec<u8>)> {
    let mut files = Vec::new();
    for (format, size) in [Format::Sum, Format::Plain]
        .into_iter()
        .flat_map(|format| [0, 1, 9].map(|size| (format, size)))
    {
        let leaf = |number: u8| Leaf::hashed(&[number], b"value", u64::from(format == Format::Sum));
        let twin = Leaf { path: leaf(0).path.flipped(255), ..leaf(0) };
        let mut trie = MemoryTrie::new(format);
        let leaves = (0..size).map(leaf).chain((size > 1).then_some(twin));
        trie.apply(&Batch::new(leaves.map(Change::Set).collect()).unwrap()).unwrap();

        let paths = [0, 1, 20, 21].map(|number| leaf(number).path);
        let queries = paths
            .into_iter()
            .flat_map(|path| [Query::Key(path), Query::Closest(path)])
            .chain([Query::AtWeight(0)]);
        for witness in queries.filter_map(|query| trie.prove(query).ok()) {
            for form in [Form::Full, Form::Compact] {
                let gob = gob::write(&witness, form);
                let json = serde_json::to_vec(&json::write(&witness, form)).unwrap();
                files.extend(
                    [json, hex::encode(&gob).into(), gob].map(|file| (witness.clone(), file)),
                );
            }
        }
    }
    files
}

fn verify(file: &[u8], root: Root, statement: Statement) -> assay_client::Result<Witness> {
    ProofFile::parse(file.into(), root)?.verify(statement)
}

#[test]
fn what_is_written_is_read_back_and_verifies() {
    for (witness, file) in files() {
        assert_eq!(verify(&file, witness.root, statement_of(&witness.claim)), Ok(witness));
    }
}

#[test]
fn a_proof_shows_only_what_is_true_of_its_own_leaf() {
    for (Witness { root, claim, .. }, file) in files() {
        let Some(Leaf { path, value, weight }) = claim.leaf().cloned() else { continue };
        for statement in [
            Statement::Member {
                path: path.flipped(200),
                value: value.clone(),
                weight: Some(weight),
            },
            Statement::Member { path, value: vec![0; 32], weight: Some(weight) },
            Statement::Member { path, value, weight: Some(weight + 1) },
            Statement::Absent(path),
            Statement::AtWeight(root.digest().sum),
        ] {
            assert!(verify(&file, root, statement).is_err());
        }
    }
}

#[test]
fn a_damaged_file_is_an_error_or_the_same_proof() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (witness, file) in files() {
        for _ in 0..40 {
            let (mut damaged, at) = (file.clone(), rng.usize(..file.len()));
            match rng.u8(..3) {
                0 => damaged.truncate(at),
                1 => damaged.insert(at, rng.u8(..)),
                _ => damaged[at] ^= 1 << rng.u8(..8),
            }
            if let Ok(read) = verify(&damaged, witness.root, statement_of(&witness.claim)) {
                assert_eq!(read, witness);
            }
        }
    }
}

vector_tests!(
    fn the_go_librarys_gobs_verify_and_ours_differ_only_in_sibling_data() {
        for case in vectors("trie-cases") {
            let root = Root::from_bytes(&case.bytes("root")).unwrap();
            for record in [case.list("proofs"), case.list("closest")].concat() {
                let statement = if !record.has("key") {
                    Statement::Closest(Path(record.array("path")))
                } else if record.flag("member") {
                    let value = record.bytes("value");
                    let value = if case.text("value_hasher") == "none" {
                        value
                    } else {
                        Native::hash(&value).into()
                    };
                    Statement::Member {
                        path: Path::of(&record.bytes("key")),
                        value,
                        weight: Some(record.number("weight")),
                    }
                } else {
                    Statement::Absent(Path::of(&record.bytes("key")))
                };
                for (field, form) in [("gob", Form::Full), ("compact_gob", Form::Compact)] {
                    let theirs = record.bytes(field);
                    let result = verify(&theirs, root, statement.clone());
                    assert_eq!(
                        result.is_err(),
                        case.flag("overflow"),
                        "{result:?} in {}",
                        case.text("name")
                    );
                    let Ok(ours) = result.map(|witness| gob::write(&witness, form)) else {
                        continue;
                    };
                    if record.has("sibling_data") {
                        // The fields before it stand in both, after the last message's own length.
                        let fields =
                            ours[ours.len().saturating_sub(34)..].strip_suffix(&[0]).unwrap();
                        let fields = &fields[..fields.len() - 1];
                        assert!(
                            ours.len() < theirs.len()
                                && theirs.windows(fields.len()).any(|window| window == fields)
                        );
                    } else {
                        assert_eq!(ours, theirs, "{}", case.text("name"));
                    }
                }
            }
        }
    }
);
