//! A runtime's calls, errors and events, as its metadata describes them.

use crate::Result;
use codec::Decode;
use sc_executor::RuntimeVersion;
use scale_info::TypeDef;
use sp_core::H256;
use sp_runtime::{DispatchError, DispatchResult, OpaqueExtrinsic};
use std::collections::BTreeMap;
use subxt::{
    Metadata, OfflineClient, OfflineClientAtBlock, SubstrateConfig,
    config::{DefaultExtrinsicParamsBuilder, substrate::SpecVersionForRange},
    events::{Event, Phase},
    ext::frame_decode::extrinsics::ExtrinsicTypeInfo,
    transactions::{Payload, Signer},
};

/// What a client knows of one chain.
pub struct Interface {
    client: OfflineClientAtBlock<SubstrateConfig>,
    genesis: H256,
}

impl Interface {
    pub(super) fn new(metadata: &[u8], version: &RuntimeVersion, genesis: H256) -> Result<Self> {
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

    /// A client for it, which has no node.
    pub fn client(&self) -> &OfflineClientAtBlock<SubstrateConfig> {
        &self.client
    }

    /// The hash of block 0.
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

    /// Whether its transactions can be signed with an sr25519 key.
    pub(super) fn takes_sr25519(&self) -> bool {
        let metadata = self.client.metadata_ref();
        let signature = metadata.extrinsic_signature_info().ok();
        let signature = signature.and_then(|it| metadata.types().resolve(it.signature_id));
        matches!(signature.map(|it| &it.type_def), Some(TypeDef::Variant(schemes))
            if schemes.variants.iter().any(|scheme| scheme.name == "Sr25519"))
    }

    /// The encoding of a pallet's constant.
    pub(super) fn constant(&self, pallet: &str, name: &str) -> Option<&[u8]> {
        Some(self.client.metadata_ref().pallet_by_name(pallet)?.constant_by_name(name)?.value())
    }

    /// A transaction that has no tip and never expires.
    pub fn sign(
        &self,
        call: &impl Payload,
        signer: &impl Signer<SubstrateConfig>,
        nonce: u64,
    ) -> Result<OpaqueExtrinsic> {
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
