//! `solve`: finds Equihash solutions.

use super::arguments::{Puzzle, Resources};
use crate::{
    idle_code::release_idle_code,
    interrupt::Interrupt,
    report::{Listing, Report},
    terminal::{note, progress},
};
use assay_client::{Error, Result, data, memory::Memory};
use assay_equihash::MAX_INPUT_LEN;
use assay_solver::{NONCE_LEN, Solver, with_nonce};
use serde_json::json;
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
    /// Keep index pointers in a file in this folder. It has no name, so it is never left behind.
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
        let plan = solver.plan();
        let (threads, memory) = (plan.threads(), Memory::with_program(plan.memory()));
        let report = Report::new().with("method", plan.to_string()).with("threads", threads);
        note(format!("Solving with {plan}, in at most {memory}."));

        // Solutions are printed as they come: kept until the end, they would outgrow the budget.
        let mut listing = Listing::new("solutions", as_json);
        let outcome = self.solve_all(&mut solver, &prefix, &mut listing);
        listing.finish(outcome.map(|()| report))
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

    fn solve_all(&self, solver: &mut Solver, prefix: &[u8], listing: &mut Listing) -> Result<()> {
        let (bar, mut found) = (progress(self.nonces, "nonces"), 0_u64);
        let interrupt = Interrupt::catch()?;
        bar.tick();
        release_idle_code();
        for input in bar.wrap_iter(0..self.nonces).map(|nonce| with_nonce(prefix, nonce)) {
            if interrupt.has_come() {
                return Err(Error::local("Interrupted", "stopped by Ctrl-C or SIGTERM"));
            }
            for solution in solver.solve(&self.puzzle.personalization, &input)? {
                let item = json!({"input": hex::encode(&input), "solution": hex::encode(solution)});
                bar.suspend(|| listing.push(&item))?;
                found += 1;
            }
            bar.set_message(format!("{:.1} Sol/s", found as f64 / bar.elapsed().as_secs_f64()));
        }
        Ok(())
    }
}
