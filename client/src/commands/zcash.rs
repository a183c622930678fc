//! Checking a Zcash header.

use super::advice::Advise;
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::note,
};
use assay_equihash::Params;
use assay_formats::{data::Data, equihash::stated_params, zcash::Header};
use assay_sdk::{
    calls,
    runtime::{
        self,
        equihash::{self, events::ZcashHeaderVerified},
    },
};
use assay_zcash::{ParsedHeader, PublicNetwork};
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
pub struct Zcash {
    /// A file, `-` or hex: raw bytes, hex, or the reply of `getblockheader` or `getblock`.
    data: String,
    /// The network whose easiest target applies.
    #[arg(long, default_value = "mainnet", value_parser = network_parser())]
    network: PublicNetwork,
}

fn network_parser() -> impl TypedValueParser<Value = PublicNetwork> {
    PossibleValuesParser::new(["mainnet", "testnet"])
        .map(|name| if name == "testnet" { PublicNetwork::Testnet } else { PublicNetwork::Mainnet })
}

impl Zcash {
    fn header(&self) -> Result<Vec<u8>> {
        let Header { bytes, unread, .. } = Header::from_data(Data::read(&self.data)?)?;
        if unread > 0 {
            note(format!("note: only the header is checked, not the block's other {unread} bytes"));
        }
        let params = stated_params(&bytes);
        if params != Params::N200K9 && bytes.len() == ParsedHeader::len_for(params) {
            return Err(Error::from(assay_zcash::Error::WrongHeaderLength).advising(format!(
                "this is a ({params}) header; check its solution with `assay verify equihash \
                 --params {params} --header DATA`, and its chain's --personalization"
            )));
        }
        Ok(bytes)
    }

    pub fn verify(&self) -> Result<Report> {
        let header = self.header()?;
        let header =
            assay_zcash::verify_header(self.network, &header).map_err(|error| {
                match self.advice(error == assay_zcash::Error::TargetAboveLimit) {
                    Some(advice) => Error::from(error).advising(advice),
                    None => error.into(),
                }
            })?;
        Ok(Report::new().bytes("hash", header.id()).amount("work", header.work()))
    }

    pub async fn submit(&self, options: &Options) -> Result<Report> {
        let header = self.header()?;
        if header.len() > assay_zcash::MAX_SUBMITTED_LEN {
            return Err(assay_zcash::Error::WrongHeaderLength.into());
        }
        let call = calls::verify_zcash_header(self.network, &header);
        let too_easy = runtime::Error::Equihash(equihash::Error::TargetAboveLimit);
        let sent = options.sender().await?.submit(&call).await;
        let outcome = sent.advise(|error| self.advice(*error == too_easy))?;
        let ZcashHeaderVerified { id, work, .. } = outcome.event()?;
        Ok(Report::new().bytes("hash", id).amount("work", work.0).receipt(outcome.receipt))
    }

    fn advice(&self, is_target_too_easy: bool) -> Option<&'static str> {
        let may_be_testnet = is_target_too_easy && self.network == PublicNetwork::Mainnet;
        may_be_testnet.then_some("for a testnet header, give --network testnet")
    }
}
