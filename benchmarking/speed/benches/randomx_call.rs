//! A whole RandomX transaction against its bare hash.

use assay_randomx::{Input, Key, Version, engine::Engine};
use assay_reference::Wasm;
use assay_runtime::{RuntimeGenesisConfig, RuntimeOrigin, System};
use assay_speed::{print_header, race};
use codec::{Decode, Encode};
use sp_keyring::Sr25519Keyring::Alice;
use sp_runtime::{ApplyExtrinsicResult, BuildStorage};

const KEY: &[u8] = &[7; 32];

/// Inputs as long as a Monero hashing blob. None comes twice, so that no processor cache helps.
fn inputs(series: u8) -> impl FnMut() -> Vec<u8> {
    let mut nonces = 0_u32..;
    move || [&[series; 72][..], &nonces.next().unwrap().to_le_bytes()].concat()
}

fn hash(input: &[u8]) -> Vec<u8> {
    Engine::global()
        .hash(Version::V1, Key::new(KEY).unwrap(), Input::new(input).unwrap())
        .unwrap()
        .into()
}

fn against_the_bare_hash() {
    let mut genesis = RuntimeGenesisConfig::default();
    genesis.balances.balances.push((Alice.to_account_id(), u128::MAX / 2));
    let mut state = sp_io::TestExternalities::new(genesis.build_storage().unwrap());
    let key: pallet_randomx::KeyBytes = KEY.to_vec().try_into().unwrap();
    let genesis_hash = state.execute_with(|| {
        assay_runtime::RandomX::add_key(RuntimeOrigin::root(), key.clone()).unwrap();
        System::set_block_number(1);
        System::block_hash(0)
    });

    let runtime = Wasm::new(assay_runtime::WASM_BINARY);
    let mut ours = inputs(2);
    let mut bare = inputs(3);
    let mut transactions: Vec<_> = (0..400)
        .map(|nonce| {
            let input = ours().try_into().unwrap();
            let call = pallet_randomx::Call::verify {
                version: Version::V1,
                key: key.clone(),
                input,
                difficulty: 1,
            };
            assay_runtime::sign(genesis_hash, &Alice.pair(), nonce, call.into()).encode()
        })
        .rev()
        .collect();
    let apply = || {
        // One block could not hold them all.
        state.execute_with(frame_system::BlockWeight::<assay_runtime::Runtime>::kill);
        let result =
            runtime.call(&mut state, "BlockBuilder_apply_extrinsic", &transactions.pop().unwrap());
        assert_eq!(ApplyExtrinsicResult::decode(&mut &result[..]), Ok(Ok(Ok(()))));
    };
    race("RandomX, a signed transaction in Wasm against its bare hash", 1, apply, || {
        drop(hash(&bare()))
    });
}

fn main() {
    print_header();
    against_the_bare_hash();
}
