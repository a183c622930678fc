//! Real headers and other implementations' results, read from the folder that `ASSAY_VECTORS` names.

use crate::Record;
use std::{env, fs, path::Path};

/// Declares tests that need the vectors. Without `ASSAY_VECTORS` they show as ignored.
#[cfg(has_vectors)]
#[macro_export]
macro_rules! vector_tests {
    ($($test:item)*) => { $(#[test] $test)* };
}

/// Declares tests that need the vectors. Without `ASSAY_VECTORS` they show as ignored.
#[cfg(not(has_vectors))]
#[macro_export]
macro_rules! vector_tests {
    ($($test:item)*) => { $(#[test] #[ignore = "needs ASSAY_VECTORS"] $test)* };
}

/// The records of `NAME.jsonl`, of which there is at least one.
pub fn vectors(name: &str) -> Vec<Record> {
    let folder = env::var_os("ASSAY_VECTORS").expect("ASSAY_VECTORS is set");
    // Tests run in their own crate's folder, but a relative path is meant from the workspace's.
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = workspace.join(folder).join(name).with_extension("jsonl");
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let records: Vec<Record> = text.lines().map(Record::parse).collect();
    assert!(!records.is_empty(), "{path:?} is empty");
    records
}
