//! Samples of a snapshot: how they are drawn, found and read.

use crate::snapshots::{build, built, many_rows, read};
use assay_testing::{Client, Record, program};
use serde_json::json;
use std::{
    fs::{self, File},
    process::Command,
};

/// Runs the command in an address space of 160 MiB, with its output in `file`, and returns its exit code.
fn run_in_little_memory(client: &Client, arguments: &str, file: &str) -> Option<i32> {
    let limited = format!("ulimit -v {} && exec \"$0\" {arguments} > {file}", 160 << 10);
    let mut command = Command::new("sh");
    command.args(["-c", &limited]).arg(program("assay")).current_dir(client.folder());
    command.output().unwrap().status.code()
}

#[test]
fn a_sample_is_drawn_by_weight_and_holds_only_for_its_seed() {
    let client = Client::offline();
    client.write("export.csv", "key,weight\nheavy,900\nlight,100\nnothing,0\n");
    client.write_secret("salt", "a secret that only this test uses");
    let root = build(&client, "out", "").text("root").to_owned();
    let mut sample = client.json("snapshot sample out --count 1000 --seed 0102");
    client.write("sample.json", sample.0.to_string());
    let check =
        |flags| format!("snapshot check-sample sample.json --root {root} --decimals 0 {flags}");
    let rows = client.json(&check("--count 1000 --seed 0102")).list("rows");
    let drawn = |key| rows.iter().filter(|row| row.text("key") == key).count();
    assert!((860..940).contains(&drawn("heavy")) && drawn("nothing") == 0);

    client.failure(&check("--count 1000 --seed 0103"), 1, "NotDrawn");
    client.failure(&check("--count 1001 --seed 0102"), 1, "NotDrawn");
    client.failure(&check("--count 999 --seed 0102"), 1, "NotDrawn");
    let [heavy, light] =
        ["heavy", "light"].map(|key| rows.iter().position(|row| row.text("key") == key).unwrap());
    sample.0["rows"][light]["receipt"] = sample.0["rows"][heavy]["receipt"].clone();
    client.write("sample.json", sample.0.to_string());
    client.failure(&check("--count 1000 --seed 0102"), 1, "NotDrawn");
}

#[test]
fn a_sample_reads_only_its_rows_and_is_the_same_without_a_sound_index() {
    let client = Client::offline();
    client.write("export.csv", many_rows(300));
    build(&client, "out", "");
    let sample = || client.run("snapshot sample out --count 40 --seed 07", &[]);
    let expected = sample().output;
    let receipts = read(&client, "out/receipts.jsonl");

    let is_drawn = |line: &&str| String::from_utf8_lossy(&expected).contains(line);
    let undrawn = receipts.lines().find(|line| !is_drawn(line)).unwrap();
    client.write("out/receipts.jsonl", receipts.replace(undrawn, &"x".repeat(undrawn.len())));
    assert!(sample().output == expected);

    for resaved in
        [receipts.replace('\n', "\r\n"), receipts.lines().rev().collect::<Vec<_>>().join("\n")]
    {
        client.write("out/receipts.jsonl", resaved);
        assert!(sample().output == expected);
    }

    client.write("out/receipts.jsonl", receipts);
    let path = client.folder().join("out/receipts.index");
    let index = fs::read(&path).unwrap();
    for damaged in [&[][..], &index[..index.len() / 2], &index[8..], &[0xff; 240]] {
        client.write("out/receipts.index", damaged);
        assert!(sample().output == expected);
    }
    fs::remove_file(path).unwrap();
    assert!(sample().output == expected);
}

#[test]
fn a_sample_is_read_however_it_was_saved_and_refused_if_it_is_not_whole() {
    let (client, root, _) = built("--decimals 6");
    let sample = client.json("snapshot sample out --count 5 --seed 01").0;
    let check =
        format!("snapshot check-sample sample --count 5 --seed 01 --root {root} --decimals 6");
    let drawn = Vec::from_iter(sample["rows"].as_array().unwrap().iter().map(|row| {
        let Record(receipt) = Record(row.clone()).get("receipt");
        Record(
            json!({"key": receipt["key"], "value": receipt["value"], "amount": receipt["amount"]}),
        )
    }));
    let rows = &sample["rows"];
    let marked = format!("\u{feff}{sample:#}\n").replace('\n', "\r\n");
    for contents in [
        Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)),
        marked.into(),
        format!(r#"{{"rows":{rows},"note":[1],"version":1}}"#).into(),
    ] {
        client.write("sample", contents);
        assert_eq!(client.json(&check).list("rows"), drawn);
    }

    for (contents, exit_code, code) in [
        (format!(r#"{{"version":1,"rows":{rows}"#), 1, "Malformed"),
        (format!(r#"{{"version":1,"rows":{rows},"rows":[]}}"#), 1, "Malformed"),
        (format!(r#"{{"rows":{rows}}}"#), 1, "Malformed"),
        (format!("{sample}{sample}"), 1, "Malformed"),
        (format!(r#"{{"rows":{rows},"version":2}}"#), 2, "UnknownVersion"),
        (r#"{"version":1,"rows":[]}"#.into(), 1, "NotDrawn"),
    ] {
        client.write("sample", contents);
        client.failure(&check, exit_code, code);
    }
}

#[test]
fn a_heavy_row_with_a_long_value_is_sampled_in_little_memory() {
    let client = Client::offline();
    let value = "v".repeat(1_000_000);
    client.write("export.csv", format!("key,value,weight\nheavy,{value},1000000\nlight,,0\n"));
    let root = build(&client, "out", "").text("root").to_owned();
    let run = |arguments: &str, file| run_in_little_memory(&client, arguments, file);

    assert_eq!(run("snapshot sample out --count 1100 --seed 01 --json", "refusal"), Some(2));
    let refusal = Record::parse(&read(&client, "refusal")).get("error");
    assert_eq!(refusal.text("code"), "InputTooLarge");
    assert!(refusal.text("message").contains("--count"));

    let draw = "--count 40 --seed 01";
    assert_eq!(run(&format!("snapshot sample out {draw}"), "sample"), Some(0));
    let check = format!("snapshot check-sample sample {draw} --root {root} --decimals 0 --json");
    assert_eq!(run(&check, "checked"), Some(0));
    let rows = Record::parse(&read(&client, "checked")).list("rows");
    assert!(rows.len() == 40 && rows.iter().all(|row| row.text("value") == value));
}

#[test]
fn a_huge_field_in_a_sample_is_refused_in_little_memory() {
    let client = Client::offline();
    let key = "k".repeat(100 << 20);
    client.write("sample", format!(r#"{{"version":1,"rows":[{{"receipt":{{"key":"{key}"}}}}]}}"#));
    let check = "snapshot check-sample sample --count 1 --seed 01 --series 0 --index 0 --json";
    assert_eq!(run_in_little_memory(&client, check, "refusal"), Some(2));
    assert_eq!(Record::parse(&read(&client, "refusal")).get("error").text("code"), "InputTooLarge");

    File::create(client.folder().join("sample")).unwrap().set_len((1 << 30) + 1).unwrap();
    let check = check.trim_end_matches(" --json");
    assert!(client.message(check, 2, "InputTooLarge").contains("1024 MiB"));
}
