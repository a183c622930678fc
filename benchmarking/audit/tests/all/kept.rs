//! The committed audit, and those of releases.

use assay_audit::{Audit, Kept, Validation};
use assay_reference::Profile;
use assay_weights::Calibration;
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

const RESULTS: &str = "benchmarking/results";

fn in_checkout(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

fn load(folder: &str) -> (Calibration, Kept) {
    let folder = in_checkout(folder);
    let calibration = Calibration::load(&folder, &Profile::of_runtime()).unwrap();
    (calibration, Kept::load(&folder).unwrap().unwrap())
}

#[test]
fn the_committed_weights_have_passed_an_audit() {
    let (calibration, kept) = load(RESULTS);
    assert_eq!(kept.vouches_for(&calibration), Ok(()), "run scripts/audit.sh");
    let [.., (name, chart), _] = kept.files().unwrap();
    assert!(fs::read_to_string(in_checkout(RESULTS).join(name)).unwrap() == chart, "{name}");
}

#[test]
fn the_audit_has_measured_what_benchmark_machine_asks_of_a_disk() {
    let disk = load(RESULTS).1.audit.disk;
    assert!(disk.len() == 2 && disk.iter().all(|load| load.writes_per_second > 0.0), "{disk:?}");
}

#[test]
fn only_a_whole_audit_of_these_weights_is_kept_and_a_failed_one_is_named() {
    let (mut calibration, earlier) = load(RESULTS);
    let objection = |calibration: &Calibration, field: &str, value: Value| {
        let mut json = serde_json::to_value(&earlier.audit).unwrap();
        *json.pointer_mut(field).unwrap() = value;
        let audit: Audit = serde_json::from_value(json).unwrap();
        match Kept::new(audit, calibration, Some(&earlier)) {
            Ok(kept) => kept.vouches_for(calibration).unwrap_err(),
            Err(refusal) => refusal.to_string(),
        }
    };
    for (field, value, cause) in [
        ("/is_partial", json!(true), "--call"),
        ("/reference", json!("mine"), "another reference machine"),
        ("/runtime/spec_name", json!("mine"), "another runtime"),
        ("/machine/date", json!("2020-01-01"), "older"),
        ("/calls/0/ratio", json!(1.5), "longer than its weight"),
        ("/calls/0/cases/0/heap_bytes", json!(129 << 20), "of heap"),
        ("/without_dataset/0/ratio", json!(1.5), "without the dataset"),
    ] {
        assert!(objection(&calibration, field, value).contains(cause), "{field}");
    }
    calibration.profile.margin += 1.0;
    assert!(objection(&calibration, "/is_short", json!(false)).contains("changed since"));
    assert!(earlier.vouches_for(&calibration).unwrap_err().contains("other weights"));
}

#[test]
fn a_profiles_text_stays_text_in_the_page_and_the_chart() {
    let (_, mut kept) = load(RESULTS);
    kept.audit.reference = "<script>".into();
    let [.., (_, chart), (_, page)] = kept.files().unwrap();
    for file in [chart, page] {
        assert!(file.contains("&lt;script&gt;") && !file.contains("<script>"));
    }
}

#[test]
fn released_audits_open_and_still_vouch_for_their_weights() {
    assert_eq!(load("testing/released/adf9aef/results").1.audit.cases().count(), 51);
    let (calibration, kept) = load("testing/released/32d9b40/results");
    assert_eq!(kept.audit.cases().count(), 165);
    assert_eq!(kept.vouches_for(&calibration), Ok(()));
}

#[test]
fn a_parachains_block_fails_for_its_proof_or_for_the_time_of_its_validation() {
    let valid = Validation {
        pov_bytes: 10 << 20,
        proof_ratio: 1.0,
        proof_ratio_without_reclaim: 1.0,
        reference_seconds: 2.0,
        heap_bytes: 1,
    };
    let verdict = |validation| {
        let mut audit = load(RESULTS).1.audit;
        audit.calls[0].cases[0].validation = Some(validation);
        audit.check()
    };
    assert_eq!(verdict(valid.clone()), Ok(()));
    for (validation, cause) in [
        (Validation { proof_ratio: 1.01, ..valid }, "larger proof"),
        (Validation { proof_ratio_without_reclaim: 1.01, ..valid }, "larger proof"),
        (Validation { pov_bytes: 11 << 20, ..valid }, "10 MiB"),
        (Validation { reference_seconds: 2.1, ..valid }, "2 s"),
    ] {
        assert!(verdict(validation).unwrap_err().contains(cause), "{cause}");
    }
}
