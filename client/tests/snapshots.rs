//! Snapshots without a chain. `client/snapshot/page/tests` takes them on chain and into a browser.

use assay_testing::{Client, Record, send_signal};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt, thread, time::Duration};

const EXPORT: &str =
    "key,value,weight\nalice,gold,2.5\nbob,gold,2.5\ncarol,,0\ndave,iron,0.000001\n";

fn build(client: &Client, out: &str, flags: &str) -> Record {
    client.json(format!("snapshot build export.csv --out {out} --salt-file salt {flags}").trim())
}

fn read(client: &Client, file: &str) -> String {
    fs::read_to_string(client.folder().join(file)).unwrap()
}

fn receipts(client: &Client, out: &str) -> Vec<Record> {
    read(client, &format!("{out}/receipts.jsonl")).lines().map(Record::parse).collect()
}

fn built(flags: &str) -> (Client, String, Vec<Record>) {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    let root = build(&client, "out", flags).text("root").into();
    let receipts = receipts(&client, "out");
    (client, root, receipts)
}

fn many_rows(count: u64) -> String {
    (0..count).fold("key,weight\n".into(), |text, row| {
        text + &format!("user-{row},{}\n", 1_000_000 + row)
    })
}

#[test]
fn the_bytes_of_version_1_stay_as_they_are() {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    client.write("salt", "a secret that only this test uses");
    let root = build(&client, "out", "--decimals 6 --label May --asset XAU --split 3");
    assert_eq!(
        root.text("root"),
        "dfeec296f48927f8c3ac8aca019da3b03ebf2577e5503e8cd3b3751efe1203e700000000004c4b41000000000000000c"
    );
}

#[test]
fn each_row_gets_a_receipt_for_its_exact_amount_in_the_files_order() {
    for (flags, amounts, weights) in [
        ("--decimals 6", ["2.5", "2.5", "0", "0.000001"], [2_500_000, 2_500_000, 0, 1]),
        ("--round up --split 16", ["2.5", "2.5", "0", "0.000001"], [3, 3, 0, 1]),
        ("--decimals -1 --round up --split 1", ["2.5", "2.5", "0", "0.000001"], [1, 1, 0, 1]),
        ("--round down", ["2", "2", "0", "0"], [2, 2, 0, 0]),
    ] {
        let (client, root, receipts) = built(flags);
        for (row, key) in ["alice", "bob", "carol", "dave"].into_iter().enumerate() {
            client.write("receipt.json", receipts[row].0.to_string());
            let checked =
                client.json(&format!("snapshot check receipt.json --root {root} --key {key}"));
            assert_eq!(checked.text("amount"), amounts[row], "{flags}");
            assert_eq!(checked.number::<u64>("weight"), weights[row]);
            assert_eq!(checked.number::<u64>("sum"), weights.iter().sum::<u64>());
        }
    }
}

#[test]
fn a_build_repeats_however_the_file_was_saved_and_any_other_shares_no_salt() {
    let (client, root, first) = built("--decimals 6");
    let secret = read(&client, "salt");
    let mode =
        |file| fs::metadata(client.folder().join(file)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("salt"), mode("out/receipts.jsonl")), (0o600, 0o600));

    client.write("salt", format!("\u{feff}{}\r\n", secret.trim()));
    client.write(
        "export.csv",
        "Weight;key;value\r\n0,000001;dave;iron\r\n0;carol;\r\n2,50;bob;gold\r\n2,5;alice;gold\r\n",
    );
    assert_eq!(build(&client, "out", "--decimals 6").text("root"), root);

    let mut salts = BTreeSet::from_iter(first.iter().map(|it| it.text("salt").to_owned()));
    let changed = EXPORT.replace("0.000001", "0.0000009");
    for (out, export, flags) in [
        ("label", EXPORT, "--decimals 6 --label June"),
        ("unit", EXPORT, "--decimals 7"),
        ("split", EXPORT, "--decimals 6 --split 3"),
        ("row", &changed, "--decimals 6 --round up"),
    ] {
        client.write("export.csv", export);
        build(&client, out, flags);
        assert!(
            receipts(&client, out).iter().all(|it| salts.insert(it.text("salt").into())),
            "{out}"
        );
    }
    let run =
        client.run("snapshot build export.csv --out new --salt-file new-salt --round up", &[]);
    let printed =
        String::from_utf8(run.output).unwrap() + &run.errors + &read(&client, "new/check.html");
    assert!(run.code == 0 && !printed.contains(read(&client, "new-salt").trim()));
}

#[test]
fn no_receipt_shows_a_neighbours_balance() {
    let client = Client::offline();
    client.write("export.csv", many_rows(300));
    let shown = |split: &str| {
        build(&client, split, &format!("--split {split}"));
        let leaves = receipts(&client, split).into_iter().flat_map(|it| it.list("leaves"));
        let sides = leaves.flat_map(|leaf| leaf.byte_strings("side_nodes"));
        let totals = sides.map(|side| u128::from_be_bytes(side[32..].try_into().unwrap()));
        totals.filter(|it| *it as u64 == 1 && (1_000_000..1_000_300).contains(&(it >> 64))).count()
    };
    assert!(shown("1") > 100);
    client.write("salt", "a secret that only this test uses");
    assert_eq!(shown("2"), 0);
}

