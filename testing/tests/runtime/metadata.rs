//! The records of the metadata, and signing with its hash, as a hardware wallet must.

use crate::{calls::remark, wasm::Chain};
use assay_runtime::{
    VERSION,
    config::{TOKEN_DECIMALS, TOKEN_SYMBOL},
};
use codec::Decode;
use frame_metadata::RuntimeMetadataPrefixed;
use merkleized_metadata::{ExtraInfo, generate_metadata_digest};
use sp_core::bytes::to_hex;
use sp_keyring::Sr25519Keyring::Bob;
use sp_runtime::transaction_validity::InvalidTransaction;
use std::{env, fs};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../runtime/metadata-hash.txt");
const CLIENTS_COPY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/sdk/metadata.scale");

fn metadata_of(chain: &mut Chain) -> Vec<u8> {
    chain.call::<Option<_>>("Metadata_metadata_at_version", 15_u32).unwrap().unwrap()
}

/// The hash as a wallet works it out.
fn hash_of(chain: &mut Chain) -> [u8; 32] {
    let metadata = RuntimeMetadataPrefixed::decode(&mut &metadata_of(chain)[..]).unwrap().1;
    let about_the_chain = ExtraInfo {
        spec_version: chain.spec_version,
        spec_name: VERSION.spec_name.into(),
        base58_prefix: 42,
        decimals: TOKEN_DECIMALS as u8,
        token_symbol: TOKEN_SYMBOL.into(),
    };
    generate_metadata_digest(&metadata, about_the_chain).unwrap().hash()
}

#[test]
fn the_client_is_generated_from_this_metadata() {
    let metadata = metadata_of(&mut Chain::today());
    if env::var_os("ASSAY_RECORD").is_some() {
        fs::write(CLIENTS_COPY, &metadata).unwrap();
    }
    assert!(fs::read(CLIENTS_COPY).unwrap() == metadata, "run this with ASSAY_RECORD=1");
}

#[test]
fn the_recorded_hash_is_that_of_the_metadata() {
    let hash = to_hex(&hash_of(&mut Chain::today()), false);
    if env::var_os("ASSAY_RECORD").is_some() {
        fs::write(RECORD, format!("{hash}\n")).unwrap();
    }
    assert_eq!(fs::read_to_string(RECORD).unwrap().trim(), hash, "run this with ASSAY_RECORD=1");
}

#[test]
fn a_signature_over_the_right_hash_is_valid_and_over_another_is_not() {
    let chain = &mut Chain::today();
    let hash = hash_of(chain);
    assert!(chain.validate(chain.sign(Bob, remark(0), Some(hash))).is_ok());
    let mut chain = Chain::today();
    let verdict = chain.validate(chain.sign(Bob, remark(0), Some([1; 32])));
    assert_eq!(verdict, Err(InvalidTransaction::BadProof.into()));
}
