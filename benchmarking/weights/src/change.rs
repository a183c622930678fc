//! Compares a benchmark's counts with those that its weight was timed at.

use crate::{
    benchmark::Benchmark,
    calibration::Run,
    count::{Counts, Fingerprints},
    render::grouped,
};
use assay_reference::markdown_table;
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    iter::zip,
    str::FromStr,
};

/// By how many percent the instructions, and a host function's calls and bytes, may move either way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance(f64);

impl Default for Tolerance {
    /// A fifth of the margin, and about what two timings of the same code differ by.
    fn default() -> Self {
        Self(5.0)
    }
}

impl FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.trim_end_matches('%').parse().ok();
        let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
        percent.map(Self).ok_or("give a percentage from 0 to 100")
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Tolerance {
    fn is_passed(self, old: u64, new: u64) -> bool {
        100.0 * old.abs_diff(new) as f64 > self.0 * old as f64
    }

    /// What has moved between two counts of the same work.
    pub fn differences(self, old: &Counts, new: &Counts) -> BTreeSet<String> {
        let mut causes = BTreeSet::new();
        if self.is_passed(old.instructions, new.instructions) {
            causes.insert("instructions".into());
        }
        for function in old.host_calls.keys().chain(new.host_calls.keys()) {
            let of = |counts: &Counts| counts.host_calls.get(function).copied().unwrap_or_default();
            let ((old_calls, old_bytes), (new_calls, new_bytes)) = (of(old), of(new));
            if self.is_passed(old_calls, new_calls) || self.is_passed(old_bytes, new_bytes) {
                let name = function.trim_start_matches("ext_");
                let name = name.rsplit_once("_version_").map_or(name, |(name, _)| name);
                causes.insert(format!("`{name}`"));
            }
        }
        causes
    }
}

/// A benchmark's counts at its largest arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
struct Figures {
    /// `None` in results that were made without counting.
    instructions: Option<u64>,
    reads: u64,
    writes: u64,
    proof_size: u64,
}

impl Figures {
    fn of(benchmark: &Benchmark) -> Self {
        let largest = benchmark.largest();
        let point = benchmark.points.iter().find(|point| point.at == largest);
        let counted = point.filter(|_| !benchmark.fingerprints.is_empty());
        Self {
            instructions: counted.map(|point| point.counts.instructions),
            reads: benchmark.value(&benchmark.reads, &largest),
            writes: benchmark.value(&benchmark.writes, &largest),
            proof_size: benchmark.value(&benchmark.proof_size, &largest),
        }
    }
}

/// A benchmark that is not what the results have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The name of its pallet's files.
    pub pallet: String,
    /// Its name.
    pub benchmark: String,
    /// What differs.
    pub causes: BTreeSet<String>,
    /// Whether its time may differ, and not only its proof.
    pub needs_timing: bool,
    old: Option<Figures>,
    new: Option<Figures>,
}

impl Change {
    pub(crate) fn find(
        pallet: &str,
        old: Option<&Benchmark>,
        new: Option<&Benchmark>,
        tolerance: Tolerance,
    ) -> Option<Self> {
        let mut causes = match (old, new) {
            (Some(old), Some(new)) => changes_of_work(old, new, tolerance),
            (None, _) => ["new".into()].into(),
            (_, None) => ["removed".into()].into(),
        };
        let needs_timing = new.is_some() && !causes.is_empty();
        if let (Some(old), Some(new)) = (old, new) {
            if old.proof_size != new.proof_size {
                causes.insert("proof size".into());
            } else if causes.is_empty() && old.storage != new.storage {
                causes.insert("storage items".into());
            }
        }
        let benchmark = old.or(new)?.name.clone();
        let [old, new] = [old, new].map(|it| it.map(Figures::of));
        let change = Self { pallet: pallet.into(), benchmark, causes, needs_timing, old, new };
        (!change.causes.is_empty()).then_some(change)
    }

    fn row(&self) -> [String; 6] {
        let cell = |figure: fn(Figures) -> Option<u64>| {
            let show = |it: Option<u64>| it.map_or("none".into(), |it| grouped(it, ','));
            let [old, new] = [self.old, self.new].map(|figures| figures.and_then(figure));
            if old == new { show(new) } else { format!("{} → {}", show(old), show(new)) }
        };
        [
            format!("`{}::{}`", self.pallet, self.benchmark),
            Vec::from_iter(self.causes.iter().cloned()).join(", "),
            cell(|it| it.instructions),
            cell(|it| Some(it.reads)),
            cell(|it| Some(it.writes)),
            cell(|it| Some(it.proof_size)),
        ]
    }
}

