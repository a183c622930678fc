//! `benchmark audit --cases`, which knows a runtime by its metadata alone.

use crate::{calls, node_commands::node};
use assay_testing::Record;
use codec::Encode;
use std::fs;
use tempfile::TempDir;

fn audit(cases: &str) -> Result<Record, String> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("cases.toml"), cases).unwrap();
    node(&folder, "benchmark audit --short --json --cases cases.toml")
        .map(|json| Record::parse(&json))
}

#[test]
fn calls_are_signed_from_the_metadata_and_those_without_a_case_are_listed() {
    let remark = hex::encode(calls::remark(5).encode());
    let cases = format!(
        r#"
        [genesis.sudo]
        key = "5FHneW46xGXgs5mUiveU4sbTyGBzmstUspZC92UhjJM694ty"

        [[case]]
        name = "by the patched key"
        signer = "//Bob"
        calls = ["Sudo.sudo {{ call: System(remark {{ remark: $hash }}) }}"]

        [[case]]
        name = "of tries that the block has not made"
        kind = "storage"
        first = ["SumTrie.create {{ format: Sum() }}"]
        calls = ["SumTrie.seal {{ id: 7$number, expected_root: None() }}"]
        refused = "SumTrie.UnknownTrie"

        [[case]]
        name = "in hex"
        calls = ["0x{remark}"]
        "#
    );
    let audit = audit(&format!("\u{feff}{}", cases.replace('\n', "\r\n"))).unwrap();
    let calls: Vec<_> =
        audit.list("calls").iter().map(|call| call.text("call").to_owned()).collect();
    assert_eq!(calls, ["Sudo.sudo", "SumTrie.seal", "System.remark"]);
    let missing: Vec<String> = serde_json::from_value(audit.get("calls_without_cases").0).unwrap();
    assert_eq!(missing.len() + calls.len(), assay_runtime::all_calls().len());
    assert!(missing.contains(&"Jobs.create".into()));
}

#[test]
fn a_case_that_is_mistyped_or_ends_otherwise_is_named() {
    for (call, cause) in [
        ("System.remark { text: 0x00 }", "the case \"mine\""),
        (
            "SumTrie.seal { id: 0, expected_root: None() }",
            "mine: transaction 0 ended with SumTrie.UnknownTrie, and not with success",
        ),
    ] {
        let error = audit(&format!("[[case]]\nname = 'mine'\ncalls = ['{call}']")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
