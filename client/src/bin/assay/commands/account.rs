//! `account`: secrets, addresses, balances and transfers.

use super::account_argument::Account;
use crate::{amount::Amount, options::Options, report::Report, terminal::note};
use assay_client::{Error, Result, write_secret};
use assay_sdk::{
    AccountId, Outcome, Sender, Signer,
    runtime::{balances::events::Transfer, system::events::KilledAccount},
};
use std::path::{Path, PathBuf};

pub const EXAMPLES: &str = "\
Examples:
  assay account new secret.txt
  assay account address --signer-file secret.txt
  assay account transfer ADDRESS 25ASY
  assay account balance ADDRESS

An ACCOUNT is an SS58 address, 64 hex digits, or a development account such as //Bob.
An AMOUNT is in tokens if it has a fraction or the symbol, and otherwise in the smallest unit.";

const ACCOUNT_ENDED: &str = "note: the account has ended, and its nonce starts again; do not fund it \
                             for 1,024 blocks, in which anyone can send its last transactions again";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a secret phrase, and show its address. No node is needed.
    New {
        /// A new file for the phrase, which only you can read [default: print the phrase].
        file: Option<PathBuf>,
    },
    /// Show an account's address and its hex. No node is needed.
    Address {
        /// [default: the signer]
        account: Option<Account>,
    },
    /// Show what an account has.
    Balance {
        /// [default: the signer]
        account: Option<Account>,
    },
    /// Send tokens from the signer.
    Transfer {
        #[arg(value_name = "ACCOUNT")]
        to: Account,
        #[arg(required_unless_present = "all")]
        amount: Option<Amount>,
        /// Send all that the signer can spend, and not leave it the minimum balance.
        #[arg(long, conflicts_with = "amount")]
        all: bool,
    },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::New { file } => new(file.as_deref()),
            Self::Address { account } => Ok(name(or_signer(account, options)?)),
            Self::Balance { account } => balance(options, or_signer(account, options)?).await,
            Self::Transfer { to, amount, .. } => transfer(options, to, amount).await,
        }
    }
}

fn or_signer(account: Option<Account>, options: &Options) -> Result<AccountId> {
    if let Some(account) = account {
        return Ok(account.id);
    }
    let signer = options.signer()?;
    if signer.is_development() {
        note(
            "warning: everyone has this development account's key; for your own, give --signer-file",
        );
    }
    Ok(signer.account())
}

fn name(account: AccountId) -> Report {
    Report::new().with("address", account.to_string()).bytes("account", account.0)
}

fn new(file: Option<&Path>) -> Result<Report> {
    let phrase = Signer::new_phrase()?;
    let report = name(Signer::from_secret(&phrase)?.account());
    let Some(file) = file else {
        note("Whoever has the phrase has the account. Keep it in a file for --signer-file.");
        return Ok(report.with("phrase", phrase));
    };
    write_secret(file, &phrase)?;
    note(format!("The phrase is in {file:?}. Back it up, and sign with --signer-file."));
    Ok(report)
}

async fn balance(options: &Options, account: AccountId) -> Result<Report> {
    let funds = options.connect().await?.latest().await?.funds(account).await?;
    Ok(name(account).money("free", funds.free).money("held", funds.held).with("nonce", funds.nonce))
}

async fn transfer(options: &Options, to: Account, amount: Option<Amount>) -> Result<Report> {
    let mut sender = options.sender().await?;
    let to = to.to_entrust(sender.chain()).await?;
    if to == sender.account() {
        return Err(Error::usage("Usage", "that is the signer's own account"));
    }
    let outcome = match amount {
        Some(amount) => send(&mut sender, to, &amount).await?,
        None => sender.transfer_all(to).await?,
    };
    if let Ok(Some(KilledAccount { .. })) = outcome.find_event() {
        note(ACCOUNT_ENDED);
    }
    let moved = outcome.find_event::<Transfer>()?.map_or(0, |transfer| transfer.amount);
    let report = Report::new().account("from", sender.account()).account("to", to);
    Ok(report.money("amount", moved).receipt(outcome.receipt))
}

async fn send(sender: &mut Sender, to: AccountId, amount: &Amount) -> Result<Outcome> {
    let raw = amount.raw(sender.chain().token())?;
    let sent = sender.transfer(to, raw).await;
    let minimum = async { sender.chain().latest().await?.minimum_balance() };
    if let (Amount::Raw(_), Some(token)) = (amount, sender.chain().token())
        && minimum.await.is_ok_and(|minimum| raw < minimum)
    {
        note(format!(
            "note: {raw} is in the smallest unit; for tokens, write {raw}{}",
            token.symbol
        ));
    }
    Ok(sent?)
}
