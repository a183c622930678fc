//! `account`: secrets, addresses, balances and transfers.

use super::account_argument::Account;
use crate::{
    amount::Amount,
    error::{Error, Result},
    options::Options,
    report::Report,
    signer_file::write_secret,
    terminal::note,
};
use assay_sdk::{AccountId, Outcome, Sender, Signer, runtime::balances::events::Transfer};
use std::path::{Path, PathBuf};

pub const EXAMPLES: &str = "\
Examples:
  assay account new secret.txt
  assay account address --signer-file secret.txt
  assay account transfer ADDRESS 25ASY
  assay account balance ADDRESS

An ACCOUNT is an SS58 address, 64 hex digits, or a development account such as //Bob.
An AMOUNT is in tokens if it has a fraction or the symbol, and otherwise in the smallest unit.";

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
        /// Send all that the signer can spend. The minimum balance stays, and keeps the account.
        #[arg(long, conflicts_with = "amount")]
        all: bool,
        /// With --all, end the account. Funds sent to it within 1,024 blocks can be lost to replays.
        #[arg(long, requires = "all", conflicts_with = "amount")]
        close: bool,
    },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::New { file } => new(file.as_deref()),
            Self::Address { account: Some(account) } => Ok(name(account.id)),
            Self::Address { account: None } => Ok(name(own_account(options)?)),
            Self::Balance { account } => balance(options, account).await,
            Self::Transfer { to, amount, close, .. } => transfer(options, to, amount, close).await,
        }
    }
}

/// The default signer's address is never shown as the user's own, since whatever is paid to it is lost.
fn own_account(options: &Options) -> Result<AccountId> {
    let missing = || Error::usage("Usage", "name an account, or give --signer-file or --signer");
    Ok(options.stated_signer()?.ok_or_else(missing)?.account())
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

async fn balance(options: &Options, account: Option<Account>) -> Result<Report> {
    let chain = options.connect().await?;
    let account = match account {
        Some(account) => account.id,
        None if chain.is_live().await? => own_account(options)?,
        None => options.signer()?.account(),
    };
    let funds = chain.latest().await?.funds(account).await?;
    Ok(name(account).money("free", funds.free).money("held", funds.held).with("nonce", funds.nonce))
}

async fn transfer(
    options: &Options,
    to: Account,
    amount: Option<Amount>,
    close: bool,
) -> Result<Report> {
    let mut sender = options.sender().await?;
    let to = to.to_entrust(sender.chain()).await?;
    if to == sender.account() {
        return Err(Error::usage("Usage", "that is the signer's own account"));
    }
    let outcome = match amount {
        Some(amount) => send(&mut sender, to, &amount).await?,
        None if close => sender.close_account(to).await?,
        None => sender.transfer_all(to).await?,
    };
    let moved = outcome.find_event::<Transfer>()?.map_or(0, |transfer| transfer.amount);
    let report = Report::new().account("from", sender.account()).account("to", to);
    Ok(report.money("amount", moved).receipt(outcome.receipt))
}

async fn send(sender: &mut Sender, to: AccountId, amount: &Amount) -> Result<Outcome> {
    let raw = amount.raw(sender.chain().token())?;
    if let (Amount::Raw(_), Some(token)) = (amount, sender.chain().token())
        && raw < sender.chain().latest().await?.minimum_balance()?
    {
        let dust = sender.chain().show(raw);
        let cause = format!("{raw} of the smallest unit is under the minimum balance");
        let advice = format!("write {raw}{} for tokens, or else \"{dust}\"", token.symbol);
        return Err(Error::usage("InvalidAmount", cause).advising(advice));
    }
    Ok(sender.transfer(to, raw).await?)
}
