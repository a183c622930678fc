//! `benchmark calibrate`.

use assay_audit::{Audit, Kept};
use assay_reference::{Blob, Profile};
use assay_weights::{Calibration, Calibrator, Output, Result, Summary, Template, Tolerance};
use std::{env, path::PathBuf};

const EXAMPLES: &str = "\
Examples:
  assay-node benchmark calibrate --check --output results
  assay-node benchmark calibrate --pallet pallet_sum_trie --output results
  assay-node benchmark calibrate --runtime with_benchmarks.wasm --output results --weights src/weights";

#[derive(Debug, clap::Parser)]
#[command(after_help = EXAMPLES)]
pub struct CalibrateCmd {
    /// The folder for the results, the profile and the report. Those that are in it are the old ones.
    #[arg(long, value_name = "DIR")]
    output: PathBuf,

    /// Name the benchmarks whose counts have changed, and fail if any has. It times and writes nothing.
    #[arg(long, conflicts_with_all = ["all", "brief", "measure_profile", "recount", "render"])]
    check: bool,

    /// Print what --check finds as one JSON object.
    #[arg(long, requires = "check")]
    json: bool,

    /// How far instructions and host calls may move before a benchmark counts as changed.
    #[arg(long, value_name = "PERCENT", default_value_t)]
    tolerance: Tolerance,

    /// Time every benchmark, and not only those that are new or have changed.
    #[arg(long)]
    all: bool,

    /// The folder for the weight files [default: `weights` in the output folder].
    #[arg(long, value_name = "DIR")]
    weights: Option<PathBuf>,

    /// A folder of crates that ship their weights: `pallet_a_b` gets `DIR/a-b/src/weights/measured.rs`.
    #[arg(long, value_name = "DIR")]
    crates: Option<PathBuf>,

    /// A Wasm blob that was built with `runtime-benchmarks` [default: Assay's].
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// Look only at this pallet, or at `overhead` or `storage` [default: all of them].
    #[arg(long = "pallet", value_name = "NAME", value_delimiter = ',')]
    pallets: Vec<String>,

    /// A Handlebars template for the pallets' files, as `benchmark pallet` takes. The output folder keeps it.
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    /// Take only a few samples, to try the steps quickly. A later full run times them again.
    #[arg(long)]
    brief: bool,

    /// This is the reference machine: write its speeds to the profile in the output folder.
    #[arg(long)]
    measure_profile: bool,

    /// Count the proof sizes again, and time nothing.
    #[arg(long, conflicts_with_all = ["all", "brief", "measure_profile", "render"])]
    recount: bool,

    /// Measure nothing, and write the weight files and the report from the results.
    #[arg(long, conflicts_with_all = ["all", "runtime", "pallets", "brief", "measure_profile"])]
    render: bool,

    /// Keep this output of `benchmark audit --json`, for a runtime that has the folder's weights.
    #[arg(long, value_name = "FILE", requires = "render")]
    audit: Option<PathBuf>,
}

impl CalibrateCmd {
    pub fn folder(&self) -> &PathBuf {
        &self.output
    }

    pub fn run(&self, profile: &Profile) -> Result<()> {
        let old = Calibration::load(&self.output, profile)?;
        if (self.check || self.render) && old.runs.is_empty() {
            return Err(format!("there are no results in {:?}", self.output).into());
        }
        let new = Calibration { profile: profile.clone(), ..old.clone() };
        if self.check { self.check(&new) } else { self.calibrate(&old, new) }
    }

    fn check(&self, calibration: &Calibration) -> Result<()> {
        let changes = self.with_calibrator(|calibrator| calibrator.check(calibration))?;
        if self.json {
            println!("{}", serde_json::to_string_pretty(&changes)?);
        } else {
            print!("{changes}");
        }
        if changes.changed.is_empty() {
            return Ok(());
        }
        Err("benchmarks have changed since they were timed; calibrate without --check".into())
    }

    fn calibrate(&self, old: &Calibration, mut new: Calibration) -> Result<()> {
        let saved_template = Some(Template::file_in(&self.output)).filter(|path| path.exists());
        let template = self.template.clone().or(saved_template);
        let template = template.as_deref().map(Template::load).transpose()?;
        let weights = self.weights.clone().unwrap_or_else(|| self.output.join("weights"));
        let output = Output {
            results: &self.output,
            weights: &weights,
            crates: self.crates.as_deref(),
            template: template.as_ref(),
        };
        let mut kept = Kept::load(&self.output)?;
        output.prepare()?;

        if let Some(path) = &self.audit {
            let audit = Kept::new(Audit::load(path)?, &new, kept.as_ref())?;
            kept.insert(audit).write(&self.output)?;
        } else if self.recount {
            self.with_calibrator(|calibrator| calibrator.recount(&mut new))?;
        } else if !self.render {
            self.with_calibrator(|calibrator| calibrator.calibrate(&mut new))?;
        }
        output.write(old, &new)?;

        let summary = Summary::new(old, &new);
        print!("{}", if self.render { summary } else { summary.only_changed() });
        eprintln!("The weights in {weights:?} are calibrated to: {}.", new.profile.name);
        eprintln!("The report is {:?}.", output.report());
        let verdict =
            kept.ok_or("there is no audit yet".into()).and_then(|it| it.vouches_for(&new));
        if let Err(cause) = verdict {
            eprintln!("Next, build the runtime and run `benchmark audit`: {cause}.");
        }
        Ok(())
    }

    fn with_calibrator<T>(&self, work: impl FnOnce(Calibrator<'_>) -> Result<T>) -> Result<T> {
        let runtime = match &self.runtime {
            Some(path) => Blob::load(path)?,
            None => super::built_in(assay_runtime::with_benchmarks::WASM_BINARY)?,
        };
        work(Calibrator {
            runtime: &runtime,
            is_built_in: self.runtime.is_none(),
            node: &env::current_exe()?,
            subjects: &self.pallets,
            tolerance: self.tolerance,
            times_all: self.all,
            is_brief: self.brief,
            measures_profile: self.measure_profile,
            folder: &self.output,
            say: &|progress| eprintln!("{progress}"),
        })
    }
}
