//! Cases for any runtime, from a TOML file. `docs/weights.md` has the format.

use crate::{
    Result,
    load::{Load, Signed, Transactions},
    population::wide_path,
    signers::{Signers, numbered_keys},
};
use assay_formats::text;
use assay_reference::Kind;
use assay_sdk::{AnyCall, parse_call};
use assay_weights::chain::{Interface, fund};
use serde::Deserialize;
use sp_core::storage::Storage;
use std::path::Path;

/// Each is signed and held in memory before the audit starts.
const MAX_FIRST_CALLS: usize = 100_000;
const MAX_SIGNERS: u32 = 100_000;
/// More than a block of any usual chain holds.
const MAX_BYTES: usize = 8 << 20;

/// A file of cases.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    /// A patch to the JSON of the runtime's development preset.
    genesis: Option<toml::Table>,
    /// When the chain starts, in seconds since 1970.
    #[serde(default)]
    pub(crate) time: u32,
    #[serde(rename = "case")]
    cases: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    /// Sent in the blocks before the one that is audited.
    #[serde(default)]
    first: Vec<String>,
    /// How often all of `first` are sent.
    repeat_first: Option<u32>,
    /// Sent in turn, until the block is full.
    calls: Vec<String>,
    refused: Option<String>,
    signer: Option<String>,
    /// How many accounts sign in turn.
    signers: Option<u32>,
    kind: Option<Kind>,
}

impl CaseFile {
    /// Reads a file. Its calls are checked once there is a runtime to check them against.
    pub fn load(path: &Path) -> Result<Self> {
        let file = text::read(path).map_err(Into::into).and_then(|text| Self::parse(&text));
        Ok(file.map_err(|cause| format!("the cases {path:?}: {cause}"))?)
    }

    fn parse(text: &str) -> Result<Self> {
        let file: Self = toml::from_str(text)?;
        if file.cases.is_empty() {
            return Err("there is no [[case]]".into());
        }
        let mut counts = file.cases.iter().filter_map(|entry| entry.signers);
        if counts.any(|count| !(1..=MAX_SIGNERS).contains(&count)) {
            return Err(format!("a case has from 1 to {MAX_SIGNERS} signers").into());
        }
        Ok(file)
    }

    pub(crate) fn genesis_patch(&self) -> Result<Option<serde_json::Value>> {
        Ok(self.genesis.as_ref().map(serde_json::to_value).transpose()?)
    }

    /// Funds the accounts of the cases that have many signers.
    pub(crate) fn fund_signers(&self, genesis: &mut Storage) -> Result<()> {
        let most = self.cases.iter().filter_map(|entry| entry.signers).max();
        let Some(most) = most else { return Ok(()) };
        let keys = numbered_keys(most)?;
        fund(genesis, keys.iter().map(|key| key.public_key().0.into()))
    }

    /// The cases of the `wanted` calls, or of all. Those of one call stand together.
    pub(crate) fn loads<'a>(
        &'a self,
        interface: &'a Interface,
        wanted: &[String],
    ) -> Result<Vec<Load<'a>>> {
        let mut loads = Vec::new();
        for entry in &self.cases {
            let load = entry.load(interface);
            loads.push(load.map_err(|cause| format!("the case {:?}: {cause}", entry.name))?);
        }
        if let Some(call) = wanted.iter().find(|call| loads.iter().all(|load| load.call != **call))
        {
            return Err(format!("the file has no case of {call:?}").into());
        }
        loads.retain(|load| wanted.is_empty() || wanted.contains(&load.call));
        loads.sort_by(|a, b| a.call.cmp(&b.call));
        Ok(loads)
    }
}

