//! A pallet's benchmarks, from the files that the SDK's command writes.

use crate::{
    Result,
    fit::{Benchmark, Line, Point},
    kinds::kind_of,
};
use assay_reference::Kind;
use serde::Deserialize;
use std::{collections::BTreeMap, fs, path::Path};

/// One instance of a pallet.
pub struct Pallet {
    /// What its files are called.
    pub name: String,
    /// Its path in the runtime, such as `pallet_jobs` or `crate::gate`.
    pub path: String,
    pub instance: String,
    pub benchmarks: Vec<Benchmark>,
}

/// One benchmark's entry in the raw results.
#[derive(Deserialize)]
pub struct Times {
    pallet: String,
    instance: String,
    benchmark: String,
    time_results: Vec<Time>,
}

#[derive(Deserialize)]
struct Time {
    components: Vec<(String, u32)>,
    extrinsic_time: u64,
}

/// What `storage.hbs` writes.
#[derive(Deserialize)]
struct StorageFile {
    path: String,
    instance: String,
    benchmarks: Vec<Storage>,
}

#[derive(Deserialize)]
struct Storage {
    name: String,
    reads: Line,
    writes: Line,
    proof_size: Line,
}

impl Pallet {
    /// Joins a `file` that `storage.hbs` wrote with the pallet's `times`.
    pub fn read(file: &Path, times: &[Times]) -> Result<Self> {
        let StorageFile { path, instance, benchmarks } = serde_json::from_slice(&fs::read(file)?)?;
        let benchmark = |Storage { name, reads, writes, proof_size }| {
            let is_its_own =
                |it: &&Times| it.pallet == path && it.instance == instance && it.benchmark == name;
            let mut components = Vec::new();
            let mut points = BTreeMap::<_, Vec<_>>::new();
            for time in times.iter().filter(is_its_own).flat_map(|it| &it.time_results) {
                let at: Vec<u32>;
                (components, at) = time.components.iter().cloned().unzip();
                points.entry(at).or_default().push(time.extrinsic_time);
            }
            let points =
                points.into_iter().map(|(at, nanoseconds)| Point { at, nanoseconds }).collect();
            let kind = kind_of(&path, &name).unwrap_or(Kind::Wasm);
            Benchmark { kind, name, components, reads, writes, proof_size, points }
        };
        let benchmarks = benchmarks.into_iter().map(benchmark).collect();

        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_local = path.starts_with("crate::");
        let name = stem.strip_prefix("crate_").filter(|_| is_local).unwrap_or(&stem).into();
        Ok(Self { name, path, instance, benchmarks })
    }
}
