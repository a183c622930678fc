//! `solve`: finds Equihash solutions.

use super::arguments::{Puzzle, Resources};
use crate::{
    error::{Error, Result},
    idle_code::release_idle_code,
    interrupt::stop_on_signal,
    listing::Listing,
    report::Report,
    terminal::{note, progress},
};
use assay_equihash::MAX_INPUT_LEN;
use assay_formats::data;
use assay_miner::Memory;
use assay_sdk::Stop;
use assay_solver::{NONCE_LEN, Solver, with_nonce};
use serde_json::{Value, json};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  assay solve --input 6173736179 --nonces 10
  assay solve --input header.hex --nonces 100 --memory 48MiB --threads 1
  assay solve --params 144,5 --personalization BgoldPoW --input 00 --nonces 1 --spill /var/tmp";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    puzzle: Puzzle,
    /// What each 32-byte little-endian nonce is appended to: a file, `-` or hex.
    #[arg(long, value_name = "DATA")]
    input: String,
    /// How many nonces to try, counted from 0. Under 200,9 each gives about two solutions.
    #[arg(long, value_name = "N")]
    nonces: u64,
    #[command(flatten)]
    resources: Resources,
    /// Keep the solver's logs in a file in this folder. It has no name, so it is never left behind.
    #[arg(long, value_name = "DIR")]
    spill: Option<PathBuf>,
}

impl Solve {
    pub fn run(self, as_json: bool) -> Result<Report> {
        let prefix = data::read_bytes(&self.input)?;
        if prefix.len() + NONCE_LEN > MAX_INPUT_LEN {
            return Err(Error::from(assay_equihash::Error::InputTooLong)
                .advising("that counts the 32-byte nonce"));
        }
        let mut solver = self.solver()?;
        let strategy = solver.strategy();
        let rest =
            Report::new().with("method", strategy.to_string()).with("threads", strategy.threads());
        note(format!(
            "Solving with {strategy}, in at most {}.",
            Memory::with_program(strategy.memory())
        ));

        let stop = stop_on_signal()?;
        let bar = progress(self.nonces, "nonces");
        bar.tick();
        release_idle_code();
        let mut found = 0;
        let solutions = bar.wrap_iter(0..self.nonces).flat_map(|nonce| {
            let solutions = self.solve(&mut solver, &with_nonce(&prefix, nonce), &stop);
            let solutions = match solutions {
                Ok(solutions) => solutions,
                Err(error) => return vec![Err(error)],
            };
            found += solutions.len();
            bar.set_message(format!("{:.1} Sol/s", found as f64 / bar.elapsed().as_secs_f64()));
            solutions.into_iter().map(Ok).collect()
        });
        // Solutions are printed as they come: kept until the end, they would outgrow the budget.
        Listing { name: "solutions", rest, bar: &bar }.print(solutions, as_json)
    }

    fn solver(&self) -> Result<Solver> {
        let mut budget =
            self.resources.memory().for_solver().with_threads(self.resources.threads());
        if let Some(folder) = &self.spill {
            if !folder.is_dir() {
                return Err(Error::usage("Usage", format!("--spill: {folder:?} is not a folder")));
            }
            budget = budget.spilling_to(folder);
        }
        Solver::new(self.puzzle.params()?, &budget)
            .map_err(|error| self.resources.explain(error.into()))
    }

    fn solve(&self, solver: &mut Solver, input: &[u8], stop: &Stop) -> Result<Vec<Value>> {
        if stop.is_requested() {
            return Err(Error::local("Interrupted", "stopped by Ctrl-C or SIGTERM"));
        }
        let solutions = solver.solve(&self.puzzle.personalization, input)?;
        let item =
            |solution| json!({"input": hex::encode(input), "solution": hex::encode(solution)});
        Ok(solutions.into_iter().map(item).collect())
    }
}
