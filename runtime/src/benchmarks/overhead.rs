//! Benchmarks of what a block and an extrinsic cost before any call does.
//!
//! An extrinsic's time includes all of its extensions. The base weight is that of the slowest signature.

use crate::{
    AccountId, Balances, Executive, Header, Runtime, RuntimeCall, System, TxExtension,
    UncheckedExtrinsic,
    config::{SLOT_MILLISECONDS, UNIT},
};
use alloc::{format, vec, vec::Vec};
use codec::{Decode, Encode};
use core::marker::PhantomData;
use frame_benchmarking::v2::*;
use frame_support::traits::fungible::Mutate;
use pallet_randomx::Version;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::crypto::{KeyTypeId, key_types::ACCOUNT};
use sp_io::crypto;
use sp_runtime::{
    Digest, DigestItem, MultiSignature, MultiSigner,
    generic::{Era, SignedPayload},
    traits::{Header as _, IdentifyAccount},
};

const MOST_EXTRINSICS: u32 = 250;
/// FRAME's benchmarks start in block 1.
const PARENT: u32 = 1;

pub struct Pallet<T>(PhantomData<T>);

pub trait Config: frame_system::Config {}

impl Config for Runtime {}

/// Puts the key of a seed in the keystore.
type Generate<Key> = fn(KeyTypeId, Option<Vec<u8>>) -> Key;

fn sign(signer: &MultiSigner, message: &[u8]) -> Option<MultiSignature> {
    match signer {
        MultiSigner::Sr25519(key) => crypto::sr25519_sign(ACCOUNT, key, message).map(Into::into),
        MultiSigner::Ed25519(key) => crypto::ed25519_sign(ACCOUNT, key, message).map(Into::into),
        MultiSigner::Ecdsa(key) => crypto::ecdsa_sign(ACCOUNT, key, message).map(Into::into),
        MultiSigner::Eth(_) => None,
    }
}

/// The extensions at their costliest: with an era, a tip and the metadata's hash.
fn extensions() -> TxExtension {
    (
        frame_system::CheckNonZeroSender::new(),
        frame_system::CheckSpecVersion::new(),
        frame_system::CheckTxVersion::new(),
        frame_system::CheckGenesis::new(),
        frame_system::CheckMortality::from(Era::mortal(64, 0)),
        frame_system::CheckNonce::from(0),
        frame_system::CheckWeight::new(),
        pallet_transaction_payment::ChargeTransactionPayment::from(UNIT),
        frame_metadata_hash_extension::CheckMetadataHash::new(true),
    )
        .into()
}

/// The encoded extrinsics of a block with only its timestamp.
fn empty_block() -> Vec<Vec<u8>> {
    System::set_block_number(PARENT);
    let timestamp = pallet_timestamp::Call::set { now: SLOT_MILLISECONDS };
    vec![UncheckedExtrinsic::new_bare(timestamp.into()).encode()]
}

/// A call that fails at its first check. Its refund makes the extensions do more than a success would.
fn refunded_call() -> RuntimeCall {
    let (key, input) = Default::default();
    pallet_randomx::Call::verify { version: Version::V1, key, input, difficulty: 0 }.into()
}

/// Each has a signer of its own, whose account the storage root must then hash.
fn block_of_failures<Key: Into<MultiSigner>>(
    generate: Generate<Key>,
    count: u32,
) -> Result<Vec<Vec<u8>>, BenchmarkError> {
    let mut block = empty_block();
    for number in 1..=count {
        let seed = format!("{number:#066x}");
        let signer: MultiSigner = generate(ACCOUNT, Some(seed.into())).into();
        let account: AccountId = signer.clone().into_account();
        Balances::mint_into(&account, 1_000 * UNIT)?;

        let payload = SignedPayload::new(refunded_call(), extensions())?;
        let signature = payload.using_encoded(|bytes| sign(&signer, bytes)).ok_or("no key")?;
        let (call, extensions, _) = payload.deconstruct();
        let address = account.into();
        block.push(UncheckedExtrinsic::new_signed(call, address, signature, extensions).encode());
    }
    Ok(block)
}

fn execute(extrinsics: &[Vec<u8>]) -> Result<(), BenchmarkError> {
    let digest = Digest { logs: vec![DigestItem::PreRuntime(AURA_ENGINE_ID, 1_u64.encode())] };
    let [extrinsics_root, state_root, parent] = Default::default();
    Executive::initialize_block(&Header::new(
        PARENT + 1,
        extrinsics_root,
        state_root,
        parent,
        digest,
    ));
    for bytes in extrinsics {
        let extrinsic = Decode::decode(&mut &bytes[..]).map_err(|_| "not an extrinsic")?;
        let _outcome_of_call = Executive::apply_extrinsic(extrinsic)?;
    }
    Executive::finalize_block();
    Ok(())
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn block() -> Result<(), BenchmarkError> {
        let extrinsics = empty_block();
        #[block]
        {
            execute(&extrinsics)?;
        }
        Ok(())
    }

    #[benchmark]
    fn sr25519(n: Linear<0, MOST_EXTRINSICS>) -> Result<(), BenchmarkError> {
        let extrinsics = block_of_failures(crypto::sr25519_generate, n)?;
        #[block]
        {
            execute(&extrinsics)?;
        }
        Ok(())
    }

    #[benchmark]
    fn ed25519(n: Linear<0, MOST_EXTRINSICS>) -> Result<(), BenchmarkError> {
        let extrinsics = block_of_failures(crypto::ed25519_generate, n)?;
        #[block]
        {
            execute(&extrinsics)?;
        }
        Ok(())
    }

    #[benchmark]
    fn ecdsa(n: Linear<0, MOST_EXTRINSICS>) -> Result<(), BenchmarkError> {
        let extrinsics = block_of_failures(crypto::ecdsa_generate, n)?;
        #[block]
        {
            execute(&extrinsics)?;
        }
        Ok(())
    }
}
