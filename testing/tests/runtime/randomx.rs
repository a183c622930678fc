//! How many RandomX proofs a block takes.

use crate::{calls::sudo, wasm::Chain};
use assay_runtime::{Runtime, RuntimeCall, RuntimeEvent};
use codec::Encode;
use pallet_randomx::{Call, Claim, Event, KeyBytes, Resident, ResidentKey, Version};
use sp_keyring::Sr25519Keyring::Alice;

const KEY: &[u8] = &[7; 32];

fn key() -> KeyBytes {
    KeyBytes::truncate_from(KEY.to_vec())
}

fn batch(len: usize) -> RuntimeCall {
    let claim = Claim { input: vec![0; 76].try_into().unwrap(), difficulty: 1 };
    let claims = vec![claim; len].try_into().unwrap();
    Call::verify_batch { version: Version::V1, key: key(), claims }.into()
}

/// Offers ever shorter batches, since each must have room for its price without a dataset.
fn proofs_in_a_full_block(chain: &mut Chain) -> usize {
    let batches = [32, 16, 8, 4, 2].into_iter().flat_map(|len| vec![batch(len); 12]);
    let block = chain.try_block(Alice, batches).unwrap();
    assert_eq!(block.errors(), []);
    let is_proof = |event: &&_| matches!(event, RuntimeEvent::RandomX(Event::HashVerified { .. }));
    block.events.iter().filter(is_proof).count()
}

#[test]
fn a_block_takes_40_proofs_under_any_key_and_135_under_the_resident_one() {
    let mut chain = Chain::today();
    chain.block(Alice, [sudo(Call::add_key { key: key() })]);
    let light = proofs_in_a_full_block(&mut chain);

    let resident = ResidentKey { key: key(), from: 0_u32 };
    chain.state.insert(Resident::<Runtime>::hashed_key().into(), resident.encode());
    let resident = proofs_in_a_full_block(&mut chain);
    println!("A block takes {light} proofs, or {resident} under the resident key.");
    assert!(light >= 40 && resident >= 135);
}
