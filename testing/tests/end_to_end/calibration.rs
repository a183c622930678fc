//! `benchmark calibrate`, with no checkout around it. These tests never look at a timing.

use crate::node_commands::node;
use assay_reference::Profile;
use assay_testing::program;
use assay_weights::{Benchmark, Calibration, is_own_pallet};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

fn load(folder: &Path) -> Calibration {
    Calibration::load(folder, &Profile::of_runtime()).unwrap()
}

#[test]
fn each_benchmark_reads_writes_and_proves_what_its_committed_weight_says() {
    let folder = TempDir::new().unwrap();
    let pallets = node(&folder, "benchmark pallet --list=pallets --no-csv-header").unwrap();
    let pallets: Vec<_> = pallets.lines().collect();
    node(
        &folder,
        &format!("benchmark calibrate --brief --output . --pallet {}", pallets.join(",")),
    )
    .unwrap();

    let committed = load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../benchmarking/results"));
    let storage = |calibration: &Calibration, pallet: &str| -> Vec<_> {
        let of = |it: &Benchmark| {
            (it.name.clone(), it.reads.clone(), it.writes.clone(), it.proof_size.clone())
        };
        calibration.measurements[pallet].run.benchmarks.iter().map(of).collect()
    };
    let today = load(folder.path());
    for pallet in pallets {
        assert_eq!(
            storage(&today, pallet),
            storage(&committed, pallet),
            "run scripts/weights.sh {pallet}"
        );
    }
}

#[test]
fn each_of_assays_pallets_declares_its_kinds_of_work() {
    for pallet in assay_runtime::own_pallets() {
        assert!(is_own_pallet(pallet), "add {pallet} to benchmarking/weights/src/kinds.rs");
    }
}

#[test]
fn a_blob_gets_marked_weights_in_its_own_style() {
    let folder = TempDir::new().unwrap();
    let write = |name, contents: &[u8]| fs::write(folder.path().join(name), contents).unwrap();
    let read = || fs::read_to_string(folder.path().join("out/weights/pallet_sudo.rs")).unwrap();
    write("blob.wasm", assay_runtime::with_benchmarks::WASM_BINARY.unwrap());
    let calibrate = |flags| node(&folder, &format!("benchmark calibrate --output out {flags}"));

    let table = calibrate("--runtime blob.wasm --pallet pallet_sudo --brief").unwrap();
    assert!(
        table.lines().any(|line| line.starts_with("pallet_sudo::set_key") && line.contains("none"))
    );
    let expected = [
        "a brief run",
        "not been audited",
        "counts as Wasm",
        "SHA-256",
        "pallet_sudo::WeightInfo for",
    ];
    assert!(expected.iter().all(|text| read().contains(text)), "{}", read());

    let template = "\u{feff}{{header}}mod {{pallet}};\r\n{{#each benchmarks as |it|}}{{it.name}}\
                    {{#if (ne it.base_writes \"0\")}} writes{{/if}} {{underscore it.base_weight}};{{/each}}";
    write("style.hbs", template.as_bytes());
    assert!(calibrate("--render --template style.hbs").unwrap().contains("+0.0%"));
    let styled = read();
    assert!(styled.contains("a brief run") && styled.contains("\nmod pallet_sudo;"), "{styled}");
    let time = styled.split("set_key writes ").nth(1).unwrap().split(';').next().unwrap();
    assert!(time.contains('_') && time.replace('_', "").parse::<u64>().is_ok(), "{time}");

    write("broken.hbs", b"{{#each}");
    write("plain.wasm", assay_runtime::WASM_BINARY.unwrap());
    for (flags, cause) in [
        ("--template broken.hbs", "the template \"broken.hbs\""),
        ("--runtime style.hbs", "not a Wasm blob"),
        ("--runtime missing.wasm", "missing.wasm"),
        ("--runtime plain.wasm", "runtime-benchmarks"),
        ("--runtime blob.wasm --pallet overhead", "choose from"),
        ("--render --audit style.hbs", "style.hbs"),
    ] {
        let error = calibrate(flags).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    calibrate("--render").unwrap();
    assert_eq!(read(), styled);

    let run = folder.path().join("out/runs/pallet_sudo.json");
    let measured = fs::read_to_string(&run).unwrap();
    let with_larger_proofs =
        measured.replace(r#""proof_size":{"base":"#, r#""proof_size":{"base":1"#);
    assert_ne!(with_larger_proofs, measured);
    fs::write(&run, with_larger_proofs).unwrap();
    calibrate("--recount --pallet pallet_sudo").unwrap();
    assert_eq!(fs::read_to_string(&run).unwrap(), measured);

    fs::write(&run, fs::read_to_string(&run).unwrap().replace("\"assay\"", "\"mine\"")).unwrap();
    assert!(calibrate("--pallet storage").unwrap_err().contains("are of the runtime \"mine\""));
}

#[test]
fn the_sdks_commands_take_a_chains_genesis_and_end_without_alarm() {
    let folder = TempDir::new().unwrap();
    for arguments in [
        "pallet --chain dev --genesis-builder spec-genesis --pallet pallet_sudo --extrinsic sudo --min-duration 0",
        "overhead --chain dev --base-path . --weight-path . --warmup 1 --repeat 2 --max-ext-per-block 5",
    ] {
        let mut command = Command::new(program("assay-node"));
        let run = command
            .current_dir(&folder)
            .arg("benchmark")
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.success() && !log.contains("Essential task"), "{log}");
    }
}
