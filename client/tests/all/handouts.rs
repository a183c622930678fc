//! One person's receipts: finding them in folders, and checking those of several assets as a whole.

use crate::snapshots::{build, many_rows, read};
use assay_testing::Client;
use std::fs;

fn receipts_of(client: &Client, folders: &str, key: &str) -> String {
    let run = client.run(&format!("snapshot receipt {folders} --key {key}"), &[]);
    assert_eq!(run.code, 0, "{}", run.errors);
    String::from_utf8(run.output).unwrap()
}

#[test]
fn a_receipt_is_found_with_its_index_and_without() {
    let client = Client::offline();
    client.write("export.csv", many_rows(300) + "broke,0\n");
    build(&client, "out", "");
    let all = read(&client, "out/receipts.jsonl");
    let lines = Vec::from_iter(all.split_inclusive('\n'));
    let find_each = || {
        for (key, row) in [("user-0", 0), ("user-170", 170), ("broke", 300)] {
            assert_eq!(receipts_of(&client, "out", key), lines[row]);
        }
    };
    find_each();
    client.failure("snapshot receipt out --key User-0", 1, "UnknownKey");

    // Only the index leads past a damaged line.
    client.write("out/receipts.jsonl", all.replacen(lines[1], &"x".repeat(lines[1].len()), 1));
    assert_eq!(receipts_of(&client, "out", "user-170"), lines[170]);
    client.failure("snapshot receipt out --key nobody", 1, "UnknownKey");
    client.write("out/receipts.jsonl", all.replacen("\"1000170\"", "\"1000171\"", 1));
    client.failure("snapshot receipt out --key user-170", 2, "UnreadableInput");

    client.write("out/receipts.jsonl", &all);
    let index = fs::read(client.folder().join("out/keys.index")).unwrap();
    // The search reads this record first.
    let middle = 150 * 24..151 * 24;
    for fill in [0, 0xff] {
        let mut damaged = index.clone();
        damaged[middle.clone()].fill(fill);
        client.write("out/keys.index", damaged);
        find_each();
    }
    client.write("out/keys.index", &index[..index.len() / 2]);
    find_each();
    fs::remove_file(client.folder().join("out/keys.index")).unwrap();
    find_each();
}

#[test]
fn the_receipts_of_several_assets_pass_only_together() {
    let client = Client::offline();
    client.write("export.csv", "key,btc,eth\nada,1.5,40\nbob,2,3\n");
    let [btc, eth] = [("btc", 8), ("eth", 9)].map(|(asset, decimals)| {
        let unit = format!("--asset {asset} --decimals {decimals}");
        let built = build(&client, asset, &format!("--weight-column {asset} {unit}"));
        format!("--root {} {unit}", built.text("root"))
    });
    let check = format!("snapshot check mine.json --key ada {eth} {btc}");
    let [ada_btc, ada_eth] = ["btc", "eth"].map(|folder| receipts_of(&client, folder, "ada"));

    let both = receipts_of(&client, "btc eth", "ada");
    for file in [both.clone(), format!("\u{feff}{}\r\n", both.replace('\n', "\r\n"))] {
        client.write("mine.json", file);
        let checked = client.json(&check).list("receipts");
        assert_eq!(Vec::from_iter(checked.iter().map(|it| it.text("amount"))), ["1.5", "40"]);
    }
    client.failure(&format!("snapshot check mine.json --key ada {btc}"), 2, "Usage");
    client.failure(&format!("{check} --decimals 8"), 2, "Usage");

    for (second, code) in [
        (String::new(), "MissingReceipt"),
        (ada_btc.clone(), "RootMismatch"),
        (receipts_of(&client, "eth", "bob"), "ClaimMismatch"),
        (ada_eth.replace("\"amount\":\"40\"", "\"amount\":\"41\""), "AmountMismatch"),
    ] {
        client.write("mine.json", format!("{ada_btc}{second}"));
        client.failure(&check, 1, code);
    }
    client.write("mine.json", ada_btc.repeat(21));
    client.failure(&check, 2, "InvalidJson");
}