impl Entry {
    fn load<'a>(&'a self, interface: &'a Interface) -> Result<Load<'a>> {
        if self.name.contains(char::is_control) {
            return Err("its name must be one line of text".into());
        }
        let kind = self.kind.unwrap_or(Kind::Wasm);
        if !Kind::PRICED.contains(&kind) {
            return Err(format!("no weight rests on {kind}").into());
        }
        let mut signers = match (&self.signer, self.signers) {
            (Some(_), Some(_)) => return Err("it has both `signer` and `signers`".into()),
            (_, Some(count)) => Signers::many(count)?,
            (name, None) => Signers::development(name.as_deref().unwrap_or("//Alice"))?,
        };
        for text in &self.calls {
            numbered(interface, text, 0)?;
        }
        let call = numbered(interface, self.calls.first().ok_or("it has no calls")?, 0)?;

        let opening = self.opening(interface, &mut signers)?;
        let from = move |first_number: u32| -> Transactions<'a> {
            let mut signers = signers.clone();
            let sign = move |(text, number): (&String, u32)| {
                let call = numbered(interface, text, number)?;
                // One account sends all of `calls` before the next has its turn.
                let turn = number as usize / self.calls.len();
                let extrinsic = signers.sign(interface, &call, turn)?;
                Ok(Signed { extrinsic, refusal: self.refused.clone() })
            };
            Box::new(self.calls.iter().cycle().zip(first_number..).map(sign))
        };
        Ok(Load {
            call: format!("{}.{}", call.pallet_name(), call.call_name()),
            name: self.name.clone(),
            kind,
            opening,
            is_sustained: false,
            resident_batch_len: None,
            transactions: Box::new(from),
        })
    }

    fn opening(&self, interface: &Interface, signers: &mut Signers) -> Result<Vec<Signed>> {
        let rounds = self.repeat_first.unwrap_or(1);
        if self.first.len().max(1).saturating_mul(rounds as usize) > MAX_FIRST_CALLS {
            return Err(format!("it has over {MAX_FIRST_CALLS} first calls").into());
        }
        let mut opening = Vec::new();
        for round in 0..rounds {
            for text in &self.first {
                let call = numbered(interface, text, round)?;
                let extrinsic = signers.sign(interface, &call, round as usize)?;
                opening.push(Signed { extrinsic, refusal: None });
            }
        }
        Ok(opening)
    }
}

/// The call that `text` stands for in the transaction of that `number`.
fn numbered(interface: &Interface, text: &str, number: u32) -> Result<AnyCall> {
    let hash = format!("0x{}", hex::encode(wide_path(number).0));
    let call = text.replace("$number", &number.to_string()).replace("$hash", &hash);
    let call = with_bytes(&call, number)?;
    Ok(parse_call(interface.client(), &call)
        .map_err(|cause| format!("in {:.60}: {cause}", format!("{text:?}")))?)
}

/// Replaces each `$bytes(N)` with the hex of so many bytes, which follow from `number`.
fn with_bytes(text: &str, number: u32) -> Result<String> {
    let mut pieces = text.split("$bytes(");
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    let mut room = MAX_BYTES;
    for piece in pieces {
        let (len, rest) = piece.split_once(')').ok_or("`$bytes(` lacks its `)`")?;
        let len = len.trim().replace('_', "").parse().ok().filter(|len| *len <= room);
        let len: usize =
            len.ok_or(format!("`$bytes` takes lengths of up to {MAX_BYTES} in all"))?;
        room -= len;
        let bytes: Vec<_> = wide_path(number).0.into_iter().cycle().take(len).collect();
        replaced += &format!("0x{}{rest}", hex::encode(bytes));
    }
    Ok(replaced)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_have_their_stated_lengths_up_to_a_limit() {
        let hash = hex::encode(wide_path(7).0);
        let expected = format!("(0x{}, 0x{hash}{})", &hash[..4], &hash[..2]);
        assert_eq!(with_bytes("($bytes(2), $bytes( 3_3 ))", 7).unwrap(), expected);
        for wrong in
            ["$bytes(", "$bytes(x)", "$bytes(9_000_000)", "$bytes(5000000) $bytes(5000000)"]
        {
            assert!(with_bytes(wrong, 7).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_mistyped_field_or_an_empty_file_is_refused() {
        let cause = |text| CaseFile::parse(text).unwrap_err().to_string();
        assert!(cause("[[case]]\nname = 'a'\ncalls = []\nrefuse = 'b'").contains("`refuse`"));
        assert!(cause("[[case]]\nname = 'a'\ncalls = []\nsigners = 0").contains("from 1 to"));
        assert!(cause("").contains("`case`"));
        assert!(cause("case = []").contains("no [[case]]"));
    }
}
