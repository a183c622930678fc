//! A runtime's calls, errors and events, as its metadata describes them.

use crate::Result;
use codec::Decode;
use sc_executor::RuntimeVersion;
use sp_core::H256;
use sp_runtime::{DispatchError, DispatchResult, OpaqueExtrinsic};
use std::collections::BTreeMap;
use subxt::{
    Metadata, OfflineClient, OfflineClientAtBlock, SubstrateConfig,
    config::{DefaultExtrinsicParamsBuilder, substrate::SpecVersionForRange},
    events::{Event, Phase},
    ext::scale_value::{
        Composite, ValueDef,
        stringify::{
            custom_parsers::{parse_hex, parse_ss58},
            from_str_custom,
        },
    },
    transactions::{DynamicPayload, dynamic},
};
use subxt_signer::sr25519::Keypair;

/// A call of any runtime.
pub type Call = DynamicPayload<Composite<()>>;

/// What a client knows of one chain.
pub struct Interface {
    client: OfflineClientAtBlock<SubstrateConfig>,
    genesis: H256,
}

impl Interface {
    pub fn new(metadata: &[u8], version: &RuntimeVersion, genesis: H256) -> Result<Self> {
        let RuntimeVersion { spec_version, transaction_version, .. } = *version;
        let config = SubstrateConfig::builder()
            .set_genesis_hash(genesis.0.into())
            .set_metadata_for_spec_versions([(
                spec_version,
                Metadata::decode_from(metadata)?.arc(),
            )])
            .set_spec_version_for_block_ranges([SpecVersionForRange {
                block_range: 0..1,
                spec_version,
                transaction_version,
            }])
            .build();
        Ok(Self { client: OfflineClient::new_with_config(config).at_block(0_u64)?, genesis })
    }

    pub fn genesis(&self) -> H256 {
        self.genesis
    }

    /// Each call as `Pallet.call`.
    pub fn calls(&self) -> Vec<String> {
        let mut calls = Vec::new();
        for pallet in self.client.metadata_ref().pallets() {
            let variants = pallet.call_variants().unwrap_or_default();
            calls.extend(variants.iter().map(|call| format!("{}.{}", pallet.name(), call.name)));
        }
        calls
    }

    /// Reads `Pallet.call { name: value }`, or a call's encoding in hex, and checks it.
    pub fn parse(&self, text: &str) -> Result<Call> {
        if let Some(digits) = text.strip_prefix("0x") {
            return Ok(self.client.tx().from_call_data_bytes(&hex::decode(digits)?)?);
        }
        const FORM: &str = "a call is written as Pallet.call { name: value } or Pallet.call()";
        let (pallet, text) = text.split_once('.').ok_or(FORM)?;
        let parser = from_str_custom().add_custom_parser(parse_hex).add_custom_parser(parse_ss58);
        let (value, rest) = parser.parse(text);
        let value = value.map_err(|error| format!("{error}; {FORM}"))?;
        let (ValueDef::Variant(variant), "") = (value.value, rest.trim()) else {
            return Err(FORM.into());
        };
        let call = dynamic(pallet, variant.name, variant.values);
        self.client.tx().call_data(&call)?;
        Ok(call)
    }

    /// A transaction that has no tip and never expires.
    pub fn sign(&self, call: &Call, signer: &Keypair, nonce: u64) -> Result<OpaqueExtrinsic> {
        let params = DefaultExtrinsicParamsBuilder::new().nonce(nonce).immortal().build();
        let signed = self.client.tx().create_signable_offline(call, params)?.sign(signer)?;
        Ok(OpaqueExtrinsic::decode(&mut signed.encoded())?)
    }

    /// `Pallet.Error` for a pallet's error, and such as `BadOrigin` for any other.
    pub fn name_of(&self, error: DispatchError) -> String {
        if let DispatchError::Module(module) = error
            && let Some(pallet) = self.client.metadata_ref().pallet_by_error_index(module.index)
            && let Some(variant) = pallet.error_variant_by_index(module.error[0])
        {
            return format!("{}.{}", pallet.name(), variant.name);
        }
        format!("{error:?}")
    }

    /// The name of the last error of each transaction that had one, by its index in the block.
    pub fn refusals_in(&self, events: Vec<u8>) -> Result<BTreeMap<usize, String>> {
        let mut refusals = BTreeMap::new();
        for event in self.client.events().from_bytes(events).iter() {
            let event = event?;
            if let Phase::ApplyExtrinsic(index) = event.phase()
                && let Some(error) = error_in(&event)?
            {
                refusals.insert(index as usize, self.name_of(error));
            }
        }
        Ok(refusals)
    }
}

/// The error that `event` reports, of a call or of one that it wrapped.
fn error_in(event: &Event<'_, SubstrateConfig>) -> Result<Option<DispatchError>> {
    let fields = &mut event.field_bytes();
    Ok(match (event.pallet_name(), event.event_name()) {
        ("System", "ExtrinsicFailed") | ("Utility", "ItemFailed") => Some(Decode::decode(fields)?),
        ("Utility", "BatchInterrupted") => Some(<(u32, DispatchError)>::decode(fields)?.1),
        ("Sudo", "Sudid" | "SudoAsDone") | ("Utility", "DispatchedAs") => {
            DispatchResult::decode(fields)?.err()
        }
        _ => None,
    })
}
