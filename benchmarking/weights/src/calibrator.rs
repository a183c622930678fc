//! Counts a runtime's benchmarks, and times those that differ from the results.

use crate::{
    Result,
    benchmark::{Benchmark, Origin},
    calibration::{CONSTANTS, Calibration, OVERHEAD, Run, STORAGE},
    change::{Change, Changes, Tolerance},
    database,
    kinds::{KINDS_FILE, is_own_pallet, kind_of},
    overhead::Overhead,
    suite::{Listed, Pallet, Suite},
    timer::{Source, Task, Timer},
};
use assay_randomx::engine::{Engine, all_cores};
use assay_reference::{Blob, Machine, Profile, Yardsticks};
use std::{collections::BTreeMap, path::Path, sync::Mutex, thread};

/// Each has an instance of the runtime, with a heap of its own.
const MOST_COUNTING_THREADS: usize = 8;

type Runs = BTreeMap<String, Run>;

/// What has been counted, and can now be timed.
struct Counted {
    suite: Suite,
    /// Only for a runtime with no benchmarks of its overheads.
    overhead: Option<Overhead>,
}

/// Counts and times the benchmarks that it is given.
pub struct Calibrator<'a> {
    /// A runtime with the benchmark API.
    pub runtime: &'a Blob,
    /// Whether that is the node's own. Another chain need not share the node's storage.
    pub is_built_in: bool,
    /// The node, whose own command times storage.
    pub node: &'a Path,
    /// The pallets, `overhead` or `storage`. None means all.
    pub subjects: &'a [String],
    /// How far counts may move before a benchmark has changed.
    pub tolerance: Tolerance,
    /// Times the benchmarks that have not changed too.
    pub times_all: bool,
    /// Takes only a few samples.
    pub is_brief: bool,
    /// Takes this for the reference machine, even if the profile does not recognise it.
    pub measures_profile: bool,
    /// The folder of the results. A measured profile describes its disk.
    pub folder: &'a Path,
    /// Shows progress.
    pub say: &'a (dyn Fn(&str) + Sync),
}

