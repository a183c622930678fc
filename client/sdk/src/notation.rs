//! Writes calls and events in the notation that [`parse_call`](crate::parse_call) reads.

use crate::error::{Error, Result};
use std::fmt::Write;
use subxt::{
    ArcMetadata, SubstrateConfig,
    events::Event,
    ext::{
        scale_decode::DecodeAsType,
        scale_encode::EncodeAsType,
        scale_value::{Composite, Value, ValueDef, scale, stringify::to_writer_custom},
    },
    utils::AccountId32,
};

/// A call or an event of any runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Described {
    /// Its pallet and its own name, as in `Balances.Transfer`.
    pub name: String,
    /// Its fields, as in `{ amount: 5 }`. Bytes are hex, and accounts are SS58.
    pub fields: String,
}

impl Described {
    pub(crate) fn call(encoded: &[u8], metadata: &ArcMetadata) -> Result<Self> {
        Self::decode(encoded, metadata.outer_enums().call_enum_ty(), metadata)
    }

    pub(crate) fn event(
        event: &Event<'_, SubstrateConfig>,
        metadata: &ArcMetadata,
    ) -> Result<Self> {
        let encoded = [&[event.pallet_index(), event.event_index()], event.field_bytes()].concat();
        Self::decode(&encoded, metadata.outer_enums().event_enum_ty(), metadata)
    }

    /// `outer_enum` has a variant for each pallet, which holds that pallet's own enum.
    fn decode(mut encoded: &[u8], outer_enum: u32, metadata: &ArcMetadata) -> Result<Self> {
        let value = scale::decode_as_type(&mut encoded, outer_enum, metadata.types());
        let (pallet, inner) = variant_of(value.ok())?;
        let (name, fields) = variant_of(inner.into_values().next())?;
        let fields = Value { value: ValueDef::Composite(fields), context: outer_enum };

        let metadata = metadata.clone();
        let mut text = String::new();
        to_writer_custom()
            .add_custom_formatter(move |value, text: &mut &mut String| {
                Some(text.write_str(&short_form(value, &metadata)?))
            })
            .write(&fields, &mut text)
            .map_err(Error::unexpected)?;
        Ok(Self { name: format!("{pallet}.{name}"), fields: text })
    }
}

fn variant_of(value: Option<Value<u32>>) -> Result<(String, Composite<u32>)> {
    match value.map(|value| value.value) {
        Some(ValueDef::Variant(variant)) => Ok((variant.name, variant.values)),
        _ => Err(Error::unexpected("a call or an event does not fit the metadata")),
    }
}

/// An account as SS58, or bytes as hex.
fn short_form(value: &Value<u32>, metadata: &ArcMetadata) -> Option<String> {
    use scale_info::{TypeDef, TypeDefPrimitive::U8};
    let types = metadata.types();
    let ValueDef::Composite(items) = &value.value else { return None };
    let ty = types.resolve(value.context)?;
    let item_type = match &ty.type_def {
        TypeDef::Sequence(list) => list.type_param.id,
        TypeDef::Array(list) => list.type_param.id,
        _ if ty.path.ident()? == "AccountId32" => {
            let encoded = value.encode_as_type(value.context, types).ok()?;
            let account = AccountId32::decode_as_type(&mut &encoded[..], value.context, types);
            return Some(account.ok()?.to_string());
        }
        _ => return None,
    };
    if types.resolve(item_type)?.type_def != TypeDef::Primitive(U8) {
        return None;
    }
    let byte = |item: &Value<u32>| u8::try_from(item.as_u128()?).ok();
    let bytes = items.values().map(byte).collect::<Option<Vec<_>>>()?;
    Some(format!("0x{}", hex::encode(bytes)))
}
