//! `relay prove`.

use super::arguments::{Chain, SourceArguments};
use crate::{
    error::{Error, Result},
    options::Options,
    report::{Report, print_document},
};
use assay_formats::{data::array_from_hex, relay_proof::ProofFile};
use assay_relayer::{MoneroSource, Source, ZcashSource};

#[derive(clap::Args)]
pub struct Prove {
    chain: Chain,
    #[command(flatten)]
    source: SourceArguments,
    /// The transaction's id, as explorers show it.
    #[arg(long, value_name = "HEX")]
    txid: String,
    /// Also prove the amount and the script of this transparent Zcash output, counted from 0.
    #[arg(long, value_name = "N")]
    output: Option<u32>,
}

impl Prove {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let txid = array_from_hex(&self.txid)?;
        if self.chain == Chain::Monero {
            if self.output.is_some() {
                return Err(Error::usage("Usage", "a Monero proof cannot show an output"));
            }
            let source: MoneroSource = self.source.open(options)?;
            return print_document(&source.prove(txid).await?.to_json()?);
        }
        let source: ZcashSource = self.source.open(options)?;
        let mut proof = source.prove(txid).await?;
        if let Some(index) = self.output {
            proof.transaction.output(index).map_err(assay_formats::Error::from)?;
            proof.output = Some(index);
        }
        print_document(&proof.to_json()?)
    }
}