impl Calibrator<'_> {
    /// Finds the benchmarks that differ from `calibration`, and times nothing.
    pub fn check(&self, calibration: &Calibration) -> Result<Changes> {
        let (_, counted) = self.count(calibration)?;
        let mut old = calibration.runs.clone();
        old.retain(|name, _| counted.contains_key(name) || self.is_gone(name, &counted));
        Ok(Changes::find(&old, &counted, self.tolerance))
    }

    /// Gives `calibration` today's proof sizes, and keeps its times.
    pub fn recount(&self, calibration: &mut Calibration) -> Result<()> {
        let (_, counted) = self.count(calibration)?;
        for (name, run) in counted.iter().filter(|(name, _)| *name != STORAGE) {
            let old = calibration.runs.get_mut(name);
            let old = old.ok_or(format!("{name} has no times yet; calibrate it"))?;
            for new in &run.benchmarks {
                let is_same = |old: &&mut Benchmark| {
                    old.name == new.name && old.reads == new.reads && old.writes == new.writes
                };
                let old = old.benchmarks.iter_mut().find(is_same);
                let cause = || format!("more than the proofs of {name} has changed; calibrate it");
                old.ok_or_else(cause)?.take_storage(new);
            }
        }
        Ok(())
    }

    /// Times what is new or has changed, and leaves every other time in `calibration` as it is.
    pub fn calibrate(&self, calibration: &mut Calibration) -> Result<()> {
        let machine = Machine::this();
        machine.ensure_release_build()?;
        let profile = &calibration.profile;
        let replaces_estimates = profile.recognises(&machine) && !profile.is_measured_on(&machine);
        let origin = Origin {
            runtime: Some(self.runtime.id()),
            is_brief: self.is_brief,
            measured_profile: self.measures_profile || replaces_estimates,
            machine,
        };

        let (counted, mut runs) = self.count(calibration)?;
        let mut untimed = Vec::new();
        for (name, run) in &mut runs {
            for benchmark in &mut run.benchmarks {
                let old = calibration.runs.get(name).and_then(|run| run.benchmark(&benchmark.name));
                match old.filter(|old| self.can_keep(old, benchmark, &origin, profile)) {
                    Some(old) => {
                        let new = std::mem::replace(benchmark, old.clone());
                        benchmark.take_storage(&new);
                    }
                    None => {
                        benchmark.origin = origin.clone();
                        untimed.push((name.as_str(), benchmark));
                    }
                }
            }
        }
        self.time(&counted, untimed)?;
        if origin.measured_profile {
            (self.say)("Measuring this machine for the profile");
            calibration.profile = profile.measure(&origin.machine, self.folder)?;
        }

        calibration.runs.retain(|name, _| {
            let is_gone = self.is_gone(name, &runs);
            if is_gone {
                (self.say)(&format!("The runtime has no {name}, so its results and weights go."));
            }
            !is_gone
        });
        calibration.runs.extend(runs);
        Ok(())
    }

    /// Whether the times of `old` hold for `new`, and are as good as those that `origin` would give.
    fn can_keep(
        &self,
        old: &Benchmark,
        new: &Benchmark,
        origin: &Origin,
        profile: &Profile,
    ) -> bool {
        let change = Change::find("", Some(old), Some(new), self.tolerance);
        let has_changed = change.is_some_and(|change| change.needs_timing);
        let gains_samples = old.origin.is_brief && !origin.is_brief;
        let gains_reference = origin.is_reference(profile) && !old.origin.is_reference(profile);
        !(self.times_all
            || origin.measured_profile
            || has_changed
            || gains_samples
            || gains_reference)
    }

    fn is_gone(&self, name: &str, counted: &Runs) -> bool {
        self.subjects.is_empty() && !CONSTANTS.contains(&name) && !counted.contains_key(name)
    }

    fn time(&self, counted: &Counted, untimed: Vec<(&str, &mut Benchmark)>) -> Result<()> {
        let Counted { suite, overhead } = counted;
        if untimed.is_empty() {
            return Ok(());
        }
        let (mut tasks, mut of_storage) = (Vec::new(), Vec::new());
        for (run, benchmark) in untimed {
            let pallets = suite.pallets.iter().filter(|pallet| pallet.name == run);
            let listed =
                pallets.flat_map(Pallet::benchmarks).find(|it| it.name() == benchmark.name);
            let blocks = overhead.as_ref().filter(|_| run == OVERHEAD);
            match listed.map(Source::Runtime).or(blocks.map(Source::Blocks)) {
                Some(source) => tasks.push(Task { source, benchmark }),
                None => of_storage.push(benchmark),
            }
        }

        let mut yardsticks = Yardsticks::default();
        if !of_storage.is_empty() {
            (self.say)("Timing storage on a large state, which takes a few minutes");
            database::time(of_storage, self.node, &mut yardsticks, self.is_brief)?;
        }
        if !tasks.is_empty() {
            let mut timer = Timer::new(self.runtime, suite, &mut yardsticks, self.is_brief)?;
            timer.time(&mut tasks, self.say)?;
        }
        Ok(())
    }

    /// Counts the benchmarks that were asked for.
    fn count(&self, calibration: &Calibration) -> Result<(Counted, Runs)> {
        let spec_name = self.runtime.id().spec_name;
        if let Some(old) = calibration.spec_name().filter(|old| *old != spec_name) {
            let folder = self.folder;
            return Err(format!(
                "the results in {folder:?} are of the runtime {old:?}, and this is {spec_name:?}"
            )
            .into());
        }
        (self.say)("Compiling the runtime");
        let suite = Suite::new(self.runtime)?;
        let pallets = self.select(&suite)?;
        for listed in pallets.iter().flat_map(|pallet| pallet.benchmarks()) {
            self.ensure_declared(listed)?;
        }

        // The work is the same without RandomX's dataset, which takes long to build.
        let count_all = || self.count_all(&suite, &pallets, &calibration.profile);
        let mut runs = Engine::global().without_dataset(all_cores(), count_all)?;
        if self.is_asked_for(STORAGE, self.is_built_in) {
            runs.insert(STORAGE.into(), database::untimed());
        }
        let mut overhead = None;
        let was_measured = calibration.runs.contains_key(OVERHEAD);
        if !runs.contains_key(OVERHEAD) && self.is_asked_for(OVERHEAD, was_measured) {
            (self.say)("Counting the overheads");
            let (blocks, run) = suite.count_overhead(self.runtime, &calibration.profile)?;
            runs.insert(OVERHEAD.into(), run);
            overhead = Some(blocks);
        }
        Ok((Counted { suite, overhead }, runs))
    }

    fn is_asked_for(&self, subject: &str, is_default: bool) -> bool {
        self.subjects.iter().any(|named| named == subject)
            || (is_default && self.subjects.is_empty())
    }

    fn count_all(&self, suite: &Suite, pallets: &[&Pallet], profile: &Profile) -> Result<Runs> {
        let queue = Mutex::new((1..).zip(pallets));
        let next = || queue.lock().expect("taking the next cannot panic").next();
        let work = || -> Result<Runs> {
            let mut runs = Runs::new();
            while let Some((number, pallet)) = next() {
                (self.say)(&format!("Counting {} ({number} of {})", pallet.name, pallets.len()));
                let mut benchmarks = Vec::new();
                for listed in pallet.benchmarks() {
                    benchmarks.extend(suite.count(listed, profile)?);
                }
                runs.insert(pallet.name.clone(), Run::new(&pallet.path, benchmarks));
            }
            Ok(runs)
        };
        thread::scope(|scope| {
            let threads = all_cores().get().min(MOST_COUNTING_THREADS);
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            let mut counted = Runs::new();
            for worker in workers {
                counted.extend(worker.join().map_err(|_| "counting panicked")??);
            }
            Ok(counted)
        })
    }

    fn select<'a>(&self, suite: &'a Suite) -> Result<Vec<&'a Pallet>> {
        let is_called = |pallet: &Pallet, subject: &str| {
            let local_path = pallet.path.trim_start_matches("crate::");
            [&pallet.name, &pallet.path, local_path].contains(&subject)
        };
        for subject in self.subjects.iter().filter(|it| !CONSTANTS.contains(&it.as_str())) {
            if !suite.pallets.iter().any(|pallet| is_called(pallet, subject)) {
                let names = suite.pallets.iter().map(|pallet| pallet.name.as_str());
                let names = names.filter(|name| *name != OVERHEAD).chain(CONSTANTS);
                let choices = Vec::from_iter(names).join(", ");
                return Err(format!("there is no {subject:?}; choose from {choices}").into());
            }
        }
        let is_named = |pallet| self.subjects.iter().any(|subject| is_called(pallet, subject));
        Ok(suite.pallets.iter().filter(|it| self.subjects.is_empty() || is_named(it)).collect())
    }

    /// Another runtime may have a pallet of its own under one of Assay's names, so only Assay's is checked.
    fn ensure_declared(&self, listed: Listed<'_>) -> Result<()> {
        let (path, name) = (&listed.pallet.path, listed.name());
        if self.is_built_in && is_own_pallet(path) && kind_of(path, &name).is_none() {
            return Err(
                format!("declare the kind of work of {path}::{name} in {KINDS_FILE}").into()
            );
        }
        Ok(())
    }
}
