//! The four steps behind the weights. These tests look for errors, and never at a timing.

use crate::node_commands::{node, run};
use assay_reference::Profile;
use assay_testing::{Node, Record};
use std::{fs, path::Path};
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
    let (folder, checkout) =
        (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let (output, profile) = (folder.path().display(), folder.path().join("mine.toml"));
    let arguments = format!(
        "pallet_randomx overhead storage --brief --output {output} --measure-profile --profile {}",
        profile.display()
    );
    let table = run("assay-weights", &checkout, &arguments).unwrap();
    assert!(
        table.contains("pallet_randomx::hash")
            && table.contains("storage::write")
            && !table.contains("pallet_sudo"),
        "{table}"
    );

    let measured = Profile::load(&profile).unwrap();
    assert!(
        measured
            .nanoseconds
            .values()
            .chain(measured.mib_per_second.values())
            .all(|figure| figure.measured)
    );
    let weights =
        fs::read_to_string(folder.path().join("runtime/src/weights/pallet_randomx.rs")).unwrap();
    assert!(
        weights.contains(&format!("measured on the reference machine: {}", measured.name)),
        "{weights}"
    );
    assert!(run("assay-weights", &checkout, "pallet_nothing").unwrap_err().contains("choose from"));
}
