//! The committed results, and the files that are made from them.

use assay_reference::{Kind, Profile, audit::Audit};
use assay_weights::{Benchmark, Calibration, compare, is_own_pallet, render, report};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

fn in_checkout(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

fn committed() -> Calibration {
    Calibration::load(&in_checkout("benchmarking/results"), &Profile::of_runtime()).unwrap()
}

fn audit() -> Audit {
    committed().audit().unwrap().0.clone()
}

fn file(calibration: &Calibration, name: &str) -> String {
    let files = render::weight_files(calibration, None).unwrap();
    files.into_iter().find(|file| file.0 == name).unwrap().1
}

#[test]
fn the_weight_files_and_the_chart_are_what_the_raw_results_render_to() {
    let files = render::weight_files(&committed(), None).unwrap();
    for (name, contents) in &files {
        assert_eq!(
            &fs::read_to_string(in_checkout("runtime/src/weights").join(name)).unwrap(),
            contents,
            "{name}"
        );
    }
    let only_handwritten_file = "mod.rs";
    assert_eq!(
        fs::read_dir(in_checkout("runtime/src/weights")).unwrap().count(),
        files.len() + [only_handwritten_file].len()
    );
    assert_eq!(
        fs::read_to_string(in_checkout("docs/audit.svg")).unwrap(),
        report::audit_chart(&audit())
    );
}

#[test]
fn every_run_is_whole_and_from_a_release_build_and_no_audited_call_is_underpriced() {
    for measurement in committed().measurements.into_values() {
        assert_eq!(measurement.run.machine.build_profile, "release");
        assert!(!measurement.method.unwrap().is_brief);
    }
    assert_eq!(audit().underpriced(), [""; 0]);
}

#[test]
fn the_audit_is_of_these_weights() {
    let warnings = committed().warnings();
    assert!(!warnings.concat().contains("audit"), "run scripts/audit.sh: {warnings:?}");
}

#[test]
fn the_audit_has_measured_what_benchmark_machine_asks_of_a_disk() {
    let disk = committed().audit().unwrap().1.disk.clone();
    assert!(disk.len() == 2 && disk.iter().all(|load| load.writes_per_second > 0.0), "{disk:?}");
}

#[test]
fn only_a_whole_audit_of_these_weights_is_kept_and_a_failed_one_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let json = fs::read(in_checkout("benchmarking/results/audit.json")).unwrap();
    let keep = |mut calibration: Calibration, field: &str, value: Value| {
        let mut audit: Value = serde_json::from_slice(&json).unwrap();
        *audit.pointer_mut(field).unwrap() = value;
        fs::write(&file, audit.to_string()).unwrap();
        let kept = calibration.keep_audit(file.path());
        kept.map_or_else(|error| error.to_string(), |()| calibration.warnings().concat())
    };
    for (field, value, cause) in [
        ("/is_partial", json!(true), "--call"),
        ("/reference", json!("mine"), "another reference machine"),
        ("/runtime/spec_name", json!("mine"), "another runtime"),
        ("/machine/date", json!("2020-01-01"), "older"),
        ("/calls/0/ratio", json!(1.5), "audit failed for"),
        ("/calls/0/cases/0/heap_bytes", json!(129 << 20), "audit failed for"),
        ("/without_dataset/0/ratio", json!(1.5), "audit failed for"),
    ] {
        assert!(keep(committed(), field, value).contains(cause), "{field}");
    }
    let mut changed = committed();
    changed.profile.margin += 1.0;
    assert!(keep(changed, "/is_short", json!(false)).contains("changed since"));
}

#[test]
fn an_audit_outlasts_a_larger_proof_and_nothing_else() {
    let recount = |calibration: &mut Calibration, change: fn(&mut Benchmark)| {
        let mut counted = calibration.measurements["pallet_jobs"].run.benchmarks.clone();
        change(&mut counted[0]);
        let taken = calibration.take_proof_sizes("pallet_jobs", &counted);
        taken.map_or_else(|error| error.to_string(), |()| calibration.warnings().concat())
    };
    let mut calibration = committed();
    assert!(!recount(&mut calibration, |it| it.proof_size.base += 1).contains("audit"));
    assert_ne!(file(&calibration, "pallet_jobs.rs"), file(&committed(), "pallet_jobs.rs"));
    assert!(recount(&mut calibration, |it| it.proof_size.base -= 2).contains("other weights"));
    assert!(recount(&mut calibration, |it| it.proof_size.base += 9).contains("other weights"));
    assert!(recount(&mut committed(), |it| it.reads.base += 1).contains("calibrate it"));
    assert!(recount(&mut committed(), |it| it.name.push('2')).contains("calibrate it"));
}

