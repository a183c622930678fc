//! `relay start`.

use super::{
    arguments::{Chain, SourceArguments, daemon},
    status,
};
use crate::{
    commands::advice::{Advise, sudo_advice},
    error::{Error, Result},
    options::Options,
    report::{Report, print_document},
};
use assay_formats::header_file::{self, RawHeader};
use assay_relayer::{MoneroSource, Source, ZcashSource, network_of, zcash_checkpoint};
use assay_sdk::{
    relays::{Relay, Zcash},
    subxt::ext::codec::Encode,
};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Start {
    chain: Chain,
    /// The checkpoint's height. It is final at once, so the block must be 30 deep, except on regtest.
    #[arg(long)]
    height: u32,
    /// Replace a relay that is running. It forgets all its headers.
    #[arg(long)]
    replace: bool,
    /// Send nothing, and write the checkpoint to standard output, as JSON for a new chain's genesis.
    #[arg(long, conflicts_with = "replace")]
    for_genesis: bool,
    #[command(flatten)]
    source: SourceArguments,
    /// A second node, which must give the same checkpoint. It gets no login.
    #[arg(long, value_name = "URL", conflicts_with = "headers")]
    compare: Option<String>,
    /// In the place of a Zcash node: a file of headers that ends with the checkpoint's.
    #[arg(long, value_name = "FILE", conflicts_with = "from", requires = "network")]
    headers: Option<PathBuf>,
    /// The network of those headers.
    #[arg(long, requires = "headers", conflicts_with = "from", value_parser = ["mainnet", "testnet", "regtest"])]
    network: Option<String>,
    /// A private monerod's SEEDHASH_EPOCH_BLOCKS.
    #[arg(long, value_name = "BLOCKS", requires = "seed_lag")]
    seed_epoch: Option<u32>,
    /// Its SEEDHASH_EPOCH_LAG.
    #[arg(long, value_name = "BLOCKS", requires = "seed_epoch")]
    seed_lag: Option<u32>,
}

impl Start {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match (self.chain, &self.headers, self.seed_epoch.zip(self.seed_lag)) {
            (Chain::Zcash, _, Some(_)) => Err(Error::usage("Usage", "only Monero has seeds")),
            (Chain::Monero, Some(_), _) => {
                Err(Error::usage("Usage", "Monero's headers do not tell their work; give --from"))
            }
            (Chain::Zcash, Some(path), _) => self.start_from_file(path, options).await,
            (Chain::Zcash, None, _) => self.start_from_node(|it: ZcashSource| it, options).await,
            (Chain::Monero, None, schedule) => {
                let configure = |source: MoneroSource| match schedule {
                    Some((epoch, lag)) => source.with_seed_schedule(epoch, lag),
                    None => source,
                };
                self.start_from_node(configure, options).await
            }
        }
    }

    async fn start_from_node<S: Source>(
        &self,
        configure: impl Fn(S) -> S,
        options: &Options,
    ) -> Result<Report> {
        let source = configure(self.source.open(options)?);
        let checkpoint = match &self.compare {
            Some(url) => {
                let other = configure(S::new(daemon(url, options)?));
                source.agreed_checkpoint(&other, self.height).await?
            }
            None => source.checkpoint(self.height).await?,
        };
        self.start::<S::Relay>(checkpoint, options).await
    }

    async fn start_from_file(&self, path: &Path, options: &Options) -> Result<Report> {
        let network = self.network.as_deref().and_then(assay_zcash::Network::named);
        let network = network.ok_or_else(|| Error::usage("Usage", "give --network"))?;
        let lines = header_file::read(path, RawHeader::zcash)?;
        let headers: Vec<_> = lines.into_iter().map(|(_, header)| header).collect();
        self.start::<Zcash>(zcash_checkpoint(network, self.height, &headers)?, options).await
    }

    async fn start<R: Relay>(
        &self,
        checkpoint: R::Checkpoint,
        options: &Options,
    ) -> Result<Report> {
        if self.for_genesis {
            return print_document(&json!({"checkpoint": hex::encode(checkpoint.encode())}));
        }
        let mut sender = options.sender().await?;
        if let Some(running) = R::status(&sender.chain().latest().await?).await?
            && !self.replace
        {
            let (network, height) = (network_of(&running), running.height);
            let message = format!("the relay already follows {network}, and is at height {height}");
            return Err(Error::refused("AlreadyStarted", message)
                .advising("--replace discards all that it has"));
        }
        let outcome = sender.submit(&R::start(checkpoint)).await.advise(sudo_advice)?;
        let report =
            status::<R>(sender.chain()).await.map_err(|error| error.after(outcome.receipt))?;
        Ok(report.receipt(outcome.receipt))
    }
}
