//! `new-chain-spec`: a new chain's specification, from its validators, balances and sudo key.

use crate::chain_spec;
use assay_formats::Decimal;
use assay_randomx::{Key, MAX_ACTIVE_KEYS};
use assay_runtime::{
    AccountId, Balance, SessionKeys,
    config::{EXISTENTIAL_DEPOSIT, MAX_AUTHORITIES, TOKEN_DECIMALS},
    genesis,
};
use codec::DecodeAll;
use sc_network::config::MultiaddrWithPeerId;
use sc_service::ChainType;
use serde_json::json;
use sp_core::{
    Bytes,
    crypto::{Derive, Ss58Codec},
    ed25519, sr25519,
};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use std::{
    collections::BTreeSet,
    io::{self, Write},
    iter,
};

const EXAMPLE: &str = "\
Keys and accounts are SS58 addresses or hex, as `assay-node key generate` prints them.

Example:
  assay-node new-chain-spec --name 'Our chain' --id ours --sudo ACCOUNT --balance ACCOUNT=1000000 \\
      --validator AURA,GRANDPA --validator AURA,GRANDPA > ours.json";

#[derive(Debug, clap::Parser)]
#[command(after_help = EXAMPLE)]
pub struct NewChainSpecCmd {
    /// The name that people see.
    #[arg(long)]
    name: String,

    /// The name of the chain's folder on each node: letters, digits, `-` and `_`.
    #[arg(long, value_parser = folder_name)]
    id: String,

    /// A validator's public keys: sr25519 for Aura, and ed25519 for GRANDPA. The first is also its account.
    #[arg(long = "validator", value_name = "AURA,GRANDPA", required = true, value_parser = validator)]
    validators: Vec<SessionKeys>,

    /// An account, and the tokens that it starts with, such as 1000 or 0.5.
    #[arg(long = "balance", value_name = "ACCOUNT=TOKENS", value_parser = balance)]
    balances: Vec<(AccountId, Balance)>,

    /// The account that may act as root. It needs a balance.
    #[arg(long, value_name = "ACCOUNT", value_parser = account)]
    sudo: AccountId,

    /// A RandomX key that is active from the start, in hex.
    #[arg(long = "randomx-key", value_name = "HEX", value_parser = randomx_key)]
    randomx_keys: Vec<Bytes>,

    /// Where the Zcash relay starts, as `assay relay start zcash --for-genesis` writes it.
    #[arg(long, value_name = "FILE", value_parser = checkpoint::<assay_zcash::Checkpoint>)]
    zcash_checkpoint: Option<Bytes>,

    /// Where the Monero relay starts, as `assay relay start monero --for-genesis` writes it.
    #[arg(long, value_name = "FILE", value_parser = checkpoint::<assay_monero::Checkpoint>)]
    monero_checkpoint: Option<Bytes>,

    /// A node that others first connect to.
    #[arg(long = "bootnode", value_name = "ADDRESS")]
    boot_nodes: Vec<MultiaddrWithPeerId>,

    /// Make a chain for tests, on which the client lets development accounts sign.
    #[arg(long)]
    local: bool,
}

impl NewChainSpecCmd {
    pub fn run(self) -> sc_cli::Result<()> {
        self.check_validators()?;
        self.check_balances()?;
        self.check_randomx_keys()?;
        if !self.local {
            self.ensure_no_development_key()?;
        }
        let mut patch = genesis::patch(&self.validators, self.balances, self.sudo);
        patch["randomX"] = json!({"keys": self.randomx_keys});
        patch["zcashRelay"] = json!({"checkpoint": self.zcash_checkpoint});
        patch["moneroRelay"] = json!({"checkpoint": self.monero_checkpoint});
        let mut spec = chain_spec::builder()?
            .with_name(&self.name)
            .with_id(&self.id)
            .with_chain_type(if self.local { ChainType::Local } else { ChainType::Live })
            .with_boot_nodes(self.boot_nodes)
            .with_genesis_config_patch(patch)
            .build();
        // The raw form gives every later node the same genesis, and has no number for a tool to round.
        chain_spec::make_raw_for_export(&mut spec)?;
        Ok(writeln!(io::stdout(), "{}", spec.as_json(true)?)?)
    }

    fn ensure_no_development_key(&self) -> Result<(), String> {
        // The sudo account is among those with a balance.
        let mut keys: Vec<&[u8]> = self.balances.iter().map(|(who, _)| who.as_ref()).collect();
        for SessionKeys { aura, grandpa } in &self.validators {
            keys.push(aura.as_ref());
            keys.push(grandpa.as_ref());
        }
        let sr25519 = Sr25519Keyring::iter().map(Sr25519Keyring::to_raw_public);
        let ed25519 = Ed25519Keyring::iter().map(Ed25519Keyring::to_raw_public);
        match sr25519.chain(ed25519).find(|known| keys.contains(&&known[..])) {
            Some(key) => Err(format!(
                "everyone knows the secret of the development key {}; for a test chain, give --local",
                AccountId::new(key)
            )),
            None => Ok(()),
        }
    }

