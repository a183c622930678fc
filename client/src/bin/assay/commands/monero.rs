//! Checking a Monero header.

use super::{
    advice::Advise,
    arguments,
    randomx_proof::{judge, key_advice},
};
use crate::{options::Options, report::Report, terminal::note};
use assay_client::{Error, Result};
use assay_formats::{
    data::{self, Data},
    monero::Header,
};
use assay_randomx::monero::{HashingBlob, Seed};
use assay_sdk::{calls, runtime::random_x::events::MoneroHeaderVerified};
use assay_work::Difficulty;

#[derive(clap::Args)]
pub struct Monero {
    /// A file, `-` or hex: raw bytes, hex, the reply of `get_block` or `get_block_template`, or a pool's job.
    data: String,
    /// The id of the block that keys the hash [default: the one that DATA states].
    #[arg(long, value_name = "HEX", value_parser = data::array_from_hex::<32>)]
    seed: Option<Seed>,
    /// The difficulty that the hash must meet [default: the one that DATA states].
    #[arg(long, value_name = "N", value_parser = arguments::difficulty)]
    difficulty: Option<Difficulty>,
}

/// A blob, and what its hash is held against.
struct Claim {
    blob: Vec<u8>,
    seed: Seed,
    difficulty: Difficulty,
}

impl Monero {
    fn claim(&self) -> Result<Claim> {
        let header = Header::from_data(Data::read(&self.data)?)?;
        let seed = choose("seed", self.seed, header.seed, hex::encode)?;
        let show = |difficulty: Difficulty| difficulty.get().to_string();
        let difficulty = choose("difficulty", self.difficulty, header.difficulty, show)?;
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

/// The flag's value, or else the input's own. That is only a claim, so the user is told.
fn choose<T: Copy>(
    name: &str,
    flag: Option<T>,
    stated: Option<T>,
    show: impl Fn(T) -> String,
) -> Result<T> {
    if let (None, Some(stated)) = (flag, stated) {
        note(format!("note: taking the {name} {} from the input, on its word", show(stated)));
    }
    let missing = || Error::usage("Usage", format!("the input states no {name}; give --{name}"));
    flag.or(stated).ok_or_else(missing)
}
