//! The profile and the results of a release still give the weights that they did.

use assay_reference::Profile;
use assay_weights::{Calibration, Output};
use std::{collections::BTreeMap, fs, path::Path};

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testing/released");

fn code_of(file: &str) -> Vec<&str> {
    file.lines().filter(|line| !line.starts_with("//")).collect()
}

#[test]
fn released_results_give_the_released_weights_also_once_they_are_saved_again() {
    for (release, runs) in [("adf9aef", 2), ("32d9b40", 4)] {
        let release = Path::new(RELEASES).join(release);
        let loaded = Calibration::load(&release.join("results"), &Profile::of_runtime()).unwrap();
        assert_eq!(loaded.runs.len(), runs);

        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let output = Output { results: folder, weights: folder, crates: None, template: None };
        let nothing = Calibration { profile: Profile::of_runtime(), runs: BTreeMap::new() };
        output.write(&nothing, &loaded).unwrap();
        assert_eq!(Calibration::load(folder, &nothing.profile).unwrap(), loaded);

        for name in loaded.runs.keys() {
            let today = fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
            let released = fs::read_to_string(release.join(format!("weights/{name}.rs.txt")));
            assert_eq!(code_of(&today), code_of(&released.unwrap()), "{name}");
        }
    }
}
