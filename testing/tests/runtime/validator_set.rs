//! Changing the validators, as the runtime sees it. The network tests show what nodes make of it.

use crate::{
    calls::{batch_all, sudo},
    wasm::Chain,
};
use assay_runtime::{AccountId, Runtime, RuntimeCall, RuntimeEvent, SessionKeys, WASM_BINARY};
use codec::Encode;
use frame_support::storage::storage_prefix;
use pallet_validator_set::Event;
use sp_core::{Pair, ed25519, proof_of_possession::ProofOfPossessionGenerator, sr25519};
use sp_keyring::Sr25519Keyring::{self, Alice, Bob, Charlie, Dave};
use sp_runtime::DispatchError;
use std::fs;

type Call = pallet_validator_set::Call<Runtime>;
type Error = pallet_validator_set::Error<Runtime>;

fn three_validators() -> Chain {
    Chain::from_preset(WASM_BINARY.unwrap(), "local_testnet")
}

/// Registers the keys that `seed` gives.
fn register(chain: &mut Chain, who: Sr25519Keyring, seed: u8) -> SessionKeys {
    let mut aura = sr25519::Pair::from_seed(&[seed; 32]);
    let mut grandpa = ed25519::Pair::from_seed(&[seed; 32]);
    let owner = who.to_raw_public();
    let proof =
        (aura.generate_proof_of_possession(&owner), grandpa.generate_proof_of_possession(&owner));
    let keys = SessionKeys { aura: aura.public().into(), grandpa: grandpa.public().into() };
    let call = pallet_session::Call::set_keys { keys: keys.clone(), proof: proof.encode() };
    assert_eq!(chain.block(who, [call.into()]).errors(), []);
    keys
}

fn add(who: Sr25519Keyring) -> RuntimeCall {
    Call::add_validator { who: who.into() }.into()
}

fn remove(who: Sr25519Keyring) -> RuntimeCall {
    Call::remove_validator { who: who.into() }.into()
}

fn force(set_id: u64, finalized: u32, delay: u32) -> RuntimeCall {
    Call::force_change { set_id, finalized, delay }.into()
}

fn note_stalled(delay: u32) -> RuntimeCall {
    pallet_grandpa::Call::note_stalled { delay, best_finalized_block_number: 0 }.into()
}

fn by_root(chain: &mut Chain, call: RuntimeCall) -> Vec<DispatchError> {
    chain.block(Alice, [sudo(call)]).errors()
}

fn pass(chain: &mut Chain, blocks: u32) {
    for _ in 0..blocks {
        chain.block(Alice, []);
    }
}

fn validators(chain: &mut Chain) -> Vec<AccountId> {
    chain.read("Session", "Validators").unwrap()
}

fn authors(chain: &mut Chain) -> Vec<sr25519::Public> {
    chain.call("AuraApi_authorities", ()).unwrap()
}

fn voters(chain: &mut Chain) -> Vec<(ed25519::Public, u64)> {
    chain.call("GrandpaApi_grandpa_authorities", ()).unwrap()
}

fn set_id(chain: &mut Chain) -> u64 {
    chain.call("GrandpaApi_current_set_id", ()).unwrap()
}

#[test]
fn a_batch_makes_one_change_in_the_next_block() {
    let mut chain = three_validators();
    assert_eq!(validators(&mut chain), [Alice, Bob, Charlie].map(AccountId::from));
    let keys = register(&mut chain, Dave, 1);
    assert_eq!(by_root(&mut chain, batch_all(vec![add(Dave), remove(Bob)])), []);
    assert_eq!(set_id(&mut chain), 0);

    // A session's first block has room for transactions too.
    chain.block(Bob, [crate::calls::remark(0)]);
    assert_eq!(validators(&mut chain), [Alice, Charlie, Dave].map(AccountId::from));
    assert_eq!(authors(&mut chain)[2], keys.aura.into());
    assert_eq!(voters(&mut chain)[2].0, keys.grandpa.into());
    pass(&mut chain, 3);
    assert_eq!(set_id(&mut chain), 1);
}

#[test]
fn new_keys_wait_for_root() {
    let mut chain = three_validators();
    let keys = register(&mut chain, Bob, 1);
    pass(&mut chain, 3);
    assert_eq!(authors(&mut chain)[1], Bob.public());
    assert_eq!(by_root(&mut chain, Call::rotate_keys {}.into()), []);
    pass(&mut chain, 1);
    assert_eq!(authors(&mut chain)[1], keys.aura.into());
}

