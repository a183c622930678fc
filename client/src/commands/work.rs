//! `verify` and `submit`, which take the same proofs.

use super::{
    arguments::Puzzle, hash_chain::HashChain, monero::Monero, randomx_proof::RandomX, zcash::Zcash,
};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::{data::read_bytes, equihash};
use assay_sdk::calls;
use assay_zcash::INPUT_LEN;

pub const EXAMPLES: &str = "\
Examples:
  assay verify zcash header.hex
  assay verify equihash --params 96,5 --input input.hex --solution solution.hex
  assay submit monero block.json --seed HEX --difficulty 716071628829
  assay submit hash-chain chain.json --wait finalized";

/// DATA is a file if one has that name, `-` for standard input, or hex.
#[derive(clap::Subcommand)]
pub enum Proof {
    /// A Zcash header or block.
    Zcash(Zcash),
    /// A Monero block or hashing blob.
    Monero(Monero),
    /// An Equihash solution.
    Equihash(Equihash),
    /// An input whose RandomX hash meets a difficulty.
    Randomx(RandomX),
    /// A chain of recursive SHA-256.
    HashChain(HashChain),
}

impl Proof {
    pub fn verify(self) -> Result<Report> {
        match self {
            Self::Zcash(proof) => proof.verify(),
            Self::Monero(proof) => proof.verify(),
            Self::Equihash(proof) => proof.verify(),
            Self::Randomx(proof) => proof.verify(),
            Self::HashChain(proof) => proof.verify(),
        }
    }

    pub async fn submit(self, options: &Options) -> Result<Report> {
        match self {
            Self::Zcash(proof) => proof.submit(options).await,
            Self::Monero(proof) => proof.submit(options).await,
            Self::Equihash(proof) => proof.submit(options).await,
            Self::Randomx(proof) => proof.submit(options).await,
            Self::HashChain(proof) => proof.submit(options).await,
        }
    }
}

#[derive(clap::Args)]
pub struct Equihash {
    #[command(flatten)]
    puzzle: Puzzle,
    /// The bytes that were solved for, nonce included: a file, `-` or hex.
    #[arg(long, value_name = "DATA", required_unless_present = "header", requires = "solution")]
    input: Option<String>,
    /// The packed indices, with or without their length first: a file, `-` or hex.
    #[arg(long, value_name = "DATA", requires = "input")]
    solution: Option<String>,
    /// Both, as a header of Zcash's layout: a file, `-` or hex.
    #[arg(long, value_name = "DATA", conflicts_with_all = ["input", "solution"])]
    header: Option<String>,
}

impl Equihash {
    fn input_and_solution(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        match (&self.header, &self.input, &self.solution) {
            (Some(header), ..) => {
                let mut input = read_bytes(header)?;
                let solution = input.split_off(INPUT_LEN.min(input.len()));
                Ok((input, solution))
            }
            (_, Some(input), Some(solution)) => Ok((read_bytes(input)?, read_bytes(solution)?)),
            _ => Err(Error::usage("Usage", "give --header, or --input and --solution")),
        }
    }

    fn with_proof<T>(
        &self,
        then: impl FnOnce(assay_equihash::Proof<'_>) -> Result<T>,
    ) -> Result<T> {
        let params = self.puzzle.params()?;
        let (input, solution) = self.input_and_solution()?;
        then(assay_equihash::Proof {
            params,
            personalization: self.puzzle.personalization,
            input: &input,
            solution: equihash::solution(params, &solution),
        })
    }

    fn verify(&self) -> Result<Report> {
        self.with_proof(|proof| Ok(proof.verify()?))?;
        Ok(Report::new().with("valid", true))
    }

    async fn submit(&self, options: &Options) -> Result<Report> {
        let call = self.with_proof(|proof| {
            if proof.input.len() > assay_equihash::MAX_INPUT_LEN
                || proof.solution.len() > assay_equihash::MAX_SOLUTION_LEN
            {
                // No call can carry it, so say here which length is wrong.
                proof.verify()?;
            }
            Ok(calls::verify_equihash(&proof))
        })?;
        let outcome = options.sender().await?.submit(&call).await?;
        Ok(Report::new().with("valid", true).receipt(outcome.receipt))
    }
}
