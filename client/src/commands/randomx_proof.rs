//! Checking RandomX hashes.

use super::{
    advice::Advise,
    arguments::{self, Hex},
};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::data::{self, read_bytes};
use assay_randomx::{
    Hash, Input, Key, MAX_BATCH_LEN, Proof, Version,
    engine::{Engine, Settings},
};
use assay_sdk::{
    Chain, calls,
    runtime::{
        self,
        random_x::{self, events::HashVerified},
    },
};
use assay_work::Difficulty;

/// Which RandomX function to compute.
#[derive(clap::Args)]
#[group(skip)]
pub struct Function {
    /// The key: 1 to 60 bytes.
    #[arg(long, value_name = "HEX", value_parser = data::from_hex)]
    key: Hex,
    /// The version of RandomX.
    #[arg(long, default_value = "v1", value_parser = arguments::algorithm())]
    algorithm: Version,
}

impl Function {
    pub fn proof<'a>(&'a self, input: &'a [u8], difficulty: Difficulty) -> Result<Proof<'a>> {
        let key = Key::new(&self.key)?;
        let input = Input::new(input)?;
        Ok(Proof { version: self.algorithm, key, input, difficulty })
    }
}

#[derive(clap::Args)]
pub struct RandomX {
    #[command(flatten)]
    function: Function,
    /// The difficulty that the hash must meet. `assay randomx hash` only computes it.
    #[arg(long, value_name = "N", value_parser = arguments::difficulty)]
    difficulty: Difficulty,
    /// The bytes to hash: a file, `-` or hex. Give it up to 32 times for a batch, which costs less.
    #[arg(long = "input", value_name = "DATA", required = true)]
    inputs: Vec<String>,
}

impl RandomX {
    fn read_inputs(&self) -> Result<Vec<Vec<u8>>> {
        if self.inputs.len() > MAX_BATCH_LEN {
            return Err(Error::usage(
                "Usage",
                format!("a batch has at most {MAX_BATCH_LEN} inputs"),
            ));
        }
        self.inputs.iter().map(|input| Ok(read_bytes(input)?)).collect()
    }

    fn proofs<'a>(&'a self, inputs: &'a [Vec<u8>]) -> Result<Vec<Proof<'a>>> {
        inputs.iter().map(|input| self.function.proof(input, self.difficulty)).collect()
    }

    pub fn verify(&self) -> Result<Report> {
        let inputs = self.read_inputs()?;
        Ok(report(&judge_all(&self.proofs(&inputs)?)?))
    }

    pub async fn submit(&self, options: &Options) -> Result<Report> {
        let inputs = self.read_inputs()?;
        let proofs = self.proofs(&inputs)?;
        let Proof { version, key, .. } = proofs[0];
        let mut sender = options.sender().await?;
        ensure_enabled(sender.chain(), version).await?;

        let sent = if let [proof] = &proofs[..] {
            sender.submit(&calls::verify_randomx(proof)).await
        } else {
            let claims: Vec<_> =
                proofs.iter().map(|proof| (proof.input, proof.difficulty)).collect();
            sender.submit(&calls::verify_randomx_batch(version, key, &claims)).await
        };
        let outcome = sent.advise(|error| key_advice(error, key.bytes()))?;
        let events: Vec<HashVerified> = outcome.each_event()?;
        let hashes: Vec<Hash> = events.iter().map(|event| event.hash).collect();
        Ok(report(&hashes).receipt(outcome.receipt))
    }
}

fn report(hashes: &[Hash]) -> Report {
    match hashes {
        [hash] => Report::new().bytes("hash", hash),
        _ => Report::new().with("hashes", hashes.iter().map(hex::encode).collect::<Vec<_>>()),
    }
}

pub fn judge(proof: &Proof<'_>) -> Result<Hash> {
    Ok(judge_all(&[*proof])?[0])
}

/// There is at least one of `proofs`, and all have its key and its version.
fn judge_all(proofs: &[Proof<'_>]) -> Result<Vec<Hash>> {
    let Proof { version, key, .. } = proofs[0];
    let inputs: Vec<_> = proofs.iter().map(|proof| proof.input).collect();
    let hashes = Engine::new(Settings::allowed_here()).hash_batch(version, key, &inputs)?;
    for (number, (proof, hash)) in (1..).zip(proofs.iter().zip(&hashes)) {
        let subject =
            if proofs.len() == 1 { "it".into() } else { format!("that of input {number}") };
        let advice = format!("{subject} is {}", hex::encode(hash));
        proof.judge(*hash).map_err(|error| Error::from(error).advising(advice))?;
    }
    Ok(hashes)
}

/// Asks before anything is sent, since a runtime from before v2 could not even read the call.
pub async fn ensure_enabled(chain: &Chain, version: Version) -> Result<()> {
    if version == Version::V1 || chain.latest().await?.randomx_versions().await?.contains(&version)
    {
        return Ok(());
    }
    let error = Error::refused(
        "VersionNotEnabled",
        format!("this chain has not enabled RandomX {version}"),
    );
    Err(error.advising("the sudo key can, with `assay randomx enable-v2`"))
}

pub fn key_advice(error: &runtime::Error, key: &[u8]) -> Option<String> {
    let is_unknown = *error == runtime::Error::RandomX(random_x::Error::UnknownKey);
    is_unknown.then(|| format!("add it with `assay randomx add-key {}`", hex::encode(key)))
}
