//! The four steps behind the weights. These tests look for errors, and never at a timing.

use crate::node_commands::node;
use assay_reference::Profile;
use assay_testing::{Node, Record};
use std::fs;
use tempfile::TempDir;

/// A copy of the runtime's profile whose machine takes `nanoseconds` over everything.
fn write_profile(folder: &TempDir, nanoseconds: f64) -> String {
    let (mut profile, path) = (Profile::of_runtime(), folder.path().join("profile.toml"));
    profile.nanoseconds.values_mut().for_each(|figure| figure.value = nanoseconds);
    profile.mib_per_second.values_mut().for_each(|figure| figure.value = 1e-3);
    fs::write(&path, profile.to_toml()).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn a_short_audit_reaches_the_intended_outcome_of_every_case() {
    let audit =
        Record::parse(&node(&TempDir::new().unwrap(), "benchmark audit --short --json").unwrap());
    let calls = audit.list("calls");
    assert!(calls.iter().any(|call| call.text("call") == "SumTrie.batch"));
    assert!(calls.iter().any(|call| call.text("call") == "Utility.batch"));
    for call in calls {
        let (name, cases) = (call.text("call"), call.list("cases"));
        assert!(call.number::<f64>("ratio") > 0.0, "{name}");
        assert!(cases.iter().all(|case| case.number::<u64>("heap_bytes") > 0), "{name}");
        let pallets = ["Equihash.", "RandomX.", "HashChain.", "SumTrie.", "Jobs."];
        assert!(cases.len() >= 2 || !pallets.iter().any(|it| name.starts_with(it)), "{name}");
    }
}

#[test]
fn a_machine_is_held_to_the_profile_and_a_slow_validator_is_warned() {
    let folder = TempDir::new().unwrap();
    let profile = write_profile(&folder, 1e-3);
    let briefly =
        "--dev --verify-duration 0.1 --hash-duration 0.1 --memory-duration 0.1 --disk-duration 0.1";
    let error =
        node(&folder, &format!("benchmark machine {briefly} --profile {profile}")).unwrap_err();
    assert!(
        error.contains(
            "too slow to validate, at: Wasm execution, Equihash, SHA-256 chains, RandomX hashing"
        ),
        "{error}"
    );
    assert!(error.contains("Parallel SHA-256 chains"), "{error}");
    assert!(
        Node::start(&format!(
            "--chain local --alice --unsafe-force-node-key-generation --profile {profile}"
        ))
        .log()
        .contains("too slow at RandomX hashing")
    );

    let verdicts = node(
        &folder,
        &format!(
            "benchmark machine {briefly} --allow-fail --profile {}",
            write_profile(&folder, 1e12)
        ),
    )
    .unwrap();
    assert!(
        verdicts.lines().any(|line| line.starts_with("Storage") && line.ends_with("pass")),
        "{verdicts}"
    );
}

#[test]
fn the_sdks_block_and_extrinsic_benchmarks_run() {
    let (mut chain, folder) = (Node::instant(), TempDir::new().unwrap());
    chain.client().json("trie create");
    chain.stop("TERM");
    let database = format!("--dev --base-path {}", chain.base_path().display());
    node(&folder, &format!("benchmark block {database} --from 1 --to 1 --repeat 1")).unwrap();
    let briefly = "--warmup 1 --repeat 1 --max-ext-per-block 3";
    node(
        &folder,
        &format!(
            "benchmark extrinsic --dev --pallet balances --extrinsic transfer_keep_alive {briefly}"
        ),
    )
    .unwrap();
}

#[test]
fn a_chain_builder_measures_a_profile_and_gets_weights_for_it() {
    let folder = TempDir::new().unwrap();
    let arguments =
        "--brief --measure-profile --pallet pallet_hash_chain,overhead,storage --output .";
    let table = node(&folder, &format!("benchmark calibrate {arguments}")).unwrap();
    let rows = ["pallet_hash_chain::native_iterations", "overhead::ecdsa", "storage::write"];
    assert!(rows.iter().all(|row| table.contains(row)) && !table.contains("sudo"), "{table}");

    let measured = Profile::load(&folder.path().join("profile.toml")).unwrap();
    let mut figures = measured.nanoseconds.values().chain(measured.mib_per_second.values());
    assert!(figures.all(|figure| figure.measured));
    let weights = fs::read_to_string(folder.path().join("weights/pallet_hash_chain.rs")).unwrap();
    let basis = format!("measured on the reference machine: {}", measured.name);
    assert!(weights.contains(&basis), "{weights}");
}
