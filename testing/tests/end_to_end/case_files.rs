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
        name = "of unknown tries"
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
fn a_call_that_one_account_can_send_once_fills_a_block_from_many_signers() {
    let case = |signers| {
        let closing = "Balances.transfer_all { dest: Id($hash), keep_alive: false }";
        audit(&format!("[[case]]\nname = 'closing'\nsigners = {signers}\ncalls = ['{closing}']"))
    };
    assert_eq!(case(4).unwrap().list("calls")[0].list("cases")[0].0["extrinsics"], 4);
    assert!(case(1).is_err());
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

#[test]
fn first_calls_are_repeated_in_earlier_blocks() {
    let audit = audit(
        r#"
        time = 1_800_000_000

        [[case]]
        name = "of tries that were made before"
        first = ["SumTrie.create { format: Sum() }", "System.remark { remark: $bytes(100) }"]
        repeat_first = 4
        calls = ["SumTrie.seal { id: $number, expected_root: None() }"]
        "#,
    );
    assert_eq!(audit.unwrap().list("calls")[0].list("cases")[0].number::<u32>("extrinsics"), 4);
}

#[test]
fn a_runtime_that_cannot_be_audited_is_refused_with_the_reason() {
    let folder = TempDir::new().unwrap();
    let wasm = sp_maybe_compressed_blob::decompress(assay_runtime::WASM_BINARY.unwrap(), 1 << 26);
    let wasm = wasm.unwrap();
    let id_of = |api: &str| sp_crypto_hashing::blake2_64(api.as_bytes());
    let cases = "[[case]]\nname = 'mine'\ncalls = ['System.remark { remark: () }']";
    fs::write(folder.path().join("cases.toml"), cases).unwrap();
    for (api, cause) in [
        ("BabeApi", "it uses BABE"),
        ("Benchmark", "audit the one that goes on chain"),
        ("CollectCollationInfo", "ParachainSystem.SelfParaId"),
    ] {
        let mut renamed = wasm.to_vec();
        let at = wasm.windows(8).rposition(|id| id == id_of("GrandpaApi")).unwrap();
        renamed[at..at + 8].copy_from_slice(&id_of(api));
        fs::write(folder.path().join("blob.wasm"), renamed).unwrap();
        let refusal =
            node(&folder, "benchmark audit --runtime blob.wasm --cases cases.toml --short");
        assert!(refusal.as_ref().unwrap_err().contains(cause), "{refusal:?}");
    }
}