#[test]
fn no_base_or_slope_is_lost_and_both_ends_of_each_range_are_covered() {
    let Calibration { profile, measurements, .. } = committed();
    for (name, measurement) in &measurements {
        for benchmark in &measurement.run.benchmarks {
            let steady = measurement.without_drift(&profile, benchmark);
            let benchmark = steady.as_ref().unwrap_or(benchmark);
            let (line, which) = (benchmark.fit(1.0), format!("{name}::{}", benchmark.name));
            assert!(line.base > 0, "{which}");
            // Some of the SDK's components change nothing. All of Assay's do.
            assert!(
                !is_own_pallet(name) || line.slopes.len() == benchmark.components.len(),
                "{which}"
            );
            for sweep in
                (0..benchmark.components.len().max(1)).map(|component| benchmark.sweep(component))
            {
                for end in [sweep[0], sweep[sweep.len() - 1]] {
                    assert!(
                        benchmark.value(&line, &end.at) as f64 >= benchmark.picoseconds(end),
                        "{which} at {:?}",
                        end.at
                    );
                }
            }
            // That pallet needs GRANDPA, and so never runs on a parachain.
            let proof_size = benchmark.value(&benchmark.proof(), &benchmark.largest());
            assert!(proof_size < 5 << 20 || name == "pallet_validator_set", "{which}");
        }
    }
}

/// Whitelisted keys are charged nowhere, so these counts come from reading the pallets.
#[test]
fn reads_and_writes_are_those_of_the_code() {
    let expected = |run: &str, name: &str| match name {
        // NextId, the owner and its holds; and the series.
        "open" => (3, 4),
        // The series, the time, the owner and its holds; and the snapshot, which pruning reads first.
        "publish" => (4, 4),
        "prune" => (5, 4),
        "close" if run == "pallet_snapshots" => (3, 3),
        "verify_published" => (1, 0),
        // NextId, the creator and the escrow with their holds, and the parent's hash or else the job.
        "create" if run == "pallet_jobs" => (6, 6),
        // The job, the worker, the genesis hash, two accounts and the holds; and the worker's place.
        "credit" => (6, 6),
        // The job, the escrow and its holds, and the creator.
        "close" => (4, 4),
        // The job, the creator and its holds.
        "clear" | "add_places" => (3, 3),
        // Each worker's place; and its record.
        "clear_workers" => (256, 512),
        // Keys and Reserved.
        "verify_monero_header" => (2, 0),
        // Those and V2Enabled; for a batch also Resident.
        "verify_hash" => (3, 0),
        "verify_batch" => (4, 0),
        // Keys and Resident.
        "remove_key" => (2, 2),
        "set_resident_key" => (2, 1),
        "clear_resident_key" => (1, 1),
        "enable_v2" => (0, 1),
        // Keys and LastAddition.
        "add_key" => (2, 2),
        // Keys and Retired. A retired key that is in use stays in Keys.
        "retire_key" => (2, 1),
        // Those and Resident.
        "release_key" => (3, 3),
        // The plan and the validators; for an addition also its keys.
        "remove_validator" | "rotate_keys" => (2, 1),
        "add_validator" => (3, 1),
        // Those two, the set's id, its two handovers and NextForced.
        "force_change" => (6, 1),
        // Each of 32 validators' keys, and the sets of Session, Aura and GRANDPA.
        "start_session" => (38, 15),
        // Two owners of keys for each of 32 validators; and their keys and their marks.
        "adopt_founders" => (67, 130),
        // The keys, their mark, two owners, the account and its holds; and the two old owners.
        "set_keys" => (6, 8),
        "purge_keys" => (4, 5),
        // NextId, the account and its holds; and the record.
        "create" => (3, 4),
        // The record, the account and its holds; and a page, which is new or goes.
        "update" | "batch" => (3, 4),
        "remove" => (4, 4),
        "destroy" => (3, 3),
        "seal" | "batch_witnessed" => (1, 1),
        // The pages of the history; and the record and the forks. Monero's has its reserved keys too.
        "start" if run == "pallet_zcash_relay" => (6, 8),
        "start" => (25, 27),
        // The record; and the forks.
        "schedule_era" => (1, 2),
        // The record, a page and the quota, with the forks and the time. Monero's has its reserved keys too.
        "submit" if run == "pallet_zcash_relay" => (5, 3),
        "submit" => (6, 4),
        "fork_headers" => (1, 1),
        // The record, and the pages of the block and of the tip.
        "confirm" => (3, 0),
        "read_pages" if run.ends_with("_relay") => (64, 0),
        "write_pages" if run.ends_with("_relay") => (0, 64),
        "read_pages" => (256, 0),
        "write_pages" => (0, 256),
        _ => (0, 0),
    };
    for (run, measurement) in committed().measurements.iter().filter(|it| is_own_pallet(it.0)) {
        for it in &measurement.run.benchmarks {
            let [reads, writes] = [&it.reads, &it.writes].map(|line| it.value(line, &it.largest()));
            assert_eq!((reads, writes), expected(run, &it.name), "{run}::{}", it.name);
        }
    }
}