#[test]
fn changes_that_cannot_be_made_are_refused_by_name() {
    let mut chain = three_validators();
    for call in [add(Dave), remove(Bob), Call::rotate_keys {}.into(), force(0, 0, 1)] {
        assert_eq!(chain.block(Bob, [call]).errors(), [DispatchError::BadOrigin]);
    }
    for (call, error) in [
        (add(Dave), Error::NoKeys),
        (add(Bob), Error::AlreadyValidator),
        (remove(Dave), Error::NotValidator),
        (batch_all([Alice, Bob, Charlie].map(remove).into()), Error::LastValidator),
        (force(0, 0, 14_401), Error::DelayTooLong),
        (force(1, 0, 1), Error::UnknownStall),
        (force(0, 100, 1), Error::UnknownStall),
    ] {
        assert_eq!(by_root(&mut chain, call), [error.into()]);
    }
    assert_eq!(set_id(&mut chain), 0);

    register(&mut chain, Dave, 1);
    let full = vec![AccountId::from(Alice); 32].encode();
    chain.state.insert(storage_prefix(b"Session", b"Validators").into(), full);
    assert_eq!(by_root(&mut chain, add(Dave)), [Error::TooManyValidators.into()]);
}

#[test]
fn a_forced_change_counts_from_the_stalled_set_and_holds_later_changes_back() {
    let mut chain = three_validators();
    // Nodes never take this change, since they cannot finalise it.
    by_root(&mut chain, remove(Charlie));
    pass(&mut chain, 1);
    assert_eq!(set_id(&mut chain), 1);

    assert_eq!(by_root(&mut chain, force(0, 0, 4)), []);
    assert_eq!(by_root(&mut chain, force(0, 0, 4)), [Error::ForcedTooSoon.into()]);
    assert_eq!(by_root(&mut chain, remove(Bob)), []);
    pass(&mut chain, 3);
    assert_eq!((set_id(&mut chain), authors(&mut chain).len()), (1, 2));
    pass(&mut chain, 1);
    assert_eq!((set_id(&mut chain), authors(&mut chain).len()), (2, 1));
    assert_eq!(voters(&mut chain).len(), 1);
}

#[test]
fn a_forced_change_must_name_a_block_that_its_set_could_have_finalised() {
    let mut chain = three_validators();
    by_root(&mut chain, remove(Charlie));
    let handover = chain.block(Alice, []).header.number;
    for impossible in [force(0, handover, 1), force(1, handover - 1, 1)] {
        assert_eq!(by_root(&mut chain, impossible), [Error::UnknownStall.into()]);
    }
    let possible = vec![force(1, handover, 1), force(0, handover - 1, 1)];
    assert_eq!(by_root(&mut chain, batch_all(possible)), []);

    // A forced set can stall before it has finalised anything.
    pass(&mut chain, 3);
    assert_eq!(by_root(&mut chain, force(1, handover - 1, 1)), []);
}

#[test]
fn a_stall_noted_with_the_sdks_call_delays_no_change() {
    let mut chain = three_validators();
    assert_eq!(by_root(&mut chain, batch_all(vec![note_stalled(u32::MAX), remove(Charlie)])), []);
    pass(&mut chain, 1);
    assert_eq!(voters(&mut chain).len(), 2);
}

#[test]
fn validators_that_purge_their_keys_leave_but_never_all() {
    let mut chain = three_validators();
    let purge_and_rotate = |chain: &mut Chain, who| {
        assert_eq!(chain.block(who, [pallet_session::Call::purge_keys {}.into()]).errors(), []);
        by_root(chain, Call::rotate_keys {}.into());
        chain.block(Alice, []).events
    };
    purge_and_rotate(&mut chain, Bob);
    purge_and_rotate(&mut chain, Charlie);
    let events = purge_and_rotate(&mut chain, Alice);
    assert!(events.contains(&RuntimeEvent::ValidatorSet(Event::ChangeDropped)));
    assert_eq!((authors(&mut chain), voters(&mut chain).len()), (vec![Alice.public()], 1));
}

#[test]
fn an_upgrade_adopts_the_authorities_and_forgets_an_old_stall() {
    let released = fs::read(assay_testing::released("adf9aef/runtime.wasm")).unwrap();
    let mut chain = Chain::from_preset(&released, "local_testnet");
    assert_eq!(by_root(&mut chain, note_stalled(1)), []);
    let before = (authors(&mut chain), voters(&mut chain));

    chain.upgrade_to(WASM_BINARY.unwrap());
    pass(&mut chain, 3);
    assert_eq!(validators(&mut chain), [Alice, Bob, Charlie].map(AccountId::from));
    assert_eq!(set_id(&mut chain), 0);
    by_root(&mut chain, Call::rotate_keys {}.into());
    pass(&mut chain, 1);
    assert_eq!(set_id(&mut chain), 1);
    assert_eq!((authors(&mut chain), voters(&mut chain)), before);
}

#[test]
fn genesis_keeps_the_validators_that_a_specification_names_as_sessions() {
    let alice = AccountId::from(Alice);
    let grandpa = ed25519::Pair::from_seed(&[1; 32]).public().into();
    let keys = SessionKeys { aura: Alice.public().into(), grandpa };
    let mut genesis = assay_runtime::RuntimeGenesisConfig::default();
    genesis.session.keys = vec![(alice.clone(), alice.clone(), keys)];
    let storage = sp_runtime::BuildStorage::build_storage(&genesis).unwrap();
    let validators = sp_io::TestExternalities::new(storage)
        .execute_with(pallet_session::Validators::<Runtime>::get);
    assert_eq!(validators, [alice]);
}
