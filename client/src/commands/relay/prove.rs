//! `relay prove`.

use super::arguments::{Chain, SourceArguments};
use crate::{
    error::{Error, Result},
    options::Options,
    report::{Report, print_document},
};
use assay_formats::{data::array_from_hex, monero_wallet::WalletProof, relay_proof::ProofFile};
use assay_header_chain::Hash;
use assay_monero::{MAX_MESSAGE_LEN, Message};
use assay_relayer::{MoneroSource, Source, ZcashSource};
use std::path::PathBuf;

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
    /// Also prove what this Monero address was paid.
    #[arg(long, requires = "wallet_proof")]
    address: Option<String>,
    /// A file or `-`, with the OutProofV2 or InProofV2 that a wallet made for that address.
    #[arg(long, value_name = "FILE", requires = "address")]
    wallet_proof: Option<PathBuf>,
    /// The text that the wallet signed with its proof [default: none].
    #[arg(long, value_name = "TEXT", requires = "address")]
    message: Option<String>,
}

impl Prove {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let txid = array_from_hex(&self.txid)?;
        match self.chain {
            Chain::Zcash => print_document(&self.zcash(txid, options).await?.to_json()?),
            Chain::Monero => print_document(&self.monero(txid, options).await?.to_json()?),
        }
    }

    async fn zcash(&self, txid: Hash, options: &Options) -> Result<assay_zcash::Proof> {
        if self.address.is_some() {
            return Err(Error::usage("Usage", "--address is for Monero; name a Zcash --output"));
        }
        let source: ZcashSource = self.source.open(options)?;
        let proof = source.prove(txid).await?;
        if let Some(index) = self.output {
            proof.transaction.output(index).map_err(assay_formats::Error::from)?;
        }
        Ok(assay_zcash::Proof { output: self.output, ..proof })
    }

    async fn monero(&self, txid: Hash, options: &Options) -> Result<assay_monero::Proof> {
        if self.output.is_some() {
            return Err(Error::usage(
                "Usage",
                "--output is for Zcash; give --address and --wallet-proof",
            ));
        }
        let source: MoneroSource = self.source.open(options)?;
        let Some((address, file)) = self.address.as_ref().zip(self.wallet_proof.as_ref()) else {
            return Ok(source.prove(txid).await?);
        };
        let too_long = |_| {
            Error::usage("InputTooLarge", format!("a message has at most {MAX_MESSAGE_LEN} bytes"))
        };
        let message = Message::try_from(self.message.clone().unwrap_or_default().into_bytes())
            .map_err(too_long)?;
        let address = address.parse()?;
        let proof = WalletProof::read(file)?;
        Ok(source.prove_payment(txid, address, message, &proof).await?)
    }
}
