//! Checking a Monero header.

use super::{
    advice::Advise,
    arguments,
    randomx_proof::{judge, key_advice},
};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::{
    data::{self, Data},
    monero::Header,
};
use assay_monero::{HashingBlob, SeedHash};
use assay_sdk::{calls, runtime::random_x::events::MoneroHeaderVerified};
use assay_work::Difficulty;

#[derive(clap::Args)]
pub struct Monero {
    /// A file, `-` or hex: raw bytes, hex, the reply of `get_block` or `get_block_template`, or a pool's job.
    data: String,
    /// The id of the block that keys the hash [default: the one that DATA states].
    #[arg(long, value_name = "HEX", value_parser = data::array_from_hex::<32>)]
    seed: Option<SeedHash>,
    /// The difficulty that the hash must meet. It is required, as the one that DATA states is only a claim.
    #[arg(long, value_name = "N", value_parser = arguments::difficulty)]
    difficulty: Option<Difficulty>,
}

/// A blob, and what its hash is held against.
struct Claim {
    blob: Vec<u8>,
    seed: SeedHash,
    difficulty: Difficulty,
}

impl Monero {
    fn claim(&self) -> Result<Claim> {
        let header = Header::from_data(Data::read(&self.data)?)?;
        // A hash takes the same work under any seed, so the input may name it.
        let no_seed = || Error::usage("Usage", "the input states no seed; give --seed");
        let seed = self.seed.or(header.seed).ok_or_else(no_seed)?;
        let difficulty = self.difficulty.ok_or_else(|| missing_difficulty(header.difficulty))?;
        Ok(Claim { blob: header.blob, seed, difficulty })
    }

    pub fn verify(&self) -> Result<Report> {
        let claim = self.claim()?;
        let blob = HashingBlob::parse(&claim.blob)?;
        let pow_hash = judge(&blob.proof(&claim.seed, claim.difficulty))?;
        Ok(claim.report(blob.id(), pow_hash))
    }

    pub async fn submit(&self, options: &Options) -> Result<Report> {
        let claim = self.claim()?;
        if claim.blob.len() > assay_randomx::MAX_INPUT_LEN {
            // No call can carry it, so say here why it is no hashing blob.
            HashingBlob::parse(&claim.blob)?;
        }
        let call = calls::verify_monero_header(&claim.seed, &claim.blob, claim.difficulty);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| key_advice(error, &claim.seed))?;
        let MoneroHeaderVerified { id, pow_hash, .. } = outcome.event()?;
        Ok(claim.report(id, pow_hash).receipt(outcome.receipt))
    }
}

impl Claim {
    fn report(&self, id: [u8; 32], pow_hash: [u8; 32]) -> Report {
        let report = Report::new().bytes("block_id", id).bytes("pow_hash", pow_hash);
        report.bytes("seed", self.seed).amount("difficulty", self.difficulty.get())
    }
}

fn missing_difficulty(claimed: Option<Difficulty>) -> Error {
    let error = Error::usage("Usage", "give the --difficulty that the hash must meet");
    match claimed {
        Some(claimed) => error.advising(format!("the input claims {}", claimed.get())),
        None => error,
    }
}
