//! Readers for the arguments that several commands take.

use crate::error::{Error, Result};
use assay_equihash::{Params, Personalization};
use assay_formats::{data, monero::parse_difficulty};
use assay_miner::Memory;
use assay_randomx::Version;
use assay_sum_trie::Root;
use assay_work::Difficulty;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::{num::NonZeroUsize, thread};

/// Bytes from one hex argument. To clap, a bare `Vec` would mean many arguments.
pub type Hex = Vec<u8>;

/// Which Equihash.
#[derive(clap::Args)]
pub struct Puzzle {
    /// The pair n,k: 200,9, 144,5, 192,7, 96,5 or 48,5.
    #[arg(long, value_name = "N,K", default_value = "200,9")]
    params: String,
    /// The chain's tag: 8 characters, or 16 hex digits.
    #[arg(long, value_name = "TAG", default_value = "ZcashPoW", value_parser = personalization)]
    pub personalization: Personalization,
}

impl Puzzle {
    pub fn params(&self) -> Result<Params> {
        params(&self.params)
    }
}

/// How much of this machine to use.
#[derive(clap::Args)]
pub struct Resources {
    /// The most memory for the whole program, such as 64MiB [default: what is free].
    #[arg(long, value_name = "SIZE")]
    memory: Option<Memory>,
    /// The most threads [default: one for each core].
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Resources {
    /// What was asked for, as far as the machine has it.
    pub fn memory(&self) -> Memory {
        Memory::allowed(self.memory)
    }

    pub fn threads(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    /// Blames a lack of memory on the machine, unless `--memory` is what set the limit.
    pub fn explain(&self, error: assay_miner::Error) -> Error {
        let free = self.memory();
        let is_limited_by_flag = self.memory == Some(free);
        match error {
            assay_miner::Error::TooLittleMemory { .. } if !is_limited_by_flag => {
                Error::local("OutOfMemory", error).advising(format!("this machine has {free} free"))
            }
            other => other.into(),
        }
    }
}

pub fn params(text: &str) -> Result<Params> {
    let number = |text: &str| text.trim().parse().ok();
    let pair = text.split_once(',').and_then(|(n, k)| number(n).zip(number(k)));
    let (n, k) = pair.ok_or(assay_equihash::Error::UnsupportedParams)?;
    Ok(Params::new(n, k)?)
}

fn personalization(text: &str) -> Result<Personalization> {
    let tag = text.as_bytes().try_into().ok().or_else(|| data::array_from_hex(text).ok());
    tag.ok_or(Error::usage("Usage", "expected 8 characters or 16 hex digits"))
}

pub fn difficulty(text: &str) -> Result<Difficulty> {
    let expected = "expected a whole number from 1 to 2^128 - 1, in decimal or after 0x";
    parse_difficulty(text).ok_or(Error::usage("Usage", expected))
}

pub fn root(text: &str) -> Result<Root> {
    Root::from_bytes(&data::from_hex(text)?)
        .ok_or(Error::usage("Usage", "a root is 48 bytes for a sum trie, and 32 for a plain one"))
}

/// Reads `v1` or `v2`.
pub fn algorithm() -> impl TypedValueParser<Value = Version> {
    PossibleValuesParser::new(["v1", "v2"]).try_map(|name| name.parse::<Version>())
}
