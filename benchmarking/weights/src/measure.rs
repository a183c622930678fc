//! Runs the node's benchmark commands, and reads what they write.

use crate::{
    Result,
    fit::{Benchmark, Point},
    pallet::{Pallet, Times},
    results::{OVERHEAD, STORAGE},
};
use assay_reference::Kind;
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// How many values of each component are measured.
const STEPS: u32 = 6;

/// The benchmarks of each subject.
pub type Measurements = BTreeMap<String, Vec<Benchmark>>;

/// A node's program, and how it is to measure.
pub struct Node {
    /// The program.
    pub program: PathBuf,
    /// The instruction cap.
    pub cap: String,
    /// Takes a fraction of the time, and gives figures that are good only for testing the pipeline.
    pub is_brief: bool,
}

impl Node {
    /// The names of all that can be measured: each pallet, the overheads, and storage.
    pub fn subjects(&self) -> Result<Vec<String>> {
        Ok([self.pallet_paths(None)?, vec![OVERHEAD.into(), STORAGE.into()]].concat())
    }

    /// How often [`Self::pass`] should be run.
    ///
    /// Many short passes spread each benchmark's samples over minutes, so that some fall in a quiet spell.
    pub fn passes(&self) -> usize {
        if self.is_brief { 1 } else { 15 }
    }

    /// Measures `subjects` once more, and adds the samples to `all`.
    pub fn pass(&self, number: usize, subjects: &[String], all: &mut Measurements) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (others, pallets): (Vec<_>, Vec<_>) = subjects
            .iter()
            .map(String::as_str)
            .partition(|name| [OVERHEAD, STORAGE].contains(name));
        let mut measured = Measurements::new();
        if !pallets.is_empty() {
            let pallets = self.pallets(None, &pallets, if self.is_brief { 1 } else { 3 })?;
            measured.extend(pallets.into_iter().map(|pallet| (pallet.name, pallet.benchmarks)));
        }
        // These two take longer, and spread their own samples.
        if others.contains(&OVERHEAD) && number.is_multiple_of(3) {
            measured.insert(OVERHEAD.into(), self.overhead(folder.path())?);
        }
        if others.contains(&STORAGE) && number.is_multiple_of(8) {
            measured.insert(STORAGE.into(), self.storage(folder.path())?);
        }

