//! Trie proofs in JSON and gob.

use assay_formats::proof_file::{Form, ProofFile, Statement, gob, json};
use assay_sum_trie::*;
use assay_testing::{Client, vector_tests, vectors};

fn statement_of(claim: &Claim) -> Statement {
    match claim.clone() {
        Claim::Member { leaf } => {
            Statement::Member { path: leaf.path, value: leaf.value, weight: Some(leaf.weight) }
        }
        Claim::Absent { path } => Statement::Absent(path),
        Claim::Closest { path, .. } => Statement::Closest(path),
        Claim::AtWeight { position, .. } => Statement::AtWeight(position),
    }
}

/// Every kind of proof, in every encoding, from tries of both formats and several sizes.
fn files() -> Vec<(ProvenClaim, Vec<u8>)> {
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

fn verify(file: &[u8], root: Root, statement: Statement) -> assay_formats::Result<ProvenClaim> {
    ProofFile::parse(file.into(), root)?.verify(statement)
}

#[test]
fn what_is_written_is_read_back_and_verifies() {
    for (witness, file) in files() {
        assert_eq!(verify(&file, witness.root, statement_of(&witness.claim)).unwrap(), witness);
    }
}

#[test]
fn a_proof_shows_only_what_is_true_of_its_own_leaf() {
    for (ProvenClaim { root, claim, .. }, file) in files() {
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

#[test]
fn a_member_of_a_sum_trie_passes_only_with_its_weight_or_a_flag() {
    let client = Client::offline();
    client.write("rows.csv", "key,value,weight\nann,x,1\nbo,y,27\n");
    let root = client.json("trie build rows.csv").text("root").to_owned();
    let verify = format!("trie verify proof --root {root} --key bo --value y");
    let closest = format!("--closest {}", hex::encode(Path::of(b"bo").0));
    let closest_gob = format!("{closest} --format gob");
    for question in ["--key bo", "--key bo --compact", "--at-weight 9", &closest, &closest_gob] {
        let proof = client.run(&format!("trie prove --file rows.csv {question}"), &[]).output;
        client.write("proof", proof);
        for flags in ["", " --submit"] {
            let refusal = client.message(&format!("{verify}{flags}"), 2, "Usage");
            let named = ["weight 27", "--weight", "--any-weight"];
            assert!(named.iter().all(|words| refusal.contains(words)), "{refusal}");
        }
        client.failure(&format!("{verify} --weight 250"), 1, "ClaimMismatch");
        client.failure(&format!("{verify} --weight 27 --any-weight"), 2, "Usage");
        for flags in ["--weight 27", "--any-weight"] {
            assert_eq!(client.json(&format!("{verify} {flags}")).text("weight"), "27");
        }
    }

    // This kind of gob holds no weight, so there is none to accept.
    let gob = client.run("trie prove --file rows.csv --key bo --format gob", &[]).output;
    client.write("proof", gob);
    for flags in ["", " --any-weight"] {
        assert!(client.message(&format!("{verify}{flags}"), 2, "Usage").contains("--weight"));
    }
}

#[test]
fn keys_are_bytes_so_two_unicode_forms_are_two_keys() {
    let client = Client::offline();
    let [composed, decomposed] = ["Zo\u{eb}", "Zoe\u{308}"];
    client.write("rows.csv", format!("key,weight\n{composed},1\n"));
    for (key, is_member) in [(composed, true), (decomposed, false)] {
        let proof = client.json(&format!("trie prove --file rows.csv --key {key}"));
        assert_eq!(proof.flag("member"), is_member);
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
