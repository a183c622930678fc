//! Runs the node's benchmark commands, and reads what they write.

use crate::{
    Benchmark, Line, Point, Result,
    kinds::kind_of,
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
        let pallets = self.benchmark(Path::new("."), "pallet --list=pallets --no-csv-header")?;
        Ok(pallets.split_whitespace().chain([OVERHEAD, STORAGE]).map(String::from).collect())
    }

    /// How often [`Self::pass`] should be run.
    ///
    /// Many short passes spread each benchmark's samples over minutes, so that some fall in a quiet spell.
    pub fn passes(&self) -> usize {
        if self.is_brief { 1 } else { 10 }
    }

    /// Measures `subjects` once more, and adds the samples to `all`.
    pub fn pass(&self, number: usize, subjects: &[String], all: &mut Measurements) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (others, pallets): (Vec<_>, Vec<_>) = subjects
            .iter()
            .map(String::as_str)
            .partition(|name| [OVERHEAD, STORAGE].contains(name));
        let mut measured = if pallets.is_empty() {
            Measurements::new()
        } else {
            self.pallets(folder.path(), &pallets)?
        };
        // These two take longer, and spread their own samples.
        if others.contains(&OVERHEAD) && number.is_multiple_of(3) {
            measured.insert(OVERHEAD.into(), self.overhead(folder.path())?);
        }
        if others.contains(&STORAGE) && number == 0 {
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

    fn pallets(&self, folder: &Path, pallets: &[&str]) -> Result<Measurements> {
        #[derive(Deserialize)]
        struct Times {
            pallet: String,
            benchmark: String,
            time_results: Vec<Time>,
        }
        #[derive(Deserialize)]
        struct Time {
            components: Vec<(String, u32)>,
            extrinsic_time: u64,
        }
        #[derive(Deserialize)]
        struct Storage {
            name: String,
            reads: Line,
            writes: Line,
            proof_size: Line,
        }

        // FRAME's raw results leave out the keys that were touched, so its template gives their cost.
        fs::write(folder.join("storage.hbs"), include_str!("storage.hbs"))?;
        let effort = if self.is_brief { "--steps 2 --repeat 1" } else { "--steps 6 --repeat 3" };
        let files = "--json-file times.json --template storage.hbs --output .";
        let which = format!("--pallet {} --extrinsic *", pallets.join(","));
        self.benchmark(folder, &format!("pallet {which} --min-duration 0 {effort} {files}"))?;
        let times: Vec<Times> = serde_json::from_slice(&fs::read(folder.join("times.json"))?)?;

        let benchmark = |pallet: &str, Storage { name, reads, writes, proof_size }| {
            let mut components = Vec::new();
            let mut points = BTreeMap::<_, Vec<_>>::new();
            let batches = times.iter().filter(|it| it.pallet == pallet && it.benchmark == name);
            for time in batches.flat_map(|it| &it.time_results) {
                let at: Vec<u32>;
                (components, at) = time.components.iter().cloned().unzip();
                points.entry(at).or_default().push(time.extrinsic_time);
            }
            let points =
                points.into_iter().map(|(at, nanoseconds)| Point { at, nanoseconds }).collect();
            let kind = kind_of(pallet, &name)?;
            Ok(Benchmark { kind, name, components, reads, writes, proof_size, points })
        };
        let of_pallet = |pallet: &&str| {
            let storage = fs::read(folder.join(format!("{pallet}.rs")))?;
            let entries = serde_json::Deserializer::from_slice(&storage).into_iter();
            let benchmarks =
                entries.map(|entry| benchmark(pallet, entry?)).collect::<Result<_>>()?;
            Ok((pallet.to_string(), benchmarks))
        };
        pallets.iter().map(of_pallet).collect()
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

    fn benchmark(&self, folder: &Path, arguments: &str) -> Result<String> {
        let mut command = Command::new(&self.program);
        command
            .current_dir(folder)
            .arg("benchmark")
            .args(arguments.split(' '))
            .args(["--cpu-cap", &self.cap]);
        let result =
            command.output().map_err(|error| format!("cannot run {:?}: {error}", self.program))?;
        if !result.status.success() {
            return Err(format!(
                "`benchmark {arguments}` failed:\n{}",
                String::from_utf8_lossy(&result.stderr)
            )
            .into());
        }
        Ok(String::from_utf8(result.stdout)?)
    }
}

fn constant(name: &str, kind: Kind, nanoseconds: Vec<u64>) -> Benchmark {
    let (components, reads, writes, proof_size) = Default::default();
    let points = vec![Point { at: Vec::new(), nanoseconds }];
    Benchmark { name: name.into(), kind, components, reads, writes, proof_size, points }
}
