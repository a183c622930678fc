//! The node's commands other than running it.

use crate::calibration::own_crates;
use assay_testing::{Node, Record, program};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

pub fn node(folder: &TempDir, arguments: &str) -> Result<String, String> {
    run("assay-node", folder.path(), arguments)
}

/// Runs a program in `folder`, and returns its standard output or, if it fails, its standard error.
pub fn run(name: &str, folder: &Path, arguments: &str) -> Result<String, String> {
    let result = Command::new(program(name))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if result.status.success() { Ok(text(result.stdout)) } else { Err(text(result.stderr)) }
}

#[test]
fn the_ordinary_binary_benchmarks_each_pallet_and_writes_its_weights() {
    let folder = TempDir::new().unwrap();
    assert!(own_crates().contains(&"pallet_jobs".into()));
    let pallets = own_crates().join(",");
    let briefly = "--steps 2 --repeat 1 --min-duration 0";
    let flags = format!("--pallets {pallets} --extrinsic * --output . {briefly}");
    node(&folder, &format!("benchmark pallet {flags}")).unwrap();
    for pallet in own_crates() {
        let weights = fs::read_to_string(folder.path().join(format!("{pallet}.rs"))).unwrap();
        assert!(weights.contains(&format!("{pallet}::WeightInfo for")));
    }
}

#[test]
fn each_preset_builds_a_genesis_with_its_validators() {
    let folder = TempDir::new().unwrap();
    for (chain, validators) in [("dev", 1), ("local", 3)] {
        let spec =
            Record::parse(&node(&folder, &format!("export-chain-spec --chain {chain}")).unwrap());
        let patch = spec.get("genesis").get("runtimeGenesis").get("patch");
        assert_eq!(
            ["aura", "grandpa"].map(|pallet| patch.get(pallet).list("authorities").len()),
            [validators; 2]
        );
        let raw = Record::parse(
            &node(&folder, &format!("export-chain-spec --chain {chain} --raw")).unwrap(),
        );
        assert!(raw.get("genesis").has("raw"));
    }
}

#[test]
fn settings_that_would_harm_a_chain_are_refused() {
    let folder = TempDir::new().unwrap();
    let on_loopback = "--tmp --no-telemetry --no-mdns --no-prometheus --rpc-port 0 --listen-addr /ip4/127.0.0.1/tcp/0";
    for (arguments, cause) in [
        ("--dev --randomx-mode interpreted", "a validator cannot use"),
        ("--chain local --instant-seal", "needs --dev"),
    ] {
        assert!(node(&folder, &format!("{arguments} {on_loopback}")).unwrap_err().contains(cause));
    }
}

#[test]
fn a_development_account_is_refused_on_a_live_chain() {
    let folder = TempDir::new().unwrap();
    let mut spec = Record::parse(&node(&folder, "export-chain-spec --chain dev").unwrap()).0;
    spec["chainType"] = "Live".into();
    let path = folder.path().join("live.json");
    fs::write(&path, spec.to_string()).unwrap();

    let live = Node::start(&format!("--chain {}", path.display()));
    for command in ["trie create", "job mine 0 --signer //Bob", "randomx add-key 00"] {
        assert!(live.client().message(command, 2, "InvalidSigner").contains("live chain"));
    }
}

#[test]
fn a_storage_benchmark_with_no_whole_batch_names_the_flag() {
    let folder = TempDir::new().unwrap();
    let command = "benchmark storage --dev --state-version 1 --weight-path .";
    for flags in ["", " --batch-size 0", " --batch-size 10 --keys-limit 5"] {
        let error = node(&folder, &format!("{command}{flags}")).unwrap_err();
        assert!(error.contains("--batch-size"), "{error}");
    }
    node(&folder, &format!("{command} --batch-size 10")).unwrap();
    assert!(folder.path().join("paritydb_weights.rs").exists());
}
