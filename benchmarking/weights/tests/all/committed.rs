//! The committed results, and the files that are made from them.

use assay_reference::{Kind, Profile};
use assay_weights::{Calibration, Output, Summary, is_own_pallet, write};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn in_checkout(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

fn committed() -> Calibration {
    Calibration::load(&in_checkout("benchmarking/results"), &Profile::of_runtime()).unwrap()
}

fn output(folder: &Path) -> Output<'_> {
    Output { results: folder, weights: folder, crates: None, template: None }
}

#[test]
fn the_weight_files_are_what_the_results_render_to() {
    let (weights, crates) = (in_checkout("runtime/src/weights"), in_checkout("pallets"));
    let output = Output { crates: Some(&crates), ..output(&weights) };
    let files = output.weight_files(&committed()).unwrap();
    for (path, contents) in &files {
        assert_eq!(&fs::read_to_string(path).unwrap(), contents, "{path:?}");
    }
    for entry in fs::read_dir(&weights).unwrap() {
        let path = entry.unwrap().path();
        assert!(path.ends_with("mod.rs") || files.iter().any(|(it, _)| *it == path), "{path:?}");
    }
}

#[test]
fn every_benchmark_was_timed_in_full_in_a_release_build() {
    for origin in committed().origins() {
        assert!(origin.machine.build_profile == "release" && !origin.is_brief, "{origin:?}");
    }
}

#[test]
fn no_base_or_slope_is_lost_and_both_ends_of_each_range_are_covered() {
    for (name, run) in &committed().runs {
        for benchmark in &run.benchmarks {
            let (line, which) = (benchmark.fit(1.0), format!("{name}::{}", benchmark.name));
            // Zcash has no hidden payments, so nothing is charged this weight.
            if which == "pallet_zcash_relay::confirm_payment" {
                continue;
            }
            assert!(line.base > 0, "{which}");
            // Some of the SDK's components change nothing. All of Assay's do.
            let has_every_slope = line.slopes.len() == benchmark.components.len();
            assert!(has_every_slope || !is_own_pallet(name), "{which}");
            for component in 0..benchmark.components.len().max(1) {
                let sweep = benchmark.sweep(component);
                for end in [sweep[0], sweep[sweep.len() - 1]] {
                    assert!(benchmark.value(&line, &end.at) >= 1_000 * end.time, "{which}");
                }
            }
            let proof_size = benchmark.value(&benchmark.proof_size, &benchmark.largest());
            assert!(proof_size < 5 << 20, "{which}");
        }
    }
}

#[test]
fn an_extrinsic_touches_no_storage_but_the_account_that_its_extensions_pay_for() {
    let overhead = &committed().runs["overhead"];
    for benchmark in overhead.benchmarks.iter().filter(|it| it.name != "block") {
        // The second write is the extrinsic's own bytes, which never reach the database.
        assert_eq!((benchmark.reads.slopes["n"], benchmark.writes.slopes["n"]), (1, 2));
    }
}

#[test]
fn each_kind_of_work_is_scaled_on_its_own() {
    let (old, mut new) = (committed(), committed());
    new.profile.nanoseconds.get_mut(&Kind::Wasm).unwrap().value *= 2.0;
    let table = Summary::new(&old, &new).to_string();
    let rows: Vec<_> = table.lines().filter(|line| line.starts_with("pallet_equihash")).collect();
    assert_eq!(rows.len(), 10);
    for row in rows {
        let change = if row.contains("native_") { "+0.0%" } else { "+100.0%" };
        assert!(row.ends_with(change), "{row}");
    }
}

#[test]
fn the_table_says_whether_it_has_database_weights() {
    let mut calibration = committed();
    let table = |it: &Calibration| Summary::new(it, it).to_string();
    assert!(table(&calibration).contains("with database weights"));
    calibration.runs.remove("storage");
    assert!(table(&calibration).contains("without database weights"));
}

#[test]
fn damaged_results_are_refused_by_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let json =
        fs::read_to_string(in_checkout("benchmarking/results/runs/pallet_sudo.json")).unwrap();
    let load = |contents: &str| {
        write(&folder.path().join("runs/pallet_sudo.json"), contents).unwrap();
        Calibration::load(folder.path(), &Profile::of_runtime())
    };
    for (contents, cause) in [
        (json[..100].into(), "EOF"),
        (json.replacen("\"nanoseconds\":[", "\"nanoseconds\":[1,", 1), "some samples"),
        (json.replacen("\"at\":[]", "\"at\":[1]", 1), "some samples"),
        (json.replacen("\"version\":2", "\"version\":3", 1), "newer assay-node"),
    ] {
        let error = load(&contents).unwrap_err().to_string();
        assert!(error.contains("pallet_sudo.json") && error.contains(cause), "{error}");
    }
    let as_windows_saves_it = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    assert_eq!(load(&as_windows_saves_it).unwrap(), load(&json).unwrap());
}

#[test]
fn the_report_opens_with_the_weights_draws_only_components_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut calibration = committed();
    calibration.profile.name = "<script>".into();
    output(folder.path()).write(&committed(), &calibration).unwrap();

    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(page.split("<h2>").next().unwrap().contains("<td>pallet_sudo::set_key<td>"));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
    let benchmarks = calibration.runs.values().flat_map(|run| &run.benchmarks);
    assert_eq!(
        page.matches("<svg").count(),
        benchmarks.map(|it| it.components.len()).sum::<usize>()
    );
}
