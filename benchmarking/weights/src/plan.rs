//! Measures a runtime: each benchmark in turn with its yardstick, in many short passes.

use crate::{
    Result,
    calibration::Calibration,
    kinds::{KINDS_FILE, is_own_pallet, kind_of},
    measure::{Measurements, Node},
    measurement::{Measurement, Method},
    pallet::Pallet,
    results::{OVERHEAD, Run, STORAGE},
    timer::Timer,
};
use assay_reference::{Blob, Hardware, Kind, Machine, Probes, Profile, Speeds, Yardsticks, quiet};
use std::{
    collections::BTreeMap,
    fs,
    iter::zip,
    path::Path,
    time::{Duration, Instant},
};
use tempfile::NamedTempFile;

/// What to measure.
pub struct Plan<'a> {
    /// The node, whose own commands find each benchmark's reads and writes.
    pub node: Node,
    /// A runtime with the benchmark API.
    pub runtime: &'a Blob,
    /// Whether that is the node's own, of which alone the overheads can be measured.
    pub is_built_in: bool,
    /// The pallets, `overhead` or `storage`. None means all.
    pub subjects: &'a [String],
    /// Takes this for the reference machine, even if the profile does not recognise it.
    pub measures_profile: bool,
    /// The folder of the results. A measured profile describes its disk.
    pub folder: &'a Path,
}

/// A pallet's samples so far, and the yardstick's picoseconds beside each.
struct Samples {
    pallet: Pallet,
    yardsticks: BTreeMap<String, Vec<Vec<u64>>>,
}

impl Plan<'_> {
    /// Replaces the runs of `calibration` that were asked for, and gives their names.
    pub fn run(&self, calibration: &mut Calibration, say: &dyn Fn(&str)) -> Result<Vec<String>> {
        let machine = Machine::this();
        machine.ensure_release_build()?;
        let started = Instant::now();
        let file = self.runtime_file(calibration)?;

        let known = self.node.pallet_paths(Some(file.path()))?;
        let (paths, others) = self.select(&known)?;
        if self.subjects.is_empty() {
            forget_absent_pallets(calibration, &known, say);
        }
        let mut samples = self.find_points(file.path(), &paths, say)?;

        let timer = Timer::new(self.runtime)?;
        let mut probes = Probes::new(calibration.profile.cap());
        let mut speeds = vec![probes.all()?];
        let mut constants = Measurements::new();
        let passes = self.node.passes();
        for pass in 0..passes {
            say(&format!("Pass {} of {passes}, after {} s", pass + 1, started.elapsed().as_secs()));
            for pallet in &mut samples {
                pallet.take_more(&timer, probes.yardsticks())?;
            }
            self.node.pass(pass, &others, &mut constants)?;
            speeds.push(probes.all()?);
        }
        say(&format!("Measured in {} s.", started.elapsed().as_secs()));

        let measurement = |subject, benchmarks, yardsticks| {
            let run = Run { machine: machine.clone(), probes: speeds.clone(), benchmarks };
            let is_brief = self.node.is_brief;
            let method = Method { runtime: self.runtime.id(), subject, is_brief, yardsticks };
            Measurement { run, method: Some(method) }
        };
        let mut measured = BTreeMap::new();
        for Samples { pallet, yardsticks } in samples {
            measured.insert(pallet.name, measurement(pallet.path, pallet.benchmarks, yardsticks));
        }
        for (name, benchmarks) in constants {
            measured.insert(name.clone(), measurement(name, benchmarks, BTreeMap::new()));
        }
        let names = measured.keys().cloned().collect();
        calibration.measurements.extend(measured);

        if self.measures_profile || calibration.profile.recognises(&machine) {
            let yardsticks = probes.yardsticks().all()?;
            calibration.profile =
                self.measured(&calibration.profile, &machine, &speeds, &yardsticks)?;
            say("This is the reference machine, so its profile now holds measured speeds.");
        }
        Ok(names)
    }

    /// Replaces only the proof sizes of the pallets that were asked for, and gives their names.
    pub fn recount(&self, calibration: &mut Calibration) -> Result<Vec<String>> {
        let file = self.runtime_file(calibration)?;
        let known = self.node.pallet_paths(Some(file.path()))?;
        let (paths, _) = self.select(&known)?;
        if paths.is_empty() {
            return Err("only a pallet has proof sizes to count".into());
        }
        let mut names = Vec::new();
        for pallet in self.node.pallets(Some(file.path()), &paths, 1)? {
            calibration.take_proof_sizes(&pallet.name, &pallet.benchmarks)?;
            names.push(pallet.name);
        }
        Ok(names)
    }

    /// The runtime as a file for the node's commands, unless `calibration` is of another.
    fn runtime_file(&self, calibration: &Calibration) -> Result<NamedTempFile> {
        let spec_name = self.runtime.id().spec_name;
        if let Some(old) = calibration.spec_name().filter(|old| **old != spec_name) {
            return Err(format!(
                "the results in {:?} are of the runtime {old:?}, and this is {spec_name:?}",
                self.folder
            )
            .into());
        }
        let file = NamedTempFile::new()?;
        fs::write(&file, self.runtime.code())?;
        Ok(file)
    }

    /// The paths of the pallets to measure, and the other subjects.
    fn select<'a>(&self, pallets: &'a [String]) -> Result<(Vec<&'a str>, Vec<String>)> {
        let others: &[&str] = if self.is_built_in { &[OVERHEAD, STORAGE] } else { &[STORAGE] };
        let known = || pallets.iter().map(String::as_str).chain(others.iter().copied());
        let names = |subject: &str, path: &str| {
            path == subject || path.strip_prefix("crate::") == Some(subject)
        };
        if let Some(unknown) = self.subjects.iter().find(|it| !known().any(|path| names(it, path)))
        {
            let choices = known().collect::<Vec<_>>().join(", ");
            return Err(format!("there is no {unknown:?} to measure; choose from {choices}").into());
        }

        let is_named = |path: &str| self.subjects.iter().any(|subject| names(subject, path));
        let is_all = self.subjects.is_empty();
        let paths = pallets.iter().map(String::as_str).filter(|path| is_all || is_named(path));
        // Storage is the node's, which another chain need not share.
        let others = others.iter().filter(|name| (is_all && self.is_built_in) || is_named(name));
        Ok((paths.collect(), others.map(ToString::to_string).collect()))
    }

    fn find_points(
        &self,
        runtime: &Path,
        paths: &[&str],
        say: &dyn Fn(&str),
    ) -> Result<Vec<Samples>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        say("Checking each benchmark, and counting its reads and writes");
        let pallets = self.node.pallets(Some(runtime), paths, 1)?;
        for Pallet { path, benchmarks, .. } in &pallets {
            let Some(undeclared) = benchmarks.iter().find(|it| kind_of(path, &it.name).is_none())
            else {
                continue;
            };
            // Another runtime may have a pallet of its own under one of Assay's names.
            if self.is_built_in && is_own_pallet(path) {
                let name = &undeclared.name;
                return Err(
                    format!("declare the kind of work of {path}::{name} in {KINDS_FILE}").into()
                );
            }
            say(&format!("{path} declares no kind of work, so it counts as Wasm."));
        }
        Ok(pallets.into_iter().map(Samples::new).collect())
    }

    fn measured(
        &self,
        profile: &Profile,
        machine: &Machine,
        probes: &[Speeds],
        yardsticks: &Speeds,
    ) -> Result<Profile> {
        let typical = |kind: &Kind| (*kind, quiet(probes.iter().map(|speeds| speeds[kind])));
        let typical: Speeds = Kind::ALL.iter().map(typical).collect();
        let mut hardware = BTreeMap::new();
        for check in Hardware::ALL {
            hardware.insert(*check, check.measure(Duration::from_secs(2), self.folder)?);
        }
        Ok(profile.measured(machine, &typical, &hardware).with_yardsticks(machine, yardsticks))
    }
}