#[test]
fn a_changed_receipt_is_refused_by_name() {
    let (client, root, receipts) = built("--decimals 6 --label May");
    let [alice, bob] = [&receipts[0].0, &receipts[1].0];
    let leaf = &alice["leaves"][0];
    let doubled = (2 * Record(leaf.clone()).number::<u64>("weight")) as f64 / 1e6;
    let changes: [(Value, i32, &str); 11] = [
        (json!({"amount": "2.4"}), 1, "AmountMismatch"),
        (json!({"amount": "25"}), 1, "AmountMismatch"),
        (json!({"amount": "2.4999999"}), 1, "RootMismatch"),
        (json!({"amount": "25", "unit": {"asset": "", "decimals": 5}}), 1, "RootMismatch"),
        (json!({"key": "bob"}), 1, "RootMismatch"),
        (json!({"label": "June"}), 1, "RootMismatch"),
        (json!({"leaves": bob["leaves"], "salt": bob["salt"]}), 1, "RootMismatch"),
        (json!({"leaves": [leaf, leaf], "amount": doubled.to_string()}), 1, "RootMismatch"),
        (json!({"leaves": []}), 1, "Malformed"),
        (json!({"amount": 2.5}), 1, "Malformed"),
        (json!({"version": 2}), 2, "UnknownVersion"),
    ];
    let check = format!("snapshot check receipt.json --root {root}");
    for (change, exit_code, code) in changes {
        let mut receipt = alice.clone();
        receipt.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        client.write("receipt.json", receipt.to_string());
        client.failure(&check, exit_code, code);
    }
    client.write("receipt.json", alice.to_string());
    client.json(&format!("{check} --decimals 6"));
    client.failure(&format!("{check} --decimals 8"), 1, "UnitMismatch");
    client.failure(&format!("{check} --key bob"), 1, "ClaimMismatch");
    client.failure(&format!("snapshot check out/receipts.jsonl --root {root}"), 2, "InvalidJson");
}

#[test]
fn a_sample_is_drawn_by_weight_and_holds_only_for_its_seed() {
    let client = Client::offline();
    client.write("export.csv", "key,weight\nheavy,900\nlight,100\nnothing,0\n");
    client.write("salt", "a secret that only this test uses");
    let root = build(&client, "out", "").text("root").to_owned();
    let mut sample = client.json("snapshot sample out --count 1000 --seed 0102");
    client.write("sample.json", sample.0.to_string());
    let check = |flags| format!("snapshot check-sample sample.json --root {root} {flags}");
    let rows = client.json(&check("--count 1000 --seed 0102")).list("rows");
    let drawn = |key| rows.iter().filter(|row| row.text("key") == key).count();
    assert!((860..940).contains(&drawn("heavy")) && drawn("nothing") == 0);

    client.failure(&check("--count 1000 --seed 0103"), 1, "NotDrawn");
    client.failure(&check("--count 1001 --seed 0102"), 1, "NotDrawn");
    let [heavy, light] =
        ["heavy", "light"].map(|key| rows.iter().position(|row| row.text("key") == key).unwrap());
    sample.0["rows"][light]["receipt"] = sample.0["rows"][heavy]["receipt"].clone();
    client.write("sample.json", sample.0.to_string());
    client.failure(&check("--count 1000 --seed 0102"), 1, "NotDrawn");
}

#[test]
fn a_build_loses_no_other_snapshot_and_refuses_what_a_chain_would() {
    let (client, _, before) = built("--decimals 6");
    let command = "snapshot build export.csv --out out --salt-file";
    client.failure(&format!("{command} salt --decimals 7"), 2, "FileExists");
    client.failure(&format!("{command} salt --label {}", "é".repeat(65)), 2, "Usage");
    client.write("short", "hunter2\n");
    client.failure(&format!("{command} short --decimals 6"), 2, "InvalidSaltFile");
    client.write("export.csv", "key,weight\na,1\n,2\n");
    assert!(client.message(&format!("{command} salt"), 2, "InvalidTable").contains("line 3"));
    client.write("export.csv", "key,weight\n");
    client.failure(&format!("{command} salt"), 2, "InvalidTable");
    client.write("export.csv", format!("key,weight\na,0.{}1\n", "0".repeat(300)));
    assert!(
        client
            .message(&format!("{command} salt --round up"), 2, "InvalidWeight")
            .contains("line 2")
    );
    assert_eq!(receipts(&client, "out"), before);
}

#[test]
fn an_interrupted_build_leaves_nothing_that_looks_complete() {
    let client = Client::offline();
    client.write("export.csv", many_rows(100_000));
    let out = client.folder().join("out");
    for (signal, left) in [("TERM", 0), ("KILL", 1)] {
        let mut child =
            client.command("snapshot build export.csv --out out --salt-file salt").spawn().unwrap();
        while !out.join(".unfinished").exists() {
            assert!(child.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(1));
        }
        send_signal(&child, signal);
        assert!(!child.wait().unwrap().success());
        assert_eq!(fs::read_dir(&out).unwrap().count(), left);
        client.failure("snapshot publish out", 2, "UnreadableInput");
    }
    client.write("export.csv", many_rows(3));
    build(&client, "out", "");
    assert_eq!(fs::read_dir(&out).unwrap().count(), 3);
}

#[test]
fn a_receipts_text_cannot_steer_a_terminal() {
    let client = Client::offline();
    client.write("export.csv", "{\"key\":\"\\u001b[2Ja\\nb\\u0089\",\"weight\":1}");
    let root = build(&client, "out", "").text("root").to_owned();
    let run = client.run(&format!("snapshot check out/receipts.jsonl --root {root}"), &[]);
    assert!(
        String::from_utf8(run.output).unwrap().contains(r#""\u{1b}[2Ja\nb\u{89}""#),
        "{}",
        run.errors
    );
}
