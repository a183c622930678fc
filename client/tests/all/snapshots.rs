//! Snapshots without a chain. The end-to-end tests publish them, and `client/snapshot/page/tests` tries the page.

use assay_testing::{Client, Record, send_signal};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    os::unix::fs::{PermissionsExt, symlink},
    thread,
    time::Duration,
};

const EXPORT: &str =
    "key,value,weight\nalice,gold,2.5\nbob,gold,2.5\ncarol,,0\ndave,iron,0.000001\n";

pub fn build(client: &Client, out: &str, flags: &str) -> Record {
    client.json(format!("snapshot build export.csv --out {out} --salt-file salt {flags}").trim())
}

pub fn read(client: &Client, file: &str) -> String {
    fs::read_to_string(client.folder().join(file)).unwrap()
}

fn receipts(client: &Client, out: &str) -> Vec<Record> {
    read(client, &format!("{out}/receipts.jsonl")).lines().map(Record::parse).collect()
}

pub fn built(flags: &str) -> (Client, String, Vec<Record>) {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    let root = build(&client, "out", flags).text("root").into();
    let receipts = receipts(&client, "out");
    (client, root, receipts)
}

fn names_in(client: &Client, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(client.folder().join(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

pub fn many_rows(count: u64) -> String {
    (0..count).fold("key,weight\n".into(), |text, row| {
        text + &format!("user-{row},{}\n", 1_000_000 + row)
    })
}

#[test]
fn the_bytes_of_version_1_stay_as_they_are() {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    client.write_secret("salt", "a secret that only this test uses");
    let root = build(&client, "out", "--decimals 6 --label May --asset XAU --split 3");
    assert_eq!(
        root.text("root"),
        "dfeec296f48927f8c3ac8aca019da3b03ebf2577e5503e8cd3b3751efe1203e700000000004c4b41000000000000000c"
    );
}

#[test]
fn each_row_gets_a_receipt_for_its_exact_amount_in_the_files_order() {
    let exact = ["2.5", "2.5", "0", "0.000001"];
    for (decimals, flags, amounts, weights) in [
        (6, "", exact, [2_500_000, 2_500_000, 0, 1]),
        (0, "--round up --split 16", exact, [3, 3, 0, 1]),
        (-1, "--round up --split 1", exact, [1, 1, 0, 1]),
        (0, "--round down", ["2", "2", "0", "0"], [2, 2, 0, 0]),
    ] {
        let (client, root, receipts) = built(&format!("--decimals {decimals} {flags}"));
        let check = format!("snapshot check receipt.json --root {root} --decimals {decimals}");
        for (row, key) in ["alice", "bob", "carol", "dave"].into_iter().enumerate() {
            client.write("receipt.json", receipts[row].0.to_string());
            let checked = client.json(&format!("{check} --key {key}"));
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
    assert_eq!(
        ["salt", "out/receipts.jsonl", "out/receipts.index", "out/keys.index"].map(mode),
        [0o600; 4]
    );

    client.write_secret("salt", format!("\u{feff}{}\r\n", secret.trim()));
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
    let printed = String::from_utf8(run.output).unwrap()
        + &run.errors
        + &read(&client, "new/public/check.html");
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
    client.write_secret("salt", "a secret that only this test uses");
    assert_eq!(shown("2"), 0);
}

#[test]
fn a_changed_receipt_is_refused_by_name() {
    let (client, root, receipts) = built("--decimals 6 --label May");
    let [alice, bob] = [&receipts[0].0, &receipts[1].0];
    let leaf = &alice["leaves"][0];
    let doubled = (2 * Record(leaf.clone()).number::<u64>("weight")) as f64 / 1e6;
    let changes: [(Value, i32, &str); 12] = [
        (json!({"amount": "2.4"}), 1, "AmountMismatch"),
        (json!({"amount": "25"}), 1, "AmountMismatch"),
        (json!({"amount": "2.4999999"}), 1, "RootMismatch"),
        (json!({"amount": "25", "unit": {"asset": "", "decimals": 5}}), 1, "RootMismatch"),
        (json!({"key": "bob"}), 1, "RootMismatch"),
        (json!({"label": "June"}), 1, "RootMismatch"),
        (json!({"leaves": bob["leaves"], "salt": bob["salt"]}), 1, "RootMismatch"),
        (json!({"leaves": [leaf, leaf], "amount": doubled.to_string()}), 1, "RootMismatch"),
        (json!({"label": "x".repeat(129)}), 1, "Malformed"),
        (json!({"leaves": []}), 1, "Malformed"),
        (json!({"amount": 2.5}), 1, "Malformed"),
        (json!({"version": 2}), 2, "UnknownVersion"),
    ];
    let check = format!("snapshot check receipt.json --root {root} --decimals 6 --key alice");
    for (change, exit_code, code) in changes {
        let mut receipt = alice.clone();
        receipt.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        client.write("receipt.json", receipt.to_string());
        client.failure(&check, exit_code, code);
    }
    client.write("receipt.json", alice.to_string());
    client.json(&check);
    client.failure(
        &format!("snapshot check out/receipts.jsonl --key alice --root {root}"),
        2,
        "Usage",
    );
}

#[test]
fn a_build_loses_no_other_snapshot_and_refuses_what_a_chain_would() {
    let (client, _, before) = built("--decimals 6");
    let command = "snapshot build export.csv --out out --salt-file";
    client.failure(&format!("{command} salt --decimals 7"), 2, "FileExists");
    client.failure(&format!("{command} salt --label {}", "é".repeat(65)), 2, "Usage");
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
    assert_eq!(
        names_in(&client, "out"),
        ["keys.index", "public", "receipts.index", "receipts.jsonl"]
    );
}

#[test]
fn a_receipts_text_cannot_steer_a_terminal() {
    let client = Client::offline();
    client.write("export.csv", r#"{"key":"a","value":"\u001b[2Ja\nb\u0089\u202e𝄞","weight":1}"#);
    let root = build(&client, "out", "").text("root").to_owned();
    let sample = client.run("snapshot sample out --count 1 --seed 01", &[]).output;
    assert!(sample.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')));
    for command in ["check out/receipts.jsonl --key a", "check-sample - --count 1 --seed 01"] {
        let run = client.run(&format!("snapshot {command} --root {root} --decimals 0"), &sample);
        let output = String::from_utf8(run.output).unwrap();
        assert!(output.contains(r#""\u{1b}[2Ja\nb\u{89}\u{202e}𝄞""#), "{output}{}", run.errors);
    }
}

#[test]
fn a_check_needs_the_readers_own_key() {
    let (client, root, receipts) = built("--decimals 6");
    client.write("bob.json", receipts[1].0.to_string());
    let check = format!("snapshot check bob.json --root {root} --decimals 6");
    for message in [
        client.message(&check, 2, "Usage"),
        client.message("snapshot check bob.json --series 0 --submit", 2, "Usage"),
        client.message(&format!("{check} --key alice"), 1, "ClaimMismatch"),
    ] {
        assert!(message.contains("--key") && message.contains("\"bob\""), "{message}");
    }
    assert_eq!(client.json(&format!("{check} --key bob")).text("amount"), "2.5");
}

#[test]
fn a_root_is_checked_only_with_its_whole_unit() {
    let client = Client::offline();
    client.write("export.csv", "key,weight\nada,100\n");
    let root = build(&client, "out", "--asset BTC").text("root").to_owned();
    client.write("sample", client.run("snapshot sample out --count 3 --seed 01", &[]).output);
    for command in ["check out/receipts.jsonl --key ada", "check-sample sample --count 3 --seed 01"]
    {
        let check = format!("snapshot {command} --root {root}");
        for (flags, missing) in [
            ("", "give --decimals and --asset as"),
            (" --decimals 0", "give --asset as"),
            (" --asset BTC", "give --decimals as"),
        ] {
            let message = client.message(&format!("{check}{flags}"), 2, "Usage");
            assert!(message.contains(missing), "{message}");
            assert!(message.contains("0 decimals and the asset \"BTC\""), "{message}");
        }
        for unit in
            ["--decimals 8 --asset BTC", "--decimals 0 --asset ETH", "--decimals 0 --asset="]
        {
            client.failure(&format!("{check} {unit}"), 1, "UnitMismatch");
        }
        let checked = client.json(&format!("{check} --decimals 0 --asset BTC"));
        assert_eq!((checked.text("total"), checked.flag("unit_checked")), ("100", true));

        let elsewhere =
            format!("snapshot {command} --root {} --decimals 0 --asset BTC", "01".repeat(48));
        assert!(client.message(&elsewhere, 1, "RootMismatch").contains(&root));
    }
}

#[test]
fn a_salt_that_others_can_read_or_guess_is_refused() {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    let command = "snapshot build export.csv --decimals 6 --out out --salt-file salt";
    for salt in [
        "hunter2\n".into(),
        "\0".repeat(32),
        "0".repeat(64) + "\n",
        format!("0x{:064}", 1),
        "00000000-0000-0000-0000-000000000000".into(),
        "A".repeat(43) + "=",
    ] {
        client.write_secret("salt", salt);
        client.failure(command, 2, "InvalidSaltFile");
    }
    client.write("salt", "a secret that only this test uses");
    for mode in [0o640, 0o604] {
        fs::set_permissions(client.folder().join("salt"), fs::Permissions::from_mode(mode))
            .unwrap();
        assert!(client.message(command, 2, "ExposedSecret").contains("--salt-file"));
    }
    assert_eq!(names_in(&client, "."), ["export.csv", "salt"]);
}

#[test]
fn nothing_private_goes_into_a_public_folder() {
    let (client, root, _) = built("--decimals 6");
    let path = |name: &str| client.folder().join(name);
    assert_eq!(Record::parse(&read(&client, "out/public/snapshot.json")).text("root"), root);
    symlink(path("out/public"), path("link")).unwrap();
    fs::create_dir(path("hosted")).unwrap();
    for name in names_in(&client, "out/public") {
        fs::copy(path("out/public").join(&name), path("hosted").join(&name)).unwrap();
    }
    let before = names_in(&client, ".");

    for (out, salt, blamed) in [
        ("out/public", "salt", "--out"),
        ("out/public/june/btc", "salt", "--out"),
        ("link/june", "salt", "--out"),
        ("hosted/june", "salt", "--out"),
        ("missing/../out/public/june", "salt", "--out"),
        ("site/public", "salt", "--out"),
        ("new", "new/public/salt", "--salt-file"),
        ("new", "out/public/salt", "--salt-file"),
        ("new", "link/salt", "--salt-file"),
        ("new", "hosted/salt", "--salt-file"),
    ] {
        let command =
            format!("snapshot build export.csv --decimals 6 --out {out} --salt-file {salt}");
        assert!(client.message(&command, 2, "ExposedSecret").starts_with(blamed), "{command}");
    }
    assert_eq!(names_in(&client, "."), before);
    assert_eq!(
        names_in(&client, "out"),
        ["keys.index", "public", "receipts.index", "receipts.jsonl"]
    );
    for public in ["out/public", "hosted"] {
        assert_eq!(names_in(&client, public), ["check.html", "snapshot.json"]);
    }

    client.write("out/public/export.csv", EXPORT);
    let again = "snapshot build export.csv --decimals 6 --out out --salt-file salt";
    assert!(client.message(again, 2, "ExposedSecret").contains("export.csv"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_sample_is_not_written_into_a_public_folder() {
    let (client, ..) = built("--decimals 6");
    let file = File::create(client.folder().join("out/public/sample.json")).unwrap();
    let run = client.command("snapshot sample out --count 1 --seed 01").stdout(file).output();
    assert_eq!(run.unwrap().status.code(), Some(2));
    assert_eq!(read(&client, "out/public/sample.json"), "");
}

#[test]
fn a_folder_with_its_page_beside_the_receipts_opens_and_a_rebuild_separates_them() {
    let (client, root, _) = built("--decimals 6");
    let sample = || client.json("snapshot sample out --count 5 --seed 01");
    let expected = sample();
    let out = client.folder().join("out");
    for name in names_in(&client, "out/public") {
        fs::rename(out.join("public").join(&name), out.join(&name)).unwrap();
    }
    fs::remove_dir(out.join("public")).unwrap();
    assert_eq!(sample(), expected);

    let other = "snapshot build export.csv --decimals 7 --out out --salt-file salt";
    client.failure(other, 2, "FileExists");
    assert_eq!(build(&client, "out", "--decimals 6").text("root"), root);
    assert_eq!(
        names_in(&client, "out"),
        ["keys.index", "public", "receipts.index", "receipts.jsonl"]
    );
}

#[test]
fn a_folder_that_has_lost_a_receipt_is_not_published() {
    let (client, ..) = built("--decimals 6");
    let whole = read(&client, "out/receipts.jsonl");
    let [alice, bob, carol, dave] = Vec::from_iter(whole.lines())[..] else { panic!("{whole}") };
    for (lines, cause) in [
        (&[][..], "0 of the root's 8 leaves"),
        // Her amount is 0, so the sum would not miss her.
        (&[alice, bob, dave], "6 of the root's 8 leaves"),
        (&[alice, bob, bob, dave], "line 3: it repeats"),
        (&[alice, bob, carol, &dave[..100]], "line 4"),
        (&[alice, bob, carol, &dave.replace("iron", "gold")], "line 4"),
        (&[alice, &"x".repeat(9 << 20)], "line 2: a row is over the limit of 8 MiB"),
    ] {
        client.write("out/receipts.jsonl", lines.join("\n"));
        let message = client.message("snapshot publish out", 2, "UnreadableInput");
        assert!(message.contains(cause), "{message}");
    }

    client.write("out/receipts.jsonl", &whole);
    let manifest = read(&client, "out/public/snapshot.json");
    client
        .write("out/public/snapshot.json", manifest.replace("\"decimals\": 6", "\"decimals\": 8"));
    assert!(client.message("snapshot publish out", 2, "UnreadableInput").contains("units of"));
}

#[cfg(target_os = "linux")]
#[cfg(target_os = "linux")]
#[test]
fn a_build_that_fails_after_its_receipts_leaves_nothing_that_looks_complete() {
    let client = Client::offline();
    client.write("export.csv", EXPORT);
    // No file can take the place of a folder, so the page cannot be written.
    let obstacle = client.folder().join("out/public/check.html");
    fs::create_dir_all(&obstacle).unwrap();
    let command = "snapshot build export.csv --decimals 6 --out out --salt-file salt";
    client.failure(command, 3, "UnwritableOutput");
    assert_eq!(receipts(&client, "out").len(), 4);
    for reader in ["snapshot publish out", "snapshot sample out --count 1 --seed 01"] {
        assert!(client.message(reader, 2, "UnreadableInput").contains("no complete snapshot"));
    }
    fs::remove_dir(obstacle).unwrap();
    client.json(command);
    client.json("snapshot sample out --count 1 --seed 01");
}
