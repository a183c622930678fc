//! `benchmark calibrate`, with no checkout around it. These tests never look at a timing.

use crate::node_commands::node;
use assay_reference::Profile;
use assay_testing::{Record, program};
use assay_weights::{Benchmark, Calibration, Output, is_own_pallet};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../benchmarking/results");

fn load(folder: &Path) -> Calibration {
    Calibration::load(folder, &Profile::of_runtime()).unwrap()
}

/// The crates of Assay's own pallets, as the committed results name them.
pub fn own_crates() -> Vec<String> {
    load(Path::new(COMMITTED)).runs.into_keys().filter(|name| is_own_pallet(name)).collect()
}

/// Returns the exit code of `calibrate --check`, and what it printed.
fn check(results: &Path, flags: &str) -> (i32, String) {
    let mut command = Command::new(program("assay-node"));
    command.args(["benchmark", "calibrate", "--check", "--output"]).arg(results);
    let run = command.args(flags.split_whitespace()).output().unwrap();
    (run.status.code().unwrap(), String::from_utf8(run.stdout).unwrap())
}

/// Changes the results of one of the sudo pallet's benchmarks.
fn edit(results: &Path, name: &str, change: fn(&mut Benchmark)) {
    let old = load(results);
    let mut new = old.clone();
    let benchmarks = &mut new.runs.get_mut("pallet_sudo").unwrap().benchmarks;
    change(benchmarks.iter_mut().find(|benchmark| benchmark.name == name).unwrap());
    let weights = &results.join("weights");
    Output { results, weights, crates: None, template: None }.write(&old, &new).unwrap();
}

#[test]
fn no_benchmark_has_changed_since_its_committed_weight_was_timed() {
    let (code, table) = check(Path::new(COMMITTED), "");
    assert_eq!(code, 0, "run scripts/weights.sh:\n{table}");
}

#[test]
fn a_changed_benchmark_is_named_and_alone_is_timed_again() {
    let folder = TempDir::new().unwrap();
    let results = folder.path();
    let calibrate = || node(&folder, "benchmark calibrate --brief --pallet pallet_sudo --output .");
    let check_sudo = |flags| check(results, &format!("--pallet pallet_sudo {flags}"));
    calibrate().unwrap();
    assert_eq!(check_sudo("--tolerance 0").0, 0);
    let first = load(results);
    assert!(calibrate().unwrap().contains("No weight has changed"));
    assert_eq!(load(results), first);

    edit(results, "set_key", |it| it.reads.base += 1);
    edit(results, "sudo", |it| it.points[0].counts.instructions /= 2);
    edit(results, "sudo_as", |it| it.proof_size.base += 1);
    let edited = load(results);
    let (code, json) = check_sudo("--json");
    let changed = Record::parse(&json).list("changed");
    let names: Vec<_> = changed.iter().map(|it| it.text("benchmark").to_owned()).collect();
    assert_eq!((code, names.join(" ").as_str()), (1, "set_key sudo sudo_as"));
    assert_eq!(["old", "new"].map(|it| changed[0].get(it).number::<u64>("reads")), [2, 1]);
    let (_, table) = check_sudo("");
    let row = table.lines().find(|row| row.starts_with("| `pallet_sudo::set_key`")).unwrap();
    assert!(row.contains("| reads ") && row.contains(" 2 → 1 |"), "{table}");
    assert_eq!(load(results), edited);

    calibrate().unwrap();
    assert_eq!(check_sudo("--tolerance 0").0, 0);
    let [before, after] = [first, load(results)].map(|it| it.runs["pallet_sudo"].clone());
    for benchmark in &before.benchmarks {
        let is_kept = after.benchmark(&benchmark.name) == Some(benchmark);
        assert_eq!(is_kept, !["set_key", "sudo"].contains(&benchmark.name.as_str()));
    }
}

#[test]
fn released_results_are_named_as_never_counted_and_a_removed_benchmark_as_removed() {
    let released = Path::new(COMMITTED).join("../../testing/released/32d9b40/results");
    let (code, table) = check(&released, "--pallet pallet_snapshots");
    assert_eq!((code, table.matches("never counted").count()), (1, 5), "{table}");

    let folder = TempDir::new().unwrap();
    let run = fs::read_to_string(Path::new(COMMITTED).join("runs/pallet_sudo.json")).unwrap();
    assay_weights::write(&folder.path().join("runs/pallet_sudo.json"), &run).unwrap();
    edit(folder.path(), "sudo", |it| it.name = "gone".into());
    let (_, table) = check(folder.path(), "--pallet pallet_sudo");
    let row = |name: &str| table.lines().find(|row| row.contains(name)).unwrap();
    assert!(row("::gone`").contains("removed") && row("::sudo`").contains("new"), "{table}");
}

#[test]
fn each_of_assays_pallets_is_measured_and_declares_its_kinds_of_work() {
    let declared: Vec<_> = own_crates().iter().map(|name| name.replace('_', "")).collect();
    for pallet in assay_runtime::own_pallets() {
        let is_declared = declared.contains(&format!("pallet{}", pallet.to_lowercase()));
        assert!(is_declared, "add {pallet} to benchmarking/weights/src/kinds.rs, and measure it");
    }
}

#[test]
fn a_blob_gets_weights_in_its_own_style() {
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
        "/// Storage: `Sudo::Key` (r:1 w:1)",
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
        ("--runtime blob.wasm --pallet pallet_nothing", "choose from"),
        ("--check --tolerance 200", "from 0 to 100"),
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
