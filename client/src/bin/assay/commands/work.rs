//! `verify` and `submit`, which take the same proofs.

use super::{
    advice::Advise,
    arguments::{self, Hex, Puzzle},
    hash_chain::HashChain,
};
use crate::{options::Options, report::Report};
use assay_client::{Error, Result};
use assay_equihash::zcash::{self, Network};
use assay_formats::{
    blocks,
    data::{self, read_bytes},
};
use assay_randomx::{
    Hash, Input, Key, Version,
    engine::{Engine, Settings},
    monero::{HashingBlob, Seed},
};
use assay_sdk::{
    calls,
    runtime::{
        self,
        equihash::{self, events::ZcashHeaderVerified},
        random_x::{
            self,
            events::{HashVerified, MoneroHeaderVerified},
        },
    },
};
use assay_work::Difficulty;
use clap::builder::{PossibleValuesParser, TypedValueParser};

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
pub struct Zcash {
    /// A file, `-` or hex: raw bytes, hex, or the reply of `getblockheader` with verbose off.
    data: String,
    /// The network whose easiest target applies.
    #[arg(long, default_value = "mainnet", value_parser = network_parser())]
    network: Network,
}

fn network_parser() -> impl TypedValueParser<Value = Network> {
    PossibleValuesParser::new(["mainnet", "testnet"])
        .map(|name| if name == "testnet" { Network::Testnet } else { Network::Mainnet })
}

impl Zcash {
    fn header(&self) -> Result<Vec<u8>> {
        Ok(blocks::zcash_header(read_bytes(&self.data)?))
    }

    fn verify(&self) -> Result<Report> {
        let header = self.header()?;
        zcash::check_version(&header)?;
        let header = zcash::verify_header(self.network, &header).map_err(|error| {
            match self.advice(error == zcash::Error::TargetAboveLimit) {
                Some(advice) => Error::from(error).advising(advice),
                None => error.into(),
            }
        })?;
        Ok(Report::new().bytes("hash", header.id()).amount("work", header.work()))
    }

    async fn submit(&self, options: &Options) -> Result<Report> {
        let header = self.header()?;
        if header.len() > zcash::MAX_SUBMITTED_LEN {
            return Err(zcash::Error::WrongHeaderLength.into());
        }
        let call = calls::verify_zcash_header(self.network, &header);
        let too_easy = runtime::Error::Equihash(equihash::Error::TargetAboveLimit);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| self.advice(*error == too_easy))?;
        let ZcashHeaderVerified { id, work, .. } = outcome.event()?;
        Ok(Report::new().bytes("hash", id).amount("work", work.0).receipt(outcome.receipt))
    }

    fn advice(&self, is_target_too_easy: bool) -> Option<&'static str> {
        let may_be_testnet = is_target_too_easy && self.network == Network::Mainnet;
        may_be_testnet.then_some("for a testnet header, give --network testnet")
    }
}

#[derive(clap::Args)]
pub struct Monero {
    /// A file, `-` or hex: raw bytes, hex, or the reply of `get_block`.
    data: String,
    /// The id of the block that keys the hash.
    #[arg(long, value_name = "HEX", value_parser = data::array_from_hex::<32>)]
    seed: Seed,
    /// The difficulty that the hash must meet.
    #[arg(long, value_name = "N", value_parser = arguments::difficulty)]
    difficulty: Difficulty,
}

impl Monero {
    fn blob(&self) -> Result<Vec<u8>> {
        Ok(blocks::monero_hashing_blob(read_bytes(&self.data)?))
    }

    fn verify(&self) -> Result<Report> {
        let bytes = self.blob()?;
        let blob = HashingBlob::parse(&bytes)?;
        let pow_hash = judge(&blob.proof(&self.seed, self.difficulty))?;
        Ok(Report::new().bytes("block_id", blob.id()).bytes("pow_hash", pow_hash))
    }

    async fn submit(&self, options: &Options) -> Result<Report> {
        let blob = self.blob()?;
        if blob.len() > assay_randomx::MAX_INPUT_LEN {
            // No call can carry it, so say here why it is no hashing blob.
            HashingBlob::parse(&blob)?;
        }
        let call = calls::verify_monero_header(&self.seed, &blob, self.difficulty);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| key_advice(error, &self.seed))?;
        let MoneroHeaderVerified { id, pow_hash, .. } = outcome.event()?;
        Ok(Report::new().bytes("block_id", id).bytes("pow_hash", pow_hash).receipt(outcome.receipt))
    }
}

#[derive(clap::Args)]
pub struct Equihash {
    #[command(flatten)]
    puzzle: Puzzle,
    /// The bytes that were solved for, nonce included: a file, `-` or hex.
    #[arg(long, value_name = "DATA")]
    input: String,
    /// The packed indices: a file, `-` or hex.
    #[arg(long, value_name = "DATA")]
    solution: String,
}

impl Equihash {
    fn with_proof<T>(
        &self,
        then: impl FnOnce(assay_equihash::Proof<'_>) -> Result<T>,
    ) -> Result<T> {
        then(assay_equihash::Proof {
            params: self.puzzle.params()?,
            personalization: self.puzzle.personalization,
            input: &read_bytes(&self.input)?,
            solution: &read_bytes(&self.solution)?,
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

    fn verify(&self) -> Result<Report> {
        let input = read_bytes(&self.input)?;
        let hash = judge(&self.proof(&input)?)?;
        Ok(Report::new().bytes("hash", hash))
    }

    async fn submit(&self, options: &Options) -> Result<Report> {
        let input = read_bytes(&self.input)?;
        let call = calls::verify_randomx(&self.proof(&input)?);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| key_advice(error, &self.key))?;
        let HashVerified { hash, .. } = outcome.event()?;
        Ok(Report::new().bytes("hash", hash).receipt(outcome.receipt))
    }
}

fn judge(proof: &assay_randomx::Proof<'_>) -> Result<Hash> {
    let hash = Engine::new(Settings::allowed_here()).hash(proof.key, proof.input)?;
    proof
        .judge(hash)
        .map_err(|error| Error::from(error).advising(format!("it is {}", hex::encode(hash))))
}

fn key_advice(error: &runtime::Error, key: &[u8]) -> Option<String> {
    let is_unknown = *error == runtime::Error::RandomX(random_x::Error::UnknownKey);
    is_unknown.then(|| format!("add it with `assay randomx add-key {}`", hex::encode(key)))
}
