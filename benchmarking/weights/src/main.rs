//! The program behind `scripts/weights.sh`.

use assay_reference::{Hardware, Kind, Machine, Probes, Profile, Speeds, audit::Audit, quiet};
use assay_weights::{
    Result, Results, Run, compare,
    measure::{Measurements, Node},
    render, report,
};
use clap::Parser;
use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

const RESULTS: &str = "benchmarking/results";
const WEIGHTS: &str = "runtime/src/weights";

/// Benchmarks the runtime, calibrates the results to a reference machine, and writes the weight files.
#[derive(Parser)]
#[command(name = "scripts/weights.sh")]
struct Cli {
    /// The pallets to measure, or `overhead` or `storage` [default: all of them].
    #[arg(value_name = "PALLET", conflicts_with = "render")]
    subjects: Vec<String>,

    /// The reference machine [default: the one that the weights are calibrated to now].
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,

    /// This is the reference machine: write its speeds to the --profile file, which need not exist.
    #[arg(long, requires = "profile", conflicts_with = "render")]
    measure_profile: bool,

    /// Measure nothing, and write the weight files and the report from the raw results.
    #[arg(long)]
    render: bool,

    /// Write under this folder, and leave the checkout as it is.
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    output: PathBuf,

    /// Take too few samples for real weights, to try the steps quickly.
    #[arg(long, requires = "output")]
    brief: bool,
}

fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

impl Cli {
    fn run(&self) -> Result<()> {
        let old = Results::load(Path::new(RESULTS))?;
        let mut new = old.clone();
        if let Some(path) =
            self.profile.as_ref().filter(|path| path.exists() || !self.measure_profile)
        {
            new.profile = Profile::load(path)?;
        }
        let subjects =
            if self.render { new.runs.keys().cloned().collect() } else { self.measure(&mut new)? };

        self.write_all(&new)?;
        old.runs
            .keys()
            .filter(|name| !new.runs.contains_key(*name))
            .for_each(|name| self.forget(name));
        print!("{}", compare::table(&old, &new, &subjects));
        eprintln!("The weights are calibrated to: {}.", new.profile.name);
        eprintln!(
            "See {}, and check them with scripts/audit.sh.",
            self.output.join(RESULTS).join("report.html").display()
        );
        Ok(())
    }

    /// Replaces the runs that were asked for, and gives their names.
    fn measure(&self, results: &mut Results) -> Result<Vec<String>> {
        let machine = Machine::this();
        let cap = results.profile.cap();
        machine.ensure_release_build()?;
        cap.apply();
        let program = env::current_exe()?.with_file_name("assay-node");
        let node = Node { program, cap: cap.to_string(), is_brief: self.brief };
        let known = node.subjects()?;
        if let Some(unknown) = self.subjects.iter().find(|subject| !known.contains(subject)) {
            return Err(format!(
                "there is no {unknown:?} to measure; choose from {}",
                known.join(", ")
            )
            .into());
        }
        results.runs.retain(|name, _| known.contains(name));
        let subjects = if self.subjects.is_empty() { known } else { self.subjects.clone() };

        let started = Instant::now();
        let mut probes = Probes::new(cap);
        let mut speeds = vec![probes.all()?];
        let mut measurements = Measurements::new();
        for pass in 0..node.passes() {
            eprintln!(
                "Pass {} of {}, after {} s",
                pass + 1,
                node.passes(),
                started.elapsed().as_secs()
            );
            node.pass(pass, &subjects, &mut measurements)?;
            speeds.push(probes.all()?);
        }
        for (subject, benchmarks) in measurements {
            results.runs.insert(
                subject,
                Run { machine: machine.clone(), probes: speeds.clone(), benchmarks },
            );
        }
        eprintln!("Measured in {} s.", started.elapsed().as_secs());
        for warning in compare::drift(&speeds) {
            eprintln!("warning: {warning}; keep it idle, and run this again");
        }

        if self.measure_profile || results.profile.recognises(&machine) {
            let typical = |kind: &Kind| (*kind, quiet(speeds.iter().map(|speeds| speeds[kind])));
            let typical: Speeds = Kind::ALL.iter().map(typical).collect();
            // The folder for temporary files may be in memory, which no validator's disk could match.
            fs::create_dir_all(&self.output)?;
            let score = |check: &Hardware| {
                Ok((*check, check.measure(Duration::from_secs(2), &self.output)?))
            };
            let hardware: BTreeMap<_, _> =
                Hardware::ALL.iter().map(score).collect::<Result<_>>()?;
            results.profile = results.profile.measured(&machine, &typical, &hardware);
            eprintln!("This is the reference machine, so its profile now holds measured speeds.");
        }
        if let Some(path) = self.profile.as_ref().filter(|_| self.measure_profile) {
            write(path, &results.profile.to_toml())?;
        }
        Ok(subjects)
    }

    /// Deletes any files of a pallet that has left the runtime, or `--render` would bring it back.
    fn forget(&self, name: &str) {
        for file in [format!("{RESULTS}/runs/{name}.json"), format!("{WEIGHTS}/{name}.rs")] {
            let _ = fs::remove_file(self.output.join(file));
        }
    }

    fn write_all(&self, results: &Results) -> Result<()> {
        let audit: Option<Audit> = match fs::read(Path::new(RESULTS).join("audit.json")) {
            Ok(json) => Some(serde_json::from_slice(&json)?),
            Err(_) => None,
        };
        let folders = [
            (RESULTS, results.files()?),
            (RESULTS, vec![("report.html".into(), report::html(results, audit.as_ref()))]),
            (WEIGHTS, render::files(results)),
            (
                "docs",
                audit
                    .iter()
                    .map(|audit| ("audit.svg".into(), report::audit_chart(audit)))
                    .collect(),
            ),
        ];
        for (folder, files) in folders {
            for (name, contents) in files {
                write(&self.output.join(folder).join(name), &contents)?;
            }
        }
        Ok(())
    }
}

/// Leaves a file alone if it would not change, so that Cargo rebuilds nothing for it.
fn write(path: &Path, contents: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    Ok(written.map_err(|error| format!("cannot write {path:?}: {error}"))?)
}