/// The differences that can change a benchmark's time.
fn changes_of_work(old: &Benchmark, new: &Benchmark, tolerance: Tolerance) -> BTreeSet<String> {
    let mut causes = BTreeSet::new();
    let arguments = |it: &Benchmark| Vec::from_iter(it.points.iter().map(|point| point.at.clone()));
    if old.fingerprints.is_empty() {
        causes.insert("never counted".into());
    } else if old.components != new.components || arguments(old) != arguments(new) {
        causes.insert("components".into());
    } else {
        for (old, new) in zip(&old.points, &new.points) {
            causes.extend(tolerance.differences(&old.counts, &new.counts));
        }
        causes.extend(changed_code(&old.fingerprints, &new.fingerprints));
    }
    let exact = [
        ("reads", old.reads == new.reads),
        ("writes", old.writes == new.writes),
        ("kind of work", old.kind == new.kind),
    ];
    let changed = exact.into_iter().filter(|(_, is_same)| !is_same);
    causes.extend(changed.map(|(cause, _)| cause.into()));
    causes
}

fn changed_code(old: &Fingerprints, new: &Fingerprints) -> Vec<String> {
    let names = old.keys().chain(new.keys());
    names.filter(|name| old.get(*name) != new.get(*name)).cloned().collect()
}

/// What `calibrate --check` finds. It serialises for programs, and displays as Markdown.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Changes {
    /// How many benchmarks were counted.
    pub counted: usize,
    tolerance_percent: Tolerance,
    /// The benchmarks that differ from the results, or are gone.
    pub changed: Vec<Change>,
}

impl Changes {
    pub(crate) fn find(
        old: &BTreeMap<String, Run>,
        new: &BTreeMap<String, Run>,
        tolerance: Tolerance,
    ) -> Self {
        let mut changed = Vec::new();
        for pallet in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let runs = [old.get(pallet), new.get(pallet)];
            let benchmarks = runs.iter().flatten().flat_map(|run| &run.benchmarks);
            for name in BTreeSet::from_iter(benchmarks.map(|benchmark| &benchmark.name)) {
                let [old, new] = runs.map(|run| run?.benchmark(name));
                changed.extend(Change::find(pallet, old, new, tolerance));
            }
        }
        let counted = new.values().map(|run| run.benchmarks.len()).sum();
        Self { counted, tolerance_percent: tolerance, changed }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { counted, tolerance_percent, changed } = self;
        if changed.is_empty() {
            return writeln!(
                formatter,
                "None of {counted} benchmarks has changed, at a tolerance of {tolerance_percent}%."
            );
        }
        writeln!(
            formatter,
            "Benchmarks counted: {counted}. Changed, at a tolerance of {tolerance_percent}%: {}. \
             Figures are old → new, at the largest arguments.\n",
            changed.len()
        )?;
        let headings = ["Benchmark", "Changed", "Instructions", "Reads", "Writes", "Proof size"];
        writeln!(formatter, "{}", markdown_table(headings, 2, changed.iter().map(Change::row)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::benchmark::Point;
    use assay_reference::Kind;

    const GET: &str = "ext_storage_get_version_1";

    fn causes(edit: fn(&mut Benchmark)) -> (String, bool) {
        let counts = Counts { instructions: 1_000, host_calls: [(GET.into(), (40, 400))].into() };
        let point = Point { counts, ..Point::default() };
        let mut old = Benchmark::new("call", Kind::Wasm, Vec::new(), vec![point]);
        old.fingerprints.insert("executor".into(), "1".into());
        let mut new = old.clone();
        edit(&mut new);
        let change = Change::find("pallet", Some(&old), Some(&new), Tolerance::default());
        change.map(|change| (change.row()[1].clone(), change.needs_timing)).unwrap_or_default()
    }

    #[test]
    fn work_may_move_by_the_tolerance_either_way_and_no_further() {
        let timed = |cause: &str| (cause.to_owned(), true);
        assert_eq!(causes(|it| it.points[0].counts.instructions = 1_050).0, "");
        assert_eq!(causes(|it| it.points[0].counts.instructions = 950).0, "");
        assert_eq!(causes(|it| it.points[0].counts.instructions = 1_051), timed("instructions"));
        assert_eq!(causes(|it| it.points[0].counts.instructions = 949), timed("instructions"));
        assert_eq!(causes(|it| it.points[0].counts.host_calls.clear()), timed("`storage_get`"));
        let more_bytes = |it: &mut Benchmark| {
            it.points[0].counts.host_calls.insert(GET.into(), (40, 421));
        };
        assert_eq!(causes(more_bytes), timed("`storage_get`"));
    }

    #[test]
    fn storage_and_native_code_have_no_tolerance_and_a_proof_needs_no_timing() {
        assert_eq!(causes(|it| it.reads.base = 1), ("reads".into(), true));
        assert_eq!(causes(|it| it.writes.base = 1), ("writes".into(), true));
        assert_eq!(causes(|it| it.fingerprints.clear()), ("executor".into(), true));
        assert_eq!(causes(|it| it.proof_size.base = 1), ("proof size".into(), false));
    }

    #[test]
    fn a_tolerance_is_a_percentage() {
        assert_eq!("2.5%".parse(), Ok(Tolerance(2.5)));
        assert!(["-1", "NaN", "101", ""].iter().all(|text| text.parse::<Tolerance>().is_err()));
    }
}
