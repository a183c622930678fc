//! The program behind `scripts/weights.sh`: `assay-node benchmark calibrate`, for the checkout's folders.

use assay_reference::Profile;
use assay_weights::{Calibration, Result, report, write};
use clap::Parser;
use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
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
        let results = self.output.join(RESULTS);
        // Under another folder too, the checkout's results are the old ones.
        for (name, contents) in load(Path::new(RESULTS))?.files()? {
            write(&results.join(name), &contents)?;
        }
        if !self.calibrate(&results)?.status()?.success() {
            return Err("no weights were written".into());
        }

        let calibration = load(&results)?;
        if let Some(path) = self.profile.as_ref().filter(|_| self.measure_profile) {
            write(path, &calibration.profile.to_toml())?;
        }
        if let Some((audit, _)) = calibration.audit() {
            write(&self.output.join("docs/audit.svg"), &report::audit_chart(audit))?;
        }
        Ok(())
    }

    fn calibrate(&self, results: &Path) -> Result<Command> {
        let mut command = Command::new(env::current_exe()?.with_file_name("assay-node"));
        command.args(["benchmark", "calibrate", "--output"]).arg(results);
        command.arg("--weights").arg(self.output.join(WEIGHTS));
        for subject in &self.subjects {
            command.args(["--pallet", subject]);
        }
        if let Some(path) =
            self.profile.as_ref().filter(|path| path.exists() || !self.measure_profile)
        {
            command.arg("--profile").arg(path);
        }
        command.args(self.measure_profile.then_some("--measure-profile"));
        command.args(self.render.then_some("--render"));
        command.args((self.brief && !self.render).then_some("--brief"));
        Ok(command)
    }
}

fn load(folder: &Path) -> Result<Calibration> {
    Calibration::load(folder, &Profile::load(&Calibration::profile_in(folder))?)
}
