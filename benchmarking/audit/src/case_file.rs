//! Cases for any runtime, from a TOML file. `docs/weights.md` has the format.

use crate::{
    Result,
    interface::{Call, Interface},
    load::{Load, Signed, Transactions},
    population::wide_path,
};
use assay_formats::text;
use assay_reference::Kind;
use serde::Deserialize;
use std::path::Path;
use subxt_signer::{SecretUri, sr25519::Keypair};

/// A file of cases.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    /// A patch to the JSON of the runtime's development preset.
    genesis: Option<toml::Table>,
    #[serde(rename = "case")]
    cases: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    /// Sent once, at the start of the block.
    #[serde(default)]
    first: Vec<String>,
    /// Sent in turn, until the block is full.
    calls: Vec<String>,
    refused: Option<String>,
    signer: Option<String>,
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
        Ok(file)
    }

    pub(crate) fn genesis_patch(&self) -> Result<Option<serde_json::Value>> {
        Ok(self.genesis.as_ref().map(serde_json::to_value).transpose()?)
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
        let secret = self.signer.as_deref().unwrap_or("//Alice");
        let uri = secret.parse::<SecretUri>().ok().filter(|_| secret.starts_with("//"));
        let signer = Keypair::from_uri(
            &uri.ok_or("its signer must be a development account, such as //Bob")?,
        )?;
        for text in self.first.iter().chain(&self.calls) {
            numbered(interface, text, 0)?;
        }
        let call = numbered(interface, self.calls.first().ok_or("it has no calls")?, 0)?;

        let from = move |first_number: u32| -> Transactions<'a> {
            let signer = signer.clone();
            let opening = self.first.iter().map(|text| (text, 0, None));
            let repeated = self.calls.iter().cycle().zip(first_number..);
            let repeated = repeated.map(|(text, number)| (text, number, self.refused.clone()));
            Box::new(opening.chain(repeated).zip(0..).map(
                move |((text, number, refusal), nonce)| {
                    let extrinsic =
                        interface.sign(&numbered(interface, text, number)?, &signer, nonce)?;
                    Ok(Signed { extrinsic, refusal })
                },
            ))
        };
        Ok(Load {
            call: format!("{}.{}", call.pallet_name(), call.call_name()),
            name: self.name.clone(),
            kind,
            opening: self.first.len(),
            is_sustained: false,
            resident_batch_len: None,
            transactions: Box::new(from),
        })
    }
}

/// The call that `text` stands for in the transaction of that `number`.
fn numbered(interface: &Interface, text: &str, number: u32) -> Result<Call> {
    let hash = format!("0x{}", hex::encode(wide_path(number).0));
    let call = text.trim().replace("$number", &number.to_string()).replace("$hash", &hash);
    Ok(interface
        .parse(&call)
        .map_err(|cause| format!("in {:.60}: {cause}", format!("{text:?}")))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_field_or_an_empty_file_is_refused() {
        let cause = |text| CaseFile::parse(text).unwrap_err().to_string();
        assert!(cause("[[case]]\nname = 'a'\ncalls = []\nrefuse = 'b'").contains("`refuse`"));
        assert!(cause("").contains("`case`"));
        assert!(cause("case = []").contains("no [[case]]"));
    }
}
