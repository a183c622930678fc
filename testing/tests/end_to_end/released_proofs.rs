//! Every kind of proof file that the release wrote still verifies, and is still what today's client writes.

use assay_testing::{Client, released};
use std::fs;

const ROWS: &str = "key,value,weight\nalice,savings,250\nbob,checking,750\ncarol,savings,1\n";
const PATH: &str = "8000000000000000000000000000000000000000000000000000000000000000";

/// A file, the command that writes it, and any that checks it.
struct Kind {
    file: String,
    write: String,
    check: Option<String>,
}

fn kinds(client: &Client) -> Vec<Kind> {
    client.write("rows.csv", ROWS);
    let mut kinds = Vec::new();
    for (trie, flag, weight) in [("sum", "", " --weight 250"), ("plain", " --plain", "")] {
        let root = client.json(&format!("trie build rows.csv{flag}"));
        let prove = format!("trie prove --file rows.csv{flag}");
        let mut claims = vec![
            ("member", "--key alice".to_owned(), format!(" --value savings{weight}")),
            ("absent", "--key dave".into(), " --absent".into()),
            ("closest", format!("--closest {PATH}"), String::new()),
        ];
        claims.extend(
            (trie == "sum").then(|| ("at-weight", "--at-weight 300".into(), String::new())),
        );
        for (claim, query, stated) in claims {
            for (form, flags) in [
                ("json", ""),
                ("compact.json", " --compact"),
                ("gob", " --format gob"),
                ("compact.gob", " --format gob --compact"),
            ] {
                let file = format!("{trie}-{claim}.{form}");
                let check =
                    format!("trie verify {file} --root {} {query}{stated}", root.text("root"));
                kinds.push(Kind {
                    file,
                    write: format!("{prove} {query}{flags}"),
                    check: Some(check),
                });
            }
        }
        kinds.push(Kind {
            file: format!("{trie}-all.jsonl"),
            write: format!("{prove} --all"),
            check: None,
        });
    }
    kinds.push(Kind {
        file: "hash-chain.json".into(),
        write: format!("hash-chain run --start {PATH} --iterations 1000 --every 300"),
        check: Some("verify hash-chain hash-chain.json".into()),
    });
    kinds
}

#[test]
fn released_proof_files_verify_and_are_written_the_same() {
    let client = Client::offline();
    for Kind { file, write, check } in kinds(&client) {
        let contents = fs::read(released("adf9aef/proofs").join(&file)).unwrap();
        assert!(client.run(&write, &[]).output == contents, "{file}");
        client.write(&file, contents);
        if let Some(check) = check {
            client.json(&check);
        }
    }
}

#[test]
#[ignore = "writes the fixtures, with the release's programs in ASSAY_PROGRAMS"]
fn record_the_proofs() {
    let client = Client::offline();
    fs::create_dir_all(released("adf9aef/proofs")).unwrap();
    for Kind { file, write, .. } in kinds(&client) {
        let run = client.run(&write, &[]);
        assert_eq!(run.code, 0, "{write}: {}", run.errors);
        fs::write(released("adf9aef/proofs").join(file), run.output).unwrap();
    }
}
