//! Any call of any runtime, from text.

use crate::{
    error::{Error, Result},
    state::State,
};
use subxt::{
    SubstrateConfig,
    client::{ClientAtBlock, OfflineClientAtBlockT},
    ext::scale_value::{
        Composite, ValueDef,
        stringify::{
            custom_parsers::{parse_hex, parse_ss58},
            from_str_custom,
        },
    },
    transactions::{DynamicPayload, dynamic},
};

const FORM: &str = "a call is written as Pallet.call { name: value } or Pallet.call()";

/// A call that this library need not know.
pub type AnyCall = DynamicPayload<Composite<()>>;

/// Reads `Pallet.call { name: value }`, or a call's encoding after `0x`, and checks it against `chain`'s metadata.
pub fn parse_call(
    chain: &ClientAtBlock<SubstrateConfig, impl OfflineClientAtBlockT<SubstrateConfig>>,
    text: &str,
) -> Result<AnyCall> {
    let text = text.trim();
    if let Some(digits) = text.strip_prefix("0x") {
        let encoded = hex::decode(digits).map_err(invalid)?;
        return chain.tx().from_call_data_bytes(&encoded).map_err(invalid);
    }
    let (pallet, text) = text.split_once('.').ok_or_else(|| invalid(FORM))?;
    let parser = from_str_custom().add_custom_parser(parse_hex).add_custom_parser(parse_ss58);
    let (value, rest) = parser.parse(text);
    let value = value.map_err(|error| invalid(format!("{error}; {FORM}")))?;
    let (ValueDef::Variant(variant), "") = (value.value, rest.trim()) else {
        return Err(invalid(FORM));
    };
    let call = dynamic(pallet, variant.name, variant.values);
    chain.tx().call_data(&call).map_err(invalid)?;
    Ok(call)
}

/// Has the sudo key dispatch `call` as root.
pub fn through_sudo(call: AnyCall) -> AnyCall {
    dynamic("Sudo", "sudo", Composite::unnamed([call.into_value()]))
}

fn invalid(cause: impl ToString) -> Error {
    Error::InvalidCall(cause.to_string())
}

impl State {
    /// Reads a call for this block's runtime: see [`parse_call`].
    pub fn parse_call(&self, text: &str) -> Result<AnyCall> {
        parse_call(&self.block, text)
    }
}