        for (subject, benchmarks) in measured {
            let Some(earlier) = all.get_mut(&subject) else {
                all.insert(subject, benchmarks);
                continue;
            };
            let points = earlier.iter_mut().flat_map(|it| &mut it.points);
            for (point, more) in points.zip(benchmarks.into_iter().flat_map(|it| it.points)) {
                point.nanoseconds.extend(more.nanoseconds);
            }
        }
        Ok(())
    }

    /// The paths of the pallets that have benchmarks in `runtime`, or in the node's own.
    pub(crate) fn pallet_paths(&self, runtime: Option<&Path>) -> Result<Vec<String>> {
        let list =
            self.benchmark_pallet(Path::new("."), runtime, &["--list=pallets", "--no-csv-header"])?;
        Ok(list.lines().map(String::from).collect())
    }

    /// Runs and verifies each benchmark of `paths`, `repeats` times at each point.
    pub(crate) fn pallets(
        &self,
        runtime: Option<&Path>,
        paths: &[&str],
        repeats: u32,
    ) -> Result<Vec<Pallet>> {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        // FRAME's raw results leave out the keys that were touched, so its template gives their cost.
        fs::write(folder.join("storage.hbs"), include_str!("storage.hbs"))?;
        let flags = format!(
            "--extrinsic * --min-duration 0 --steps {STEPS} --repeat {repeats} \
             --json-file times.json --template storage.hbs --output ."
        );
        let paths = paths.join(",");
        let arguments: Vec<_> = flags.split(' ').chain(["--pallet", &paths]).collect();
        self.benchmark_pallet(folder, runtime, &arguments)?;

        let times: Vec<Times> = serde_json::from_slice(&fs::read(folder.join("times.json"))?)?;
        let mut pallets = Vec::new();
        for entry in fs::read_dir(folder)? {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "rs") {
                pallets.push(Pallet::read(&file, &times)?);
            }
        }
        pallets.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(pallets)
    }

    fn overhead(&self, folder: &Path) -> Result<Vec<Benchmark>> {
        let effort = if self.is_brief {
            "--warmup 1 --repeat 2 --max-ext-per-block 5"
        } else {
            "--warmup 5 --repeat 30 --max-ext-per-block 1000"
        };
        self.benchmark(
            folder,
            &format!("overhead --chain dev --enable-trie-cache --weight-path . {effort}"),
        )?;
        // The command gives its statistics only as comments in the files that it writes.
        let fastest = |name: &str| -> Result<Benchmark> {
            let text = fs::read_to_string(folder.join(format!("{name}_weights.rs")))?;
            let time = text.split("Min, Max:").nth(1).and_then(|rest| rest.split(',').next());
            let time = time.ok_or("`benchmark overhead` gave no times")?.trim().replace('_', "");
            Ok(constant(name, Kind::Wasm, vec![time.parse()?]))
        };
        Ok(vec![fastest("block")?, fastest("extrinsic")?])
    }

    fn storage(&self, folder: &Path) -> Result<Vec<Benchmark>> {
        #[derive(Deserialize)]
        struct Record {
            ns_per_size: Vec<(u64, u64)>,
        }

        let state = if self.is_brief {
            "--chain dev --batch-size 10"
        } else {
            "--chain populated --batch-size 5000"
        };
        let cache = "--enable-trie-cache --trie-cache-size 1073741824 --disable-pov-recorder";
        let files = "--json-read-path read.json --json-write-path write.json --weight-path .";
        self.benchmark(folder, &format!("storage --state-version 1 {state} {cache} {files}"))?;
        // A sample is the mean of thousands of accesses, slow ones included, as a block would make.
        let means = |name: &str| -> Result<Benchmark> {
            let record: Record =
                serde_json::from_slice(&fs::read(folder.join(format!("{name}.json")))?)?;
            let groups = record.ns_per_size.chunks(record.ns_per_size.len().div_ceil(21).max(1));
            let mean = |group: &[(u64, u64)]| {
                group.iter().map(|(_, time)| time).sum::<u64>() / group.len() as u64
            };
            Ok(constant(name, Kind::Storage, groups.map(mean).collect()))
        };
        Ok(vec![means("read")?, means("write")?])
    }

    fn benchmark_pallet(
        &self,
        folder: &Path,
        runtime: Option<&Path>,
        arguments: &[&str],
    ) -> Result<String> {
        let mut command = self.command(folder);
        // A parachain's runtime imports one that its benchmarks do not call.
        command.args(["pallet", "--allow-missing-host-functions"]).args(arguments);
        if let Some(runtime) = runtime {
            command.arg("--runtime").arg(runtime);
        }
        output_of(&mut command, "pallet")
    }

    fn benchmark(&self, folder: &Path, arguments: &str) -> Result<String> {
        output_of(self.command(folder).args(arguments.split(' ')), arguments)
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(folder).args(["benchmark", "--cpu-cap", &self.cap]);
        command
    }
}

fn output_of(command: &mut Command, what: &str) -> Result<String> {
    let result = command.output();
    let result =
        result.map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    if !result.status.success() {
        let errors = String::from_utf8_lossy(&result.stderr);
        return Err(format!("`benchmark {what}` failed:\n{errors}").into());
    }
    Ok(String::from_utf8(result.stdout)?)
}

fn constant(name: &str, kind: Kind, nanoseconds: Vec<u64>) -> Benchmark {
    let (components, reads, writes, proof_size) = Default::default();
    let points = vec![Point { at: Vec::new(), nanoseconds }];
    Benchmark { name: name.into(), kind, components, reads, writes, proof_size, points }
}
