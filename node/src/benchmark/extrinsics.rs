//! The extrinsics that benchmarks fill blocks with.

use crate::service::Client;
use assay_runtime::{
    AccountId, Balance, Nonce, RuntimeCall, TxExtension, UncheckedExtrinsic, VERSION,
};
use codec::Encode;
use frame_benchmarking_cli::ExtrinsicBuilder;
use sp_blockchain::HeaderBackend;
use sp_core::H256;
use sp_inherents::InherentData;
use sp_keyring::Sr25519Keyring;
use sp_runtime::{
    OpaqueExtrinsic,
    generic::{Era, SignedPayload},
};

/// The inherents of a block that has no Aura digest, and so stays in slot 0.
pub fn empty_block_inherents() -> sc_cli::Result<InherentData> {
    let mut inherents = InherentData::new();
    inherents
        .put_data(sp_timestamp::INHERENT_IDENTIFIER, &0_u64)
        .map_err(|error| sc_cli::Error::Application(error.into()))?;
    Ok(inherents)
}

/// Signs `call` for the chain that starts at `genesis`.
pub fn sign(
    genesis: H256,
    signer: Sr25519Keyring,
    nonce: Nonce,
    call: RuntimeCall,
) -> OpaqueExtrinsic {
    let extensions: TxExtension = (
        frame_system::CheckNonZeroSender::new(),
        frame_system::CheckSpecVersion::new(),
        frame_system::CheckTxVersion::new(),
        frame_system::CheckGenesis::new(),
        frame_system::CheckMortality::from(Era::Immortal),
        frame_system::CheckNonce::from(nonce),
        frame_system::CheckWeight::new(),
        pallet_transaction_payment::ChargeTransactionPayment::from(0),
        frame_metadata_hash_extension::CheckMetadataHash::new(false),
    );
    let implicit =
        ((), VERSION.spec_version, VERSION.transaction_version, genesis, genesis, (), (), (), None);
    let payload = SignedPayload::from_raw(call, extensions, implicit);
    let signature = payload.using_encoded(|bytes| signer.sign(bytes));
    let (call, extensions, _) = payload.deconstruct();
    UncheckedExtrinsic::new_signed(
        call,
        signer.to_account_id().into(),
        signature.into(),
        extensions,
    )
    .into()
}

/// One call, signed by a funded development account with whatever nonce is asked for.
pub struct Signed {
    genesis: H256,
    name: (&'static str, &'static str),
    call: RuntimeCall,
}

impl Signed {
    pub fn remark(client: &Client) -> Self {
        let call = frame_system::Call::remark { remark: Vec::new() }.into();
        Self { genesis: client.info().genesis_hash, name: ("system", "remark"), call }
    }

    pub fn transfer(client: &Client, to: AccountId, value: Balance) -> Self {
        let call = pallet_balances::Call::transfer_keep_alive { dest: to.into(), value }.into();
        Self {
            genesis: client.info().genesis_hash,
            name: ("balances", "transfer_keep_alive"),
            call,
        }
    }
}

impl ExtrinsicBuilder for Signed {
    fn pallet(&self) -> &str {
        self.name.0
    }

    fn extrinsic(&self) -> &str {
        self.name.1
    }

    fn build(&self, nonce: Nonce) -> Result<OpaqueExtrinsic, &'static str> {
        Ok(sign(self.genesis, Sr25519Keyring::Bob, nonce, self.call.clone()))
    }
}
