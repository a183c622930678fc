//! The committed results, and the files that are made from them.

use assay_reference::{Kind, audit::Audit};
use assay_weights::{Benchmark, Results, Run, compare, is_own_pallet, render, report};
use sha2::{Digest, Sha256};
use std::{fs, path::PathBuf};

fn in_checkout(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

fn results() -> Results {
    Results::load(&in_checkout("benchmarking/results")).unwrap()
}

fn audit() -> Audit {
    serde_json::from_slice(&fs::read(in_checkout("benchmarking/results/audit.json")).unwrap())
        .unwrap()
}

#[test]
fn the_weight_files_and_the_chart_are_what_the_raw_results_render_to() {
    let files = render::files(&results());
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
fn every_run_is_from_a_release_build_and_no_audited_call_is_underpriced() {
    assert!(results().runs.values().all(|run| run.machine.build_profile == "release"));
    assert_eq!(audit().underpriced(), [""; 0]);
}

#[test]
fn the_audit_is_of_these_weights() {
    let record = fs::read_to_string(in_checkout("benchmarking/results/audited.sha256")).unwrap();
    for file in fs::read_dir(in_checkout("runtime/src/weights")).unwrap().map(Result::unwrap) {
        let hash = hex::encode(Sha256::digest(fs::read(file.path()).unwrap()));
        let line = format!("{hash}  runtime/src/weights/{}\n", file.file_name().display());
        assert!(record.contains(&line), "the weights have changed; run scripts/audit.sh");
    }
}

#[test]
fn no_base_or_slope_is_lost_and_both_ends_of_each_range_are_covered() {
    for (name, run) in &results().runs {
        for benchmark in &run.benchmarks {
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
        // Keys.
        "verify_hash" | "verify_monero_header" => (1, 0),
        "remove_key" => (1, 1),
        // Keys and LastAddition.
        "add_key" => (2, 2),
        // Keys and Retired. A retired key that is in use stays in Keys.
        "retire_key" => (2, 1),
        "release_key" => (2, 2),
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
        "seal" => (1, 1),
        "read_pages" => (256, 0),
        "write_pages" => (0, 256),
        _ => (0, 0),
    };
    for (run, Run { benchmarks, .. }) in results().runs.iter().filter(|it| is_own_pallet(it.0)) {
        for it in benchmarks {
            let [reads, writes] = [&it.reads, &it.writes].map(|line| it.value(line, &it.largest()));
            assert_eq!((reads, writes), expected(run, &it.name), "{run}::{}", it.name);
        }
    }
}

#[test]
fn each_kind_of_work_is_scaled_on_its_own() {
    let (old, mut new) = (results(), results());
    new.profile.nanoseconds.get_mut(&Kind::RandomxHash).unwrap().value *= 2.0;
    let table = compare::table(&old, &new, &["pallet_randomx".into()]);
    assert_eq!(table.lines().count(), 8);
    for line in table.lines().skip(1) {
        assert!(
            line.ends_with(if line.starts_with("pallet_randomx::hash") {
                "+100.0%"
            } else {
                "+0.0%"
            }),
            "{line}"
        );
    }
}

#[test]
fn a_hash_is_scaled_by_its_probe_but_never_under_the_profiles_time() {
    let Results { profile, mut runs } = results();
    let mut run = runs.remove("pallet_randomx").unwrap();
    let hash: Benchmark = run.benchmarks.iter().find(|it| it.name == "hash").unwrap().clone();
    let with_margin = 1e3 * profile.nanoseconds[&Kind::RandomxHash].value * profile.margin;
    for (probe_over_benchmark, expected) in [(0.5, 2.0 * with_margin), (1.2, with_margin)] {
        let probed = probe_over_benchmark * hash.picoseconds(&hash.points[0]) / 1e3;
        for speeds in &mut run.probes {
            speeds.insert(Kind::RandomxHash, probed);
        }
        assert!((run.calibrated(&profile, &hash).base as f64 - expected).abs() < 2.0);
    }
}

#[test]
fn a_drift_in_speed_is_named() {
    let steady = results().runs["storage"].probes[0].clone();
    let mut slower = steady.clone();
    *slower.get_mut(&Kind::Wasm).unwrap() *= 1.3;
    assert_eq!(compare::drift(&[steady.clone(), steady.clone()]), [""; 0]);
    assert_eq!(
        compare::drift(&[steady, slower]),
        ["this machine's speed at Wasm execution drifted by 30% during the run"]
    );
}

#[test]
fn a_profiles_text_stays_text_in_the_report() {
    let (mut results, mut audit) = (results(), audit());
    (results.profile.name, audit.reference) = ("<script>".into(), "<script>".into());
    let page = report::html(&results, Some(&audit));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
}
