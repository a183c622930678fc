//! `randomx`: mining, and the chain's active keys.

use super::{
    advice::{Advise, sudo_advice},
    arguments::{self, Hex},
    randomx_proof::{Function, judge},
};
use crate::{error::Result, options::Options, report::Report, terminal::progress};
use assay_formats::data;
use assay_randomx::{
    Key,
    engine::{Engine, Settings},
};
use assay_sdk::{
    Chain,
    calls::{self, Call},
    runtime::{self, random_x, sudo},
};
use assay_work::Difficulty;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compute an input's hash, and check nothing.
    Hash {
        #[command(flatten)]
        function: Function,
        /// The bytes to hash: a file, `-` or hex.
        #[arg(long, value_name = "DATA")]
        input: String,
    },
    /// Append an 8-byte little-endian nonce, counted from 0, to an input until it meets a difficulty.
    Mine {
        #[command(flatten)]
        function: Function,
        /// The difficulty that the hash must meet.
        #[arg(long, value_name = "N", default_value = "1", value_parser = arguments::difficulty)]
        difficulty: Difficulty,
        /// The bytes to hash: a file, `-` or hex.
        #[arg(long, value_name = "DATA")]
        input: String,
    },
    /// Make a key, such as a Monero seed, usable on chain. This needs the sudo key.
    AddKey {
        #[arg(value_name = "HEX", value_parser = data::from_hex)]
        key: Hex,
    },
    /// Remove an active key. This needs the sudo key.
    RemoveKey {
        #[arg(value_name = "HEX", value_parser = data::from_hex)]
        key: Hex,
    },
    /// Let a key take no new jobs, and remove it when its last one closes. This needs the sudo key.
    RetireKey {
        #[arg(value_name = "HEX", value_parser = data::from_hex)]
        key: Hex,
    },
    /// Have validators hold an active key's dataset, so that batches under it cost less after a notice
    /// period. This needs the sudo key.
    SetResident {
        #[arg(value_name = "HEX", value_parser = data::from_hex)]
        key: Hex,
    },
    /// Make the resident key an ordinary one. This needs the sudo key.
    ClearResident,
    /// Let proofs and jobs use RandomX v2, for good. This needs the sudo key.
    EnableV2,
    /// List the active keys, oldest first; the retired, reserved and resident ones; and the algorithms.
    Keys,
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Hash { function, input } => hash(&function, &input),
            Self::Mine { function, difficulty, input } => mine(&function, difficulty, &input),
            Self::AddKey { key } => change_keys(options, &calls::add_key(Key::new(&key)?)).await,
            Self::RemoveKey { key } => {
                change_keys(options, &calls::remove_key(Key::new(&key)?)).await
            }
            Self::RetireKey { key } => {
                change_keys(options, &calls::retire_key(Key::new(&key)?)).await
            }
            Self::SetResident { key } => {
                change_keys(options, &calls::set_resident_key(Key::new(&key)?)).await
            }
            Self::ClearResident => change_keys(options, &calls::clear_resident_key()).await,
            Self::EnableV2 => change_keys(options, &calls::enable_randomx_v2()).await,
            Self::Keys => list_keys(&options.connect().await?).await,
        }
    }
}

fn hash(function: &Function, input: &str) -> Result<Report> {
    let input = data::read_bytes(input)?;
    // Every hash meets this difficulty.
    let hash = judge(&function.proof(&input, Difficulty::ONE)?)?;
    Ok(Report::new().bytes("hash", hash))
}

fn mine(function: &Function, difficulty: Difficulty, input: &str) -> Result<Report> {
    let prefix = data::read_bytes(input)?;
    let bar = progress(difficulty.get().try_into().unwrap_or(u64::MAX), "expected hashes");
    let engine = Engine::new(Settings::allowed_here());
    for nonce in bar.wrap_iter(0..=u64::MAX) {
        let input = [&prefix[..], &nonce.to_le_bytes()].concat();
        let proof = function.proof(&input, difficulty)?;
        let hashes = engine.hash_batch(proof.version, proof.key, &[proof.input])?;
        if let Ok(hash) = proof.judge(hashes[0]) {
            return Ok(Report::new().bytes("input", &input).bytes("hash", hash));
        }
    }
    Err(assay_randomx::Error::InsufficientWork.into())
}

async fn change_keys(options: &Options, call: &Call<sudo::calls::Sudo>) -> Result<Report> {
    let mut sender = options.sender().await?;
    let receipt = sender.submit(call).await.advise(advice)?.receipt;
    let keys = list_keys(sender.chain()).await.map_err(|error| error.after(receipt))?;
    Ok(keys.receipt(receipt))
}

async fn list_keys(chain: &Chain) -> Result<Report> {
    let state = chain.latest().await?;
    let in_hex = |keys: Vec<Vec<u8>>| keys.iter().map(hex::encode).collect::<Vec<_>>();
    let report = Report::new().with("keys", in_hex(state.randomx_keys().await?));
    let report = report.with("retired", in_hex(state.retired_randomx_keys().await?));
    let mut report = report.with("reserved", in_hex(state.reserved_randomx_keys().await?));
    if let Some(resident) = state.resident_randomx_key().await? {
        report = report.bytes("resident", resident.key).with("resident_from", resident.from);
    }
    let versions = state.randomx_versions().await?;
    Ok(report.with("algorithms", versions.iter().map(ToString::to_string).collect::<Vec<_>>()))
}

fn advice(error: &runtime::Error) -> Option<&'static str> {
    match error {
        runtime::Error::RandomX(random_x::Error::TooManyKeys) => Some(
            "see them with `assay randomx keys`, and drop one with `assay randomx remove-key HEX`",
        ),
        runtime::Error::RandomX(random_x::Error::KeyInUse) => {
            Some("`assay randomx retire-key HEX` has it go with its last job")
        }
        runtime::Error::RandomX(random_x::Error::OneKeyPerBlock) => Some("run this again"),
        other => sudo_advice(other),
    }
}
