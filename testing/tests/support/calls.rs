//! Building and signing calls, and summing their fees, for today's runtime or the released one.

#![allow(dead_code, reason = "each test program takes what it needs")]

use assay_runtime::{
    AccountId, RuntimeCall, RuntimeEvent, UncheckedExtrinsic, VERSION, WASM_BINARY, extensions,
};
use codec::Encode;
use frame_metadata_hash_extension::CheckMetadataHash;
use sp_core::H256;
use sp_keyring::Sr25519Keyring;
use sp_runtime::generic::SignedPayload;
use sp_version::{RuntimeVersion, embed::embed_runtime_version};

/// With a `metadata_hash`, this signs as a hardware wallet does.
pub fn sign(
    genesis: H256,
    spec_version: u32,
    who: Sr25519Keyring,
    nonce: u32,
    call: RuntimeCall,
    metadata_hash: Option<[u8; 32]>,
) -> UncheckedExtrinsic {
    let mut extensions = extensions(nonce);
    extensions.8 = CheckMetadataHash::new(metadata_hash.is_some());
    // Both releases have the first version of transactions.
    let version = if spec_version <= 2 { 1 } else { VERSION.transaction_version };
    let implicit = ((), spec_version, version, genesis, genesis, (), (), (), metadata_hash);
    let payload = SignedPayload::from_raw(call, extensions, implicit);
    let signature = payload.using_encoded(|bytes| who.sign(bytes));
    let (call, extensions, _) = payload.deconstruct();
    let address = AccountId::from(who).into();
    UncheckedExtrinsic::new_signed(call, address, signature.into(), extensions)
}

pub fn remark(len: usize) -> RuntimeCall {
    frame_system::Call::remark { remark: vec![0; len] }.into()
}

pub fn sudo(call: impl Into<RuntimeCall>) -> RuntimeCall {
    pallet_sudo::Call::sudo { call: Box::new(call.into()) }.into()
}

pub fn batch(calls: Vec<RuntimeCall>) -> RuntimeCall {
    pallet_utility::Call::batch { calls }.into()
}

pub fn batch_all(calls: Vec<RuntimeCall>) -> RuntimeCall {
    pallet_utility::Call::batch_all { calls }.into()
}

/// States that `call` has no weight. For any account this is rejected, once it has been decoded.
pub fn weightless(call: RuntimeCall) -> RuntimeCall {
    pallet_utility::Call::with_weight { call: Box::new(call), weight: Default::default() }.into()
}

/// A batch that fails at its first call, and so is refunded the weight of all `calls`.
pub fn after_failure(calls: Vec<RuntimeCall>) -> RuntimeCall {
    batch([weightless(remark(0))].into_iter().chain(calls).collect())
}

/// Today's runtime, uncompressed, stating another version.
pub fn runtime_stating(version: RuntimeVersion) -> Vec<u8> {
    let code = sp_maybe_compressed_blob::decompress(WASM_BINARY.unwrap(), 1 << 25).unwrap();
    embed_runtime_version(&code, version).unwrap()
}

/// Today's runtime, stating the next version.
pub fn next_runtime() -> Vec<u8> {
    let code =
        runtime_stating(RuntimeVersion { spec_version: VERSION.spec_version + 1, ..VERSION });
    sp_maybe_compressed_blob::compress_weakly(&code, 1 << 25).unwrap()
}

/// All that the transactions with these events paid.
pub fn fees(events: impl IntoIterator<Item = RuntimeEvent>) -> u128 {
    use pallet_transaction_payment::Event::TransactionFeePaid;
    let fee = |event| match event {
        RuntimeEvent::TransactionPayment(TransactionFeePaid { actual_fee, .. }) => actual_fee,
        _ => 0,
    };
    events.into_iter().map(fee).sum()
}
