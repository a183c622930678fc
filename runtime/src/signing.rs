//! Signed transactions, for benchmarks and tests that have the runtime at hand.

use crate::{AccountId, Nonce, RuntimeCall, TxExtension, UncheckedExtrinsic, VERSION};
use codec::Encode;
use sp_core::{H256, Pair, sr25519};
use sp_runtime::generic::{Era, SignedPayload};

/// The extensions of a transaction that has no tip and never expires.
pub fn extensions(nonce: Nonce) -> TxExtension {
    (
        frame_system::CheckNonZeroSender::new(),
        frame_system::CheckSpecVersion::new(),
        frame_system::CheckTxVersion::new(),
        frame_system::CheckGenesis::new(),
        frame_system::CheckMortality::from(Era::Immortal),
        frame_system::CheckNonce::from(nonce),
        frame_system::CheckWeight::new(),
        pallet_transaction_payment::ChargeTransactionPayment::from(0),
        frame_metadata_hash_extension::CheckMetadataHash::new(false),
    )
        .into()
}

/// Signs `call` for the chain that starts at `genesis`.
pub fn sign(
    genesis: H256,
    signer: &sr25519::Pair,
    nonce: Nonce,
    call: RuntimeCall,
) -> UncheckedExtrinsic {
    let implicit =
        ((), VERSION.spec_version, VERSION.transaction_version, genesis, genesis, (), (), (), None);
    let payload = SignedPayload::from_raw(call, extensions(nonce), implicit);
    let signature = payload.using_encoded(|bytes| signer.sign(bytes));
    let (call, extensions, _) = payload.deconstruct();
    UncheckedExtrinsic::new_signed(
        call,
        AccountId::from(signer.public()).into(),
        signature.into(),
        extensions,
    )
}
