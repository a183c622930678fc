//! Checking a RandomX hash.

use super::{
    advice::Advise,
    arguments::{self, Hex},
};
use crate::{options::Options, report::Report};
use assay_client::{Error, Result};
use assay_formats::data::{self, read_bytes};
use assay_randomx::{
    Hash, Input, Key, Version,
    engine::{Engine, Settings},
};
use assay_sdk::{
    calls,
    runtime::{
        self,
        random_x::{self, events::HashVerified},
    },
};
use assay_work::Difficulty;

#[derive(clap::Args)]
pub struct RandomX {
    /// The key: 1 to 60 bytes.
    #[arg(long, value_name = "HEX", value_parser = data::from_hex)]
    pub key: Hex,
    /// The bytes to hash: a file, `-` or hex.
    #[arg(long, value_name = "DATA")]
    pub input: String,
    /// The difficulty that the hash must meet.
    #[arg(long, value_name = "N", default_value = "1", value_parser = arguments::difficulty)]
    pub difficulty: Difficulty,
}

impl RandomX {
    pub fn proof<'a>(&'a self, input: &'a [u8]) -> Result<assay_randomx::Proof<'a>> {
        let key = Key::new(&self.key)?;
        let input = Input::new(input)?;
        Ok(assay_randomx::Proof { version: Version::V1, key, input, difficulty: self.difficulty })
    }

    pub fn verify(&self) -> Result<Report> {
        let input = read_bytes(&self.input)?;
        let hash = judge(&self.proof(&input)?)?;
        Ok(Report::new().bytes("hash", hash))
    }

    pub async fn submit(&self, options: &Options) -> Result<Report> {
        let input = read_bytes(&self.input)?;
        let call = calls::verify_randomx(&self.proof(&input)?);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| key_advice(error, &self.key))?;
        let HashVerified { hash, .. } = outcome.event()?;
        Ok(Report::new().bytes("hash", hash).receipt(outcome.receipt))
    }
}

pub fn judge(proof: &assay_randomx::Proof<'_>) -> Result<Hash> {
    let hash = Engine::new(Settings::allowed_here()).hash(proof.key, proof.input)?;
    proof
        .judge(hash)
        .map_err(|error| Error::from(error).advising(format!("it is {}", hex::encode(hash))))
}

pub fn key_advice(error: &runtime::Error, key: &[u8]) -> Option<String> {
    let is_unknown = *error == runtime::Error::RandomX(random_x::Error::UnknownKey);
    is_unknown.then(|| format!("add it with `assay randomx add-key {}`", hex::encode(key)))
}
