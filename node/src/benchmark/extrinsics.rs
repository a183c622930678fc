//! The extrinsics that benchmarks fill blocks with.

use crate::service::Client;
use assay_runtime::{AccountId, Balance, Nonce, RuntimeCall, sign};
use frame_benchmarking_cli::ExtrinsicBuilder;
use sp_blockchain::HeaderBackend;
use sp_core::{H256, sr25519};
use sp_inherents::InherentData;
use sp_keyring::Sr25519Keyring;
use sp_runtime::OpaqueExtrinsic;

/// The inherents of a block that has no Aura digest, and so stays in slot 0.
pub fn empty_block_inherents() -> sc_cli::Result<InherentData> {
    let mut inherents = InherentData::new();
    inherents
        .put_data(sp_timestamp::INHERENT_IDENTIFIER, &0_u64)
        .map_err(|error| sc_cli::Error::Application(error.into()))?;
    Ok(inherents)
}

/// One call, signed by a funded development account with whatever nonce is asked for.
pub struct Signed {
    genesis: H256,
    signer: sr25519::Pair,
    name: (&'static str, &'static str),
    call: RuntimeCall,
}

impl Signed {
    pub fn remark(client: &Client) -> Self {
        let call = frame_system::Call::remark { remark: Vec::new() }.into();
        Self {
            genesis: client.info().genesis_hash,
            signer: Sr25519Keyring::Bob.pair(),
            name: ("system", "remark"),
            call,
        }
    }

    pub fn transfer(client: &Client, to: AccountId, value: Balance) -> Self {
        let call = pallet_balances::Call::transfer_keep_alive { dest: to.into(), value }.into();
        Self {
            genesis: client.info().genesis_hash,
            signer: Sr25519Keyring::Bob.pair(),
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
        Ok(sign(self.genesis, &self.signer, nonce, self.call.clone()).into())
    }
}
