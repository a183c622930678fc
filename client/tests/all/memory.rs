//! Input that would take more memory than there is.

#![cfg(target_os = "linux")]

use assay_testing::{Client, Record, program};
use std::process::Command;

/// Runs the command in an address space of `mib`, and returns its exit code and its error.
fn failure_within(mib: u32, client: &Client, arguments: &str) -> (i32, Record) {
    let limited = format!("ulimit -v {} && exec \"$0\" --json {arguments}", mib << 10);
    let mut command = Command::new("sh");
    command.args(["-c", &limited]).arg(program("assay")).current_dir(client.folder());
    // As on a large machine, whose threads alone would fill the space.
    let run = command.env("RAYON_NUM_THREADS", "64").output().unwrap();
    let code = run.status.code().unwrap_or_else(|| panic!("{run:?}"));
    (code, Record::parse(&String::from_utf8_lossy(&run.stdout)).get("error"))
}

#[test]
fn json_of_any_shape_is_refused_in_little_memory_and_few_words() {
    let client = Client::offline();
    let root = "00".repeat(48);
    let nested = format!("{}0{},", "{\"a\":".repeat(100), "}".repeat(100));
    let long = "x".repeat(8_000_000);
    for json in [
        format!("{{\"a\":[{}0]}}", nested.repeat(13_000)),
        format!("{{\"a\":[{}0]}}", "0,".repeat(4_000_000)),
        format!("{{\"error\":\"{long}\"}}"),
        format!("{{\"version\":\"{long}\"}}"),
        format!("{{\"start\":\"{0}\",\"segments\":\"{long}\"}}", "00".repeat(32)),
        format!("{{\"{long}\":1}}"),
    ] {
        client.write("input", &json);
        for command in [
            "verify zcash input",
            "verify monero input",
            "verify hash-chain input",
            "trie build input",
            &format!("trie verify input --root {root} --key a --absent"),
        ] {
            let (code, error) = failure_within(160, &client, command);
            assert!(code < 3 && error.text("message").len() < 1_000, "{command}: {json:.40}");
        }
    }
}

#[test]
fn a_table_that_does_not_fit_is_refused_by_name() {
    let client = Client::offline();
    let rows: String = (0..2_000_000).map(|row| format!("{row},1\n")).collect();
    client.write("table", format!("key,weight\n{rows}"));
    let rows: String = (0..1_300).map(|row| format!("{}{row},1\n", "k".repeat(100_000))).collect();
    client.write("long", format!("key,weight\n{rows}"));
    let rows: String = (0..2_000_000).map(|row| format!("\"0xA{row}\":1,\n")).collect();
    client.write("map", format!("{{\n{rows}\"last\":1}}"));
    for (mib, command) in [
        (128, "build table"),
        (128, "build map"),
        (400, "prove --file table --key 7"),
        (128, "prove --file long --all"),
    ] {
        let (code, error) = failure_within(mib, &client, &format!("trie {command}"));
        assert_eq!((code, error.text("code")), (3, "OutOfMemory"));
        // `build` may use all the memory, so the allocator can fail first. `prove` must stop well before that.
        let names_the_rows = error.text("message").contains("no memory for more than");
        assert!(names_the_rows || command.starts_with("build"), "{command}: {error:?}");
    }
}
