//! The profile and the raw results of a release still mean what they did.

use assay_reference::{Kind, Profile, audit::Audit};
use assay_weights::{Calibration, Results, compare, render};
use std::{fs, path::Path};

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testing/released/adf9aef");

fn results() -> Results {
    Results::load(&Path::new(RELEASE).join("results")).unwrap()
}

#[test]
fn released_results_give_the_released_weights() {
    let release = Path::new(RELEASE);
    let files = render::files(&results());
    assert_eq!(files.len(), 2);
    for (name, contents) in files {
        let released = fs::read_to_string(release.join(format!("weights/{name}.txt"))).unwrap();
        assert_eq!(contents, released);
    }
}

#[test]
fn results_with_yardsticks_give_the_released_weights() {
    let release = Path::new(RELEASE).with_file_name("32d9b40");
    let profile = Profile::load(&release.join("results/profile.toml")).unwrap();
    let calibration = Calibration::load(&release.join("results"), &profile).unwrap();
    let (audit, _) = calibration.audit().unwrap();
    assert_eq!(audit.calls.iter().map(|call| call.cases.len()).sum::<usize>(), 165);

    let code_of =
        |file: &str| file.lines().filter(|line| !line.starts_with("//")).collect::<String>();
    let files = render::weight_files(&calibration, None).unwrap();
    assert_eq!(files.len(), 4);
    for (name, contents) in files {
        let released = fs::read_to_string(release.join(format!("weights/{name}.txt"))).unwrap();
        assert_eq!(code_of(&contents), code_of(&released), "{name}");
    }
}

#[test]
fn a_released_audit_opens() {
    let json = fs::read(Path::new(RELEASE).join("results/audit.json")).unwrap();
    let audit: Audit = serde_json::from_slice(&json).unwrap();
    assert_eq!(audit.calls.iter().map(|call| call.cases.len()).sum::<usize>(), 51);
}

#[test]
fn a_hash_is_scaled_by_its_probe_but_never_under_the_profiles_time() {
    let Results { profile, mut runs } = results();
    let mut run = runs.remove("pallet_randomx").unwrap();
    let hash = run.benchmarks.iter().find(|it| it.name == "hash").unwrap().clone();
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
