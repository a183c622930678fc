//! The profile and the raw results of a release still mean what they did.

use assay_reference::audit::Audit;
use assay_weights::{Results, render};
use std::{fs, path::Path};

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testing/released/adf9aef");

#[test]
fn released_results_give_the_released_weights() {
    let release = Path::new(RELEASE);
    let files = render::files(&Results::load(&release.join("results")).unwrap());
    assert_eq!(files.len(), 2);
    for (name, contents) in files {
        let released = fs::read_to_string(release.join(format!("weights/{name}.txt"))).unwrap();
        assert_eq!(contents, released);
    }
}

#[test]
fn a_released_audit_opens() {
    let json = fs::read(Path::new(RELEASE).join("results/audit.json")).unwrap();
    let audit: Audit = serde_json::from_slice(&json).unwrap();
    assert_eq!(audit.calls.iter().map(|call| call.cases.len()).sum::<usize>(), 51);
}
