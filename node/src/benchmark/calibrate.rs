//! `benchmark calibrate`.

use assay_reference::{Blob, Profile};
use assay_weights::{Calibration, Output, Plan, Result, Template, compare, measure::Node};
use std::{env, path::PathBuf};

const EXAMPLES: &str = "\
Keep the machine idle meanwhile. Runs of other pallets that are in the folder stay.

Examples:
  assay-node benchmark calibrate --pallet pallet_sum_trie --output results
  assay-node benchmark calibrate --runtime with_benchmarks.wasm --output results --weights src/weights
  assay-node benchmark calibrate --render --audit audit.json --output results --weights src/weights";

#[derive(Debug, clap::Parser)]
#[command(after_help = EXAMPLES)]
pub struct CalibrateCmd {
    /// The folder for the raw results, the profile and the report. Those that are in it are the old ones.
    #[arg(long, value_name = "DIR")]
    output: PathBuf,

    /// The folder for the weight files [default: `weights` in the output folder].
    #[arg(long, value_name = "DIR")]
    weights: Option<PathBuf>,

    /// A Wasm blob that was built with `runtime-benchmarks` [default: Assay's].
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// A pallet to measure, or `overhead` or `storage` [default: all of them].
    #[arg(long = "pallet", value_name = "NAME", value_delimiter = ',')]
    pallets: Vec<String>,

    /// A Handlebars template for the pallets' files, as `benchmark pallet` takes. The output folder keeps it.
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    /// Take too few samples for real weights, to try the steps quickly.
    #[arg(long)]
    brief: bool,

    /// This is the reference machine: write its speeds to the profile in the output folder.
    #[arg(long)]
    measure_profile: bool,

    /// Count the proof sizes again and keep the times, as after a change to the runtime's hold reasons.
    #[arg(long, conflicts_with_all = ["brief", "measure_profile", "render"])]
    recount: bool,

    /// Measure nothing, and write the weight files and the report from the raw results.
    #[arg(long, conflicts_with_all = ["runtime", "pallets", "brief", "measure_profile"])]
    render: bool,

    /// Keep this output of `benchmark audit --json`, for a runtime that has the folder's weights.
    #[arg(long, value_name = "FILE", requires = "render")]
    audit: Option<PathBuf>,
}

impl CalibrateCmd {
    /// The profile that an earlier run left in the output folder.
    pub fn saved_profile(&self) -> Option<PathBuf> {
        Some(Calibration::profile_in(&self.output)).filter(|path| path.exists())
    }

    pub fn run(&self, profile: &Profile) -> Result<()> {
        let saved_template = Some(Template::file_in(&self.output)).filter(|path| path.exists());
        let template =
            self.template.clone().or(saved_template).as_deref().map(Template::load).transpose()?;
        let weights = self.weights.clone().unwrap_or_else(|| self.output.join("weights"));
        let output =
            Output { results: &self.output, weights: &weights, template: template.as_ref() };
        let old = Calibration::load(&self.output, profile)?;
        let mut new = old.clone();
        new.profile = profile.clone();
        if let Some(path) = &self.audit {
            new.keep_audit(path)?;
        }

        let names = if self.render {
            new.measurements.keys().cloned().collect()
        } else {
            self.measure(&output, &mut new)?
        };
        if names.is_empty() {
            return Err(format!("there are no results in {:?}", self.output).into());
        }
        output.write(&old, &new)?;

        print!("{}", compare::changes(&old, &new, &names));
        for warning in [new.profile.missing_yardsticks(), new.warnings()].concat() {
            eprintln!("warning: {warning}");
        }
        eprintln!("The weights in {weights:?} are calibrated to: {}.", new.profile.name);
        eprintln!("The report is {:?}.", output.report());
        Ok(())
    }

    fn measure(&self, output: &Output<'_>, calibration: &mut Calibration) -> Result<Vec<String>> {
        let runtime = match &self.runtime {
            Some(path) => Blob::load(path)?,
            None => super::built_in(assay_runtime::with_benchmarks::WASM_BINARY)?,
        };
        output.prepare()?;
        let cap = assay_cpu::Cap::current().to_string();
        let plan = Plan {
            node: Node { program: env::current_exe()?, cap, is_brief: self.brief },
            runtime: &runtime,
            is_built_in: self.runtime.is_none(),
            subjects: &self.pallets,
            measures_profile: self.measure_profile,
            folder: &self.output,
        };
        if self.recount {
            return plan.recount(calibration);
        }
        plan.run(calibration, &|progress| eprintln!("{progress}"))
    }
}
