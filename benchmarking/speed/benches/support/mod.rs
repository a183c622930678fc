//! Runs whole programs on the rows of the trie's benchmarks.

#![allow(dead_code, reason = "each benchmark takes what it needs")]

use assay_speed::rows::{MILLION, row};
use assay_testing::{Record, program, with_peak_memory};
use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

/// A finished program: the JSON that it printed, its seconds, and its peak memory in MB.
pub fn run(program: &Path, arguments: &[&str]) -> (Record, f64, u64) {
    let started = Instant::now();
    let (reply, peak_kib) = with_peak_memory(Command::new(program).args(arguments));
    (reply, started.elapsed().as_secs_f64(), peak_kib * 1024 / MILLION)
}

/// As [`run`], for `assay` on one core.
pub fn run_on_one_core(arguments: &[&str]) -> (Record, f64, u64) {
    let assay = program("assay");
    run(Path::new("taskset"), &[&["-c", "0", assay.to_str().unwrap()], arguments].concat())
}

pub fn write_table(file: &Path, rows: u64) {
    let mut csv = BufWriter::new(File::create(file).unwrap());
    writeln!(csv, "key,value,weight").unwrap();
    (0..rows)
        .map(row)
        .for_each(|(key, value, weight)| writeln!(csv, "{key},{value},{weight}").unwrap());
    csv.into_inner().unwrap().sync_all().unwrap();
}

/// Builds the Go program in `source` into `folder`.
pub fn build_go(source: &str, folder: &Path) -> PathBuf {
    let program = folder.join("peer");
    let mut build = Command::new("go");
    build.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(source));
    assert!(build.args(["build", "-o"]).arg(&program).status().unwrap().success());
    program
}