#[test]
fn each_kind_of_work_is_scaled_on_its_own() {
    let (old, mut new) = (committed(), committed());
    new.profile.nanoseconds.get_mut(&Kind::Wasm).unwrap().value *= 2.0;
    let table = compare::changes(&old, &new, &["pallet_equihash".into()]);
    assert_eq!(table.lines().count(), 11);
    for line in table.lines().skip(1) {
        let change = if line.contains("native_") { "+0.0%" } else { "+100.0%" };
        assert!(line.ends_with(change), "{line}");
    }
}

#[test]
fn a_weight_follows_the_product_and_not_the_machine() {
    let Calibration { profile, measurements, .. } = committed();
    let slope = |product: u64, yardstick: u64| {
        let mut measurement = measurements["pallet_hash_chain"].clone();
        let points = measurement.run.benchmarks.iter_mut().flat_map(|it| &mut it.points);
        points.flat_map(|it| &mut it.nanoseconds).for_each(|time| *time *= product);
        for speeds in &mut measurement.run.probes {
            *speeds.get_mut(&Kind::HashChain).unwrap() *= product as f64;
        }
        let yardsticks = measurement.method.as_mut().unwrap().yardsticks.values_mut();
        yardsticks.flatten().flatten().for_each(|time| *time *= yardstick);
        let mut benchmarks = measurement.run.benchmarks.iter();
        let native = benchmarks.find(|it| it.kind == Kind::HashChain).unwrap();
        measurement.calibrated(&profile, native).slopes["i"] as f64
    };
    assert!((slope(3, 1) / slope(1, 1) - 3.0).abs() < 0.001);
    assert!((slope(3, 3) / slope(1, 1) - 1.0).abs() < 0.001);
}

#[test]
fn a_released_profile_scales_by_the_probes_and_says_so() {
    let mut calibration = committed();
    let released = in_checkout("testing/released/adf9aef/results/profile.toml");
    calibration.profile = Profile::load(&released).unwrap();
    let measurement = &calibration.measurements["pallet_equihash"];
    let native = measurement.run.benchmarks.iter().find(|it| it.kind == Kind::Equihash).unwrap();
    assert_eq!(
        measurement.calibrated(&calibration.profile, native),
        measurement.run.calibrated(&calibration.profile, native)
    );
    assert!(file(&calibration, "pallet_equihash.rs").contains("no yardstick for Equihash"));
}

#[test]
fn doubts_stand_in_the_header_and_at_the_top_of_the_report() {
    let mut calibration = committed();
    let sudo = calibration.measurements.get_mut("pallet_sudo").unwrap();
    sudo.method.as_mut().unwrap().is_brief = true;
    *sudo.run.probes[0].get_mut(&Kind::Wasm).unwrap() *= 100.0;
    sudo.run.benchmarks[0].reads.base += 1;

    let code = file(&calibration, "pallet_sudo.rs");
    let page = report::page(&calibration);
    for doubt in ["a brief run", "Wasm execution drifted", "audit was of other weights"] {
        assert!(code.split("\n\n").next().unwrap().contains(doubt), "{doubt}");
        assert!(page.split("<h2>").next().unwrap().contains(doubt), "{doubt}");
    }
    assert!(!file(&calibration, "pallet_jobs.rs").contains("audit"));
}

#[test]
fn damaged_results_are_refused_by_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let json =
        fs::read_to_string(in_checkout("benchmarking/results/runs/pallet_sudo.json")).unwrap();
    let extra_sample = json.replacen("\"nanoseconds\":[", "\"nanoseconds\":[1,", 1);
    for (contents, cause) in [(&json[..100], "EOF"), (&extra_sample, "some samples")] {
        assay_weights::write(&folder.path().join("runs/pallet_sudo.json"), contents).unwrap();
        let error =
            Calibration::load(folder.path(), &Profile::of_runtime()).unwrap_err().to_string();
        assert!(error.contains("pallet_sudo.json") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_profiles_text_stays_text_in_the_report() {
    let mut calibration = committed();
    calibration.profile.name = "<script>".into();
    let page = report::page(&calibration);
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
    assert!(
        !report::audit_chart(&Audit { reference: "<script>".into(), ..audit() })
            .contains("<script>")
    );
}
