//! `solve`: finds Equihash solutions.

use super::arguments::Puzzle;
use crate::report::{Report, progress};
use assay_client::{Error, Result, data};
use assay_equihash::MAX_INPUT_LEN;
use assay_solver::{solve, with_nonce};
use serde_json::json;

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    puzzle: Puzzle,
    /// What each 32-byte little-endian nonce is appended to: a file, `-` or hex.
    #[arg(long, value_name = "DATA")]
    input: String,
    /// How many nonces to try, counted from 0. Each gives about two solutions.
    #[arg(long, value_name = "N")]
    nonces: u64,
}

impl Solve {
    pub fn run(self) -> Result<Report> {
        let (params, prefix) = (self.puzzle.params()?, data::read_bytes(&self.input)?);
        if with_nonce(&prefix, 0).len() > MAX_INPUT_LEN {
            return Err(Error::from(assay_equihash::Error::InputTooLong)
                .advising("that counts the 32-byte nonce"));
        }
        let (bar, mut solutions) = (progress(self.nonces, "nonces"), Vec::new());
        for input in bar.wrap_iter(0..self.nonces).map(|nonce| with_nonce(&prefix, nonce)) {
            for solution in solve(params, self.puzzle.personalization, &input) {
                solutions
                    .push(json!({"input": hex::encode(&input), "solution": hex::encode(solution)}));
            }
            bar.set_message(format!(
                "{:.1} Sol/s",
                solutions.len() as f64 / bar.elapsed().as_secs_f64()
            ));
        }
        Ok(Report::new().with("solutions", solutions))
    }
}
