//! The payment that `relay check` holds a proof against, and reports.

use crate::{
    amount::Amount,
    commands::arguments::Hex,
    error::{Error, Result},
    report::Report,
};
use assay_formats::{data, monero_wallet::NetworkAddress};
use assay_monero::Payment;
use assay_sdk::Token;

#[derive(clap::Args)]
pub struct Expected {
    /// The Monero address that must be paid. The proof of a payment needs it.
    #[arg(long, group = "recipient")]
    address: Option<String>,
    /// The text that the Monero wallet must have signed.
    #[arg(long, value_name = "TEXT", requires = "address")]
    message: Option<String>,
    /// The script that the Zcash output must pay.
    #[arg(long, value_name = "HEX", group = "recipient", value_parser = data::from_hex)]
    script: Option<Hex>,
    /// The least that the recipient must be paid, in coins, such as 1.25 or 2XMR.
    #[arg(long, requires = "recipient")]
    amount: Option<Amount>,
}

impl Expected {
    pub fn check_zcash(&self, proof: &assay_zcash::Proof) -> Result<()> {
        if self.address.is_some() {
            return Err(Error::usage("Usage", "--address is for Monero; give a Zcash --script"));
        }
        let output = proof.output.map(|index| proof.transaction.output(index)).transpose()?;
        let Some(script) = &self.script else { return Ok(()) };
        let output = output.ok_or_else(no_payment)?;
        if output.script != *script {
            return Err(mismatch("the proof is of an output to another script"));
        }
        self.check_amount(output.amount, &Token::new("ZEC", 8))
    }

    pub fn check_monero(&self, proof: &assay_monero::Proof, network: &str) -> Result<()> {
        if self.script.is_some() {
            return Err(Error::usage("Usage", "--script is for Zcash; give a Monero --address"));
        }
        let payment = proof.payment.as_ref().map(|payment| payment.verify(&proof.transaction));
        let payment = payment.transpose().map_err(assay_formats::Error::from)?;
        match (&self.address, &payment) {
            (Some(address), Some(payment)) => {
                self.check_recipient(payment, address.parse()?, network)?;
                self.check_amount(payment.amount, &Token::new("XMR", 12))
            }
            (Some(_), None) => Err(no_payment()),
            (None, Some(_)) => {
                let cause = "the proof shows a payment, which may be to anyone";
                Err(Error::usage("Usage", cause).advising("state the recipient with --address"))
            }
            (None, None) => Ok(()),
        }
    }

    fn check_recipient(
        &self,
        payment: &Payment,
        stated: NetworkAddress,
        network: &str,
    ) -> Result<()> {
        if !stated.is_of(network) {
            let cause =
                format!("the address is of {}, and --network is {network:?}", stated.network);
            return Err(Error::usage("OtherNetwork", cause));
        }
        if payment.address != stated.address {
            return Err(mismatch("the proof is of a payment to another address"));
        }
        if self.message.as_ref().is_some_and(|message| message.as_bytes() != payment.message) {
            let signed = String::from_utf8_lossy(&payment.message);
            return Err(mismatch(format!("the proof is for the message {signed:?}")));
        }
        Ok(())
    }

    fn check_amount(&self, paid: u64, coin: &Token) -> Result<()> {
        let Some(least) = &self.amount else { return Ok(()) };
        // Elsewhere a whole number is in the smallest unit. Taken so by mistake, it would let dust pass.
        if let Amount::Raw(number) = least {
            let cause = format!("--amount {number} is ambiguous; write {number}{}", coin.symbol);
            return Err(Error::usage("InvalidAmount", cause));
        }
        let least = least.raw(Some(coin))?;
        let paid = paid.into();
        if paid < least {
            let [paid, least] = [paid, least].map(|amount| Token::show(Some(coin), amount));
            return Err(mismatch(format!("the proof shows {paid}, which is less than {least}")));
        }
        Ok(())
    }

    pub fn report_zcash(assay_zcash::Included { txid, output }: assay_zcash::Included) -> Report {
        let report = Report::new().bytes("txid", txid);
        let Some(output) = output else { return report };
        report
            .with("output", output.index)
            .amount("amount", output.amount)
            .bytes("script", output.script)
    }

    pub fn report_monero(
        &self,
        assay_monero::Included { txid, payment }: assay_monero::Included,
    ) -> Report {
        let report = Report::new().bytes("txid", txid);
        let Some((payment, address)) = payment.zip(self.address.as_deref()) else { return report };
        let outputs = payment.outputs.iter().map(|output| {
            Report::new()
                .with("index", output.index)
                .bytes("key", output.key)
                .amount("amount", output.amount)
        });
        report
            .with("address", address.trim())
            .amount("amount", payment.amount)
            .quoted("message", String::from_utf8_lossy(&payment.message))
            .rows("outputs", outputs)
    }
}

fn mismatch(cause: impl std::fmt::Display) -> Error {
    Error::refused("ClaimMismatch", cause)
}

fn no_payment() -> Error {
    mismatch("the proof shows a transaction, and no payment").advising(
        "`assay relay prove` adds one with --wallet-proof for Monero, or --output for Zcash",
    )
}
