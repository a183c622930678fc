//! The flags that every command takes.

use crate::{amount::Amount, error::Result, report::Reader, signer_file::read_signer};
use assay_cpu::Cap;
use assay_sdk::{Balance, Chain, Endpoint, Sender, Signer, Token, Wait};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::{cell::OnceCell, env, path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Options {
    /// Print the result as JSON, and nothing else, on standard output.
    #[arg(long, global = true)]
    pub json: bool,

    /// The node.
    #[arg(long, global = true, default_value = "ws://127.0.0.1:9944")]
    url: String,

    /// The development account that signs [default: //Alice, unless ASSAY_SIGNER holds a secret].
    #[arg(long, global = true, value_name = "//NAME", conflicts_with = "signer_file")]
    signer: Option<String>,

    /// A file with the secret phrase or seed that signs.
    #[arg(long, global = true, value_name = "FILE")]
    signer_file: Option<PathBuf>,

    /// Added to the fee of each transaction, to put it ahead of others.
    #[arg(long, global = true, value_name = "AMOUNT", default_value = "0")]
    tip: Amount,

    /// How settled a block must be, for transactions and for reading.
    #[arg(long, global = true, default_value = "in-block", value_parser = wait_parser())]
    wait: Wait,

    /// The longest wait for the node to answer, or for a transaction's block.
    #[arg(long, global = true, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub timeout: Duration,

    /// The newest instructions that the verifiers may use: portable, avx2 or avx512.
    #[arg(long, global = true, env = "ASSAY_CPU_CAP", value_name = "CAP")]
    pub cpu_cap: Option<Cap>,

    /// The chain's token, known after the first connection.
    #[arg(skip)]
    token: OnceCell<Token>,
}

impl Options {
    pub fn reader(&self) -> Reader<'_> {
        if self.json { Reader::Program } else { Reader::Person(self.token.get()) }
    }

    pub fn endpoint(&self) -> Result<Endpoint> {
        Ok(Endpoint::new(&self.url)?.with_wait(self.wait).with_timeout(self.timeout))
    }

    pub async fn connect(&self) -> Result<Chain> {
        let chain = self.endpoint()?.connect().await?;
        if let Some(token) = chain.token() {
            self.token.get_or_init(|| token.clone());
        }
        Ok(chain)
    }

    pub fn tip(&self, chain: &Chain) -> Result<Balance> {
        self.tip.raw(chain.token())
    }

    pub fn signer(&self) -> Result<Signer> {
        match self.stated_signer()? {
            Some(signer) => Ok(signer),
            None => Ok(Signer::development("//Alice")?),
        }
    }

    /// The signer that a flag or the environment names.
    pub fn stated_signer(&self) -> Result<Option<Signer>> {
        let secret = env::var_os("ASSAY_SIGNER").filter(|secret| !secret.is_empty());
        let signer = match (&self.signer, &self.signer_file, secret) {
            (Some(name), ..) => Signer::development(name)?,
            (_, Some(path), _) => read_signer(path)?,
            (.., Some(secret)) => Signer::from_secret(&secret.to_string_lossy())?,
            _ => return Ok(None),
        };
        Ok(Some(signer))
    }

    /// Reads the signer first, so that a wrong one is named even without a node.
    pub async fn sender(&self) -> Result<Sender> {
        let signer = self.signer()?;
        let chain = self.connect().await?;
        Ok(chain.sender(signer).await?.with_tip(self.tip(&chain)?))
    }
}

fn wait_parser() -> impl TypedValueParser<Value = Wait> {
    PossibleValuesParser::new(["in-block", "finalized"])
        .map(|name| if name == "finalized" { Wait::Finalized } else { Wait::InBlock })
}

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a positive number of seconds")
}