fn forget_absent_pallets(calibration: &mut Calibration, known: &[String], say: &dyn Fn(&str)) {
    calibration.measurements.retain(|name, measurement| {
        let subject = measurement.method.as_ref().map_or(name, |method| &method.subject);
        let is_kept = known.contains(subject) || [OVERHEAD, STORAGE].contains(&name.as_str());
        if !is_kept {
            say(&format!("The runtime has no {subject}, so its results and its weights will go."));
        }
        is_kept
    });
}

impl Samples {
    /// Drops the times that `pallet` came with, which had no yardstick beside them.
    fn new(mut pallet: Pallet) -> Self {
        let mut yardsticks = BTreeMap::new();
        for benchmark in &mut pallet.benchmarks {
            benchmark.points.iter_mut().for_each(|point| point.nanoseconds.clear());
            yardsticks.insert(benchmark.name.clone(), vec![Vec::new(); benchmark.points.len()]);
        }
        Self { pallet, yardsticks }
    }

    /// One more sample of each point, between two turns of its yardstick.
    fn take_more(&mut self, timer: &Timer<'_>, yardsticks: &mut Yardsticks) -> Result<()> {
        for index in 0..self.pallet.benchmarks.len() {
            let benchmark = &self.pallet.benchmarks[index];
            let mut samples = Vec::new();
            let mut before = yardsticks.turn(benchmark.kind)?;
            for point in &benchmark.points {
                let time = timer.time(&self.pallet, benchmark, &point.at)?;
                let after = yardsticks.turn(benchmark.kind)?;
                samples.push((time, 1e3 * f64::midpoint(before, after)));
                before = after;
            }

            let benchmark = &mut self.pallet.benchmarks[index];
            let beside = self.yardsticks.entry(benchmark.name.clone()).or_default();
            for ((point, beside), (time, yardstick)) in
                zip(zip(&mut benchmark.points, beside), samples)
            {
                point.nanoseconds.push(time);
                beside.push(yardstick as u64);
            }
        }
        Ok(())
    }
}
