//! `validator`: who makes and finalises blocks, and with which keys.

use super::{
    account_argument::Account,
    advice::{Advise, sudo_advice},
};
use crate::{error::Result, options::Options, report::Report};
use assay_sdk::{
    Chain, calls,
    runtime::{self, validator_set},
};

pub const EXAMPLES: &str = "\
Examples:
  assay validator list
  assay validator register-keys --signer-file validator.txt
  assay validator add ADDRESS --signer-file root.txt
  assay validator force-change --add ADDRESS --remove ADDRESS --signer-file root.txt";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the validators, how far this node has finalised, and in a stall whose votes are missing.
    List,
    /// Have the node at --url make session keys, and register them as the signer's.
    RegisterKeys,
    /// Add accounts that have registered their keys. This needs the sudo key.
    Add {
        #[arg(required = true)]
        accounts: Vec<Account>,
    },
    /// Remove validators. This needs the sudo key.
    Remove {
        #[arg(required = true)]
        accounts: Vec<Account>,
    },
    /// Have every validator take up the keys that it registered last. This needs the sudo key.
    RotateKeys,
    /// While finality has stalled, hand it over without the old votes. This needs the sudo key.
    ForceChange {
        /// An account to add.
        #[arg(long, value_name = "ACCOUNT")]
        add: Vec<Account>,
        /// A validator to remove.
        #[arg(long, value_name = "ACCOUNT")]
        remove: Vec<Account>,
        /// The blocks until the handover. No fork may last as long.
        #[arg(long, value_name = "BLOCKS", default_value = "100")]
        delay: u32,
    },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::List => list(&options.connect().await?).await,
            Self::RegisterKeys => {
                let mut sender = options.sender().await?;
                let (keys, outcome) = sender.register_session_keys().await?;
                let report = Report::new().account("account", sender.account());
                Ok(report.bytes("keys", keys).receipt(outcome.receipt))
            }
            Self::Add { accounts } => change(options, &accounts, &[], None).await,
            Self::Remove { accounts } => change(options, &[], &accounts, None).await,
            Self::RotateKeys => change(options, &[], &[], None).await,
            Self::ForceChange { add, remove, delay } => {
                change(options, &add, &remove, Some(delay)).await
            }
        }
    }
}

async fn list(chain: &Chain) -> Result<Report> {
    let state = chain.latest().await?;
    let mut report = Report::new().accounts("validators", state.validators().await?);
    if let Some(planned) = state.planned_validators().await? {
        report = report.accounts("planned", planned);
    }
    let finality = chain.finality().await?;
    report = report.with("best", finality.best).with("finalized", finality.finalized);
    report = report.with("stalled", finality.is_stalled);
    if finality.is_stalled
        && let Some(missing) = chain.missing_voters().await?
    {
        report = report.accounts("missing", missing);
    }
    Ok(report)
}

async fn change(
    options: &Options,
    add: &[Account],
    remove: &[Account],
    forced_delay: Option<u32>,
) -> Result<Report> {
    let mut sender = options.sender().await?;
    let mut added = Vec::new();
    for account in add {
        added.push(account.to_entrust(sender.chain()).await?);
    }
    let removed: Vec<_> = remove.iter().map(|account| account.id).collect();
    let sent = match forced_delay {
        Some(delay) => sender.force_validators(&added, &removed, delay).await,
        None => sender.submit(&calls::change_validators(&added, &removed)).await,
    };
    let outcome = sent.advise(advice)?;
    // Each step of a change states the plan so far.
    let validator_set::events::ChangePlanned { validators, .. } = outcome.last_event()?;
    Ok(Report::new().accounts("planned", validators).receipt(outcome.receipt))
}

fn advice(error: &runtime::Error) -> Option<&'static str> {
    match error {
        runtime::Error::ValidatorSet(validator_set::Error::NoKeys) => {
            Some("`assay validator register-keys` does that, at its own node")
        }
        runtime::Error::ValidatorSet(validator_set::Error::NotValidator) => {
            Some("see them with `assay validator list`")
        }
        other => sudo_advice(other),
    }
}