    fn check_validators(&self) -> Result<(), String> {
        if self.validators.len() > MAX_AUTHORITIES as usize {
            return Err(format!("a chain has at most {MAX_AUTHORITIES} validators"));
        }
        ensure_distinct("Aura key", self.validators.iter().map(|keys| &keys.aura))?;
        ensure_distinct("GRANDPA key", self.validators.iter().map(|keys| &keys.grandpa))
    }

    fn check_randomx_keys(&self) -> Result<(), String> {
        if self.randomx_keys.len() > MAX_ACTIVE_KEYS {
            return Err(format!("a chain has at most {MAX_ACTIVE_KEYS} RandomX keys"));
        }
        if BTreeSet::from_iter(&self.randomx_keys).len() < self.randomx_keys.len() {
            return Err("a RandomX key is given twice".into());
        }
        Ok(())
    }

    fn check_balances(&self) -> Result<(), String> {
        ensure_distinct("account", self.balances.iter().map(|(account, _)| account))?;
        let mut amounts = self.balances.iter().map(|(_, amount)| *amount);
        amounts.try_fold(0, Balance::checked_add).ok_or("the balances add up to too much")?;
        // Even a free call needs its fee up front.
        if self.balances.iter().all(|(account, _)| *account != self.sudo) {
            return Err(format!(
                "the sudo account needs funds; add --balance {}=TOKENS",
                self.sudo
            ));
        }
        Ok(())
    }
}

fn ensure_distinct<'a, Key: Ord + Ss58Codec + 'a>(
    kind: &str,
    mut keys: impl Iterator<Item = &'a Key>,
) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match keys.find(|key| !seen.insert(*key)) {
        Some(key) => Err(format!("the {kind} {} is given twice", key.to_ss58check())),
        None => Ok(()),
    }
}

fn folder_name(text: &str) -> Result<String, &'static str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let is_name = !text.is_empty() && text.chars().all(is_plain);
    is_name.then(|| text.into()).ok_or("expected letters, digits, `-` and `_`")
}

fn account(text: &str) -> Result<AccountId, &'static str> {
    text.trim().parse().map_err(|_| "expected an SS58 address, or 32 bytes in hex")
}

fn randomx_key(text: &str) -> Result<Bytes, String> {
    let key: Bytes = text.trim().parse().map_err(|_| "expected hex")?;
    Key::new(&key).map_err(|error| error.to_string())?;
    Ok(key)
}

/// Monero's checkpoint is too long for an argument.
fn checkpoint<Checkpoint: DecodeAll>(path: &str) -> Result<Bytes, String> {
    #[derive(serde::Deserialize)]
    struct File {
        checkpoint: Bytes,
    }

    let text = assay_formats::text::read(path.as_ref()).map_err(|error| error.to_string())?;
    let File { checkpoint } = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let decoded = Checkpoint::decode_all(&mut &checkpoint[..]);
    decoded.map_err(|_| "this is no checkpoint of that chain")?;
    Ok(checkpoint)
}

fn validator(text: &str) -> Result<SessionKeys, &'static str> {
    let (aura, grandpa) = text.split_once(',').ok_or("expected two keys, with a comma between")?;
    let aura = sr25519::Public::from_raw(account(aura)?.into());
    let grandpa = ed25519::Public::from_raw(account(grandpa)?.into());
    if aura.derive(iter::empty()).is_none() {
        return Err("the first key is not an sr25519 key; are the two swapped?");
    }
    if aura.0 == grandpa.0 {
        return Err("the second key must be one of its own, made with --scheme ed25519");
    }
    Ok(SessionKeys { aura: aura.into(), grandpa: grandpa.into() })
}

fn balance(text: &str) -> Result<(AccountId, Balance), &'static str> {
    let (who, amount) = text.split_once('=').ok_or("expected an account, `=` and an amount")?;
    let amount = tokens(amount.trim())?;
    if amount < EXISTENTIAL_DEPOSIT {
        return Err("the amount is below the minimum balance");
    }
    Ok((account(who)?, amount))
}

/// An amount of tokens, exactly, in the smallest unit.
fn tokens(text: &str) -> Result<Balance, &'static str> {
    let tokens = Decimal::parse(text).ok_or("expected an amount in digits, such as 1000 or 0.5")?;
    let units = tokens.shifted(TOKEN_DECIMALS as i16);
    if !units.fraction().is_empty() {
        return Err("the amount has more decimals than the token");
    }
    units.whole().ok_or("the amount is too large")
}
