pub mod mock;
mod payments;
mod shop;

use crate::*;
use assay_monero::synthetic::{self, Builder};
use frame_support::{assert_noop, assert_ok, dispatch::Pays};
use mock::*;
use pallet_randomx::{Key, ManageKeys};

type Refusal = Error<Test>;
type KeyRefusal = pallet_randomx::Error<Test>;

fn started(height: u32) -> Builder {
    let builder = Builder::new(height, NOW - 1_000_000);
    start(builder.checkpoint(Network::regtest()));
    builder
}

fn grow(builder: &mut Builder, count: u32, root: Hash) -> Vec<Vec<u8>> {
    (0..count).map(|_| builder.next(builder.tip().time + 120, root, 1).unwrap()).collect()
}

#[test]
fn a_seed_is_taken_when_it_is_final_used_from_the_next_block_and_released_when_no_fork_needs_it() {
    run(|| {
        let mut builder = started(2_047);
        let old = RandomX::active_keys().remove(0);
        let mut headers = grow(&mut builder, 1, [0; 32]);
        let new = builder.tip().id.to_vec();
        headers.extend(grow(&mut builder, 128, [0; 32]));

        assert_eq!(refusal(&headers[..66]), (Refusal::SeedNotFinal.into(), 0));
        assert_eq!([2_048, 2_113].map(MoneroRelay::batch_limit), [65, 100]);
        assert_ok!(submit(&headers[..64]).0);
        assert_eq!(RandomX::active_keys(), [&old[..]]);
        assert_ok!(submit(&headers[64..65]).0);
        assert_eq!(RandomX::active_keys(), [&old[..], &new]);
        assert_eq!(refusal(&headers[65..66]).0, KeyRefusal::KeyNotYetUsable.into());

        next_block();
        assert_ok!(submit(&headers[65..128]).0);
        assert_eq!(RandomX::active_keys(), [&old[..], &new]);
        assert_ok!(submit(&headers[128..]).0);
        assert_eq!(RandomX::active_keys(), [&new[..]]);
        assert_eq!(HashedUnder::get(), [vec![old; 65], vec![new; 64]].concat());
    });
}

#[test]
fn no_fork_brings_a_key_of_its_own() {
    run(|| {
        let mut best = started(2_040);
        let fork = grow(&mut best.clone(), 81, [1; 32]);
        let headers = grow(&mut best, 85, [0; 32]);
        assert_ok!(submit(&headers[..60]).0);
        assert_eq!(refusal(&fork), (Refusal::SeedNotFinal.into(), 0));
        assert_ok!(submit(&headers[60..72]).0);
        assert_eq!(refusal(&fork), (Refusal::ForkTooDeep.into(), 0));
    });
}

#[test]
fn the_depth_is_at_most_the_networks_seed_lag() {
    run(|| {
        let mut builder = Builder::new(0, 0);
        start(builder.checkpoint(Network { seed_epoch: 64, seed_lag: 16, ..Network::regtest() }));
        assert_ok!(submit(&grow(&mut builder, 80, [0; 32])).0);
        assert_eq!(MoneroRelay::status().unwrap().final_height, 64);
    });
}

#[test]
fn the_seeds_take_none_of_the_four_places_and_neither_jobs_nor_root_can_touch_them() {
    run(|| {
        for byte in 0..4 {
            assert_ok!(RandomX::activate(Key::new(&[byte]).unwrap()));
            next_block();
        }
        started(2_048);
        let keys = RandomX::active_keys();
        assert_eq!(keys.len(), 6);
        let seed = pallet_randomx::KeyBytes::truncate_from(keys[0].clone());
        assert_noop!(RandomX::retain(Key::new(&seed).unwrap()), KeyRefusal::UnknownKey);
        assert_noop!(
            RandomX::remove_key(RuntimeOrigin::root(), seed.clone()),
            KeyRefusal::UnknownKey
        );
        assert_noop!(RandomX::retire_key(RuntimeOrigin::root(), seed), KeyRefusal::UnknownKey);

        started(0);
        assert_eq!(RandomX::active_keys().len(), 5);
    });
}

#[test]
fn a_header_that_misses_its_difficulty_pays_for_its_batch_and_a_known_one_for_none() {
    run(|| {
        let mut hard = Builder::new(1_000, NOW).with_times(|_| NOW);
        start(hard.checkpoint(Network::regtest()));
        assert_eq!(refusal(&grow(&mut hard, 3, [0; 32])), (KeyRefusal::InsufficientWork.into(), 3));

        let headers = grow(&mut started(1_000), 3, [0; 32]);
        assert_eq!([2, 3, 3].map(|len| submit(&headers[..len]).1), [2, 1, 0]);
        assert_eq!(HashedUnder::get().len(), 6);
    });
}

#[test]
fn the_relay_stops_at_a_version_that_it_does_not_know() {
    run(|| {
        let headers = grow(&mut started(1_000), 2, [0; 32]);
        assert_ok!(MoneroRelay::schedule_era(RuntimeOrigin::root(), 1_002, 17));
        assert_ok!(submit(&headers[..1]).0);
        assert_eq!(refusal(&headers[1..]), (Refusal::WrongVersion.into(), 0));
        let next_version = [&[17, 17][..], &headers[1][2..]].concat();
        assert_eq!(refusal(&[next_version]), (Refusal::UnsupportedMoneroVersion.into(), 0));
        assert_eq!(refusal(&[headers[1][..40].into()]), (Refusal::MalformedHeader.into(), 0));
        assert_eq!(height(), 1_001);
    });
}

#[test]
fn a_new_header_on_the_main_networks_tip_is_free() {
    run(|| {
        let mut builder = Builder::new(3_000_000, NOW - 1_000);
        start(builder.checkpoint(Network::mainnet()));
        let headers = grow(&mut builder, 1, [0; 32]);
        assert_eq!([(); 2].map(|()| submit(&headers).0.unwrap().pays_fee), [Pays::No, Pays::Yes]);
    });
}

#[test]
fn a_transactions_confirmations_grow_and_go_with_its_block() {
    run(|| {
        let mut best = started(1_000);
        let fork = grow(&mut best.clone(), 4, [1; 32]);
        let (proof, detail) = synthetic::proof(1_001, [0; 32], 3).unwrap();
        let header = best.next(NOW, detail.merkle_root, 8).unwrap();
        let proof = Proof { block: best.tip().id, ..proof };
        let confirmations = |proof| MoneroRelay::confirmation_of(proof).map(|it| it.confirmations);

        assert_eq!(confirmations(&proof), Err(Refusal::AboveTip.into()));
        assert_ok!(submit(&[header]).0);
        assert_eq!(confirmations(&proof), Ok(1));
        let moved = Proof { index: 1, ..proof.clone() };
        assert_eq!(confirmations(&moved), Err(Refusal::WrongBranch.into()));
        assert_ok!(submit(&grow(&mut best, 2, [0; 32])).0);
        let confirm =
            |least| MoneroRelay::confirm(RuntimeOrigin::signed(1), proof.clone().into(), least);
        assert_noop!(confirm(0), Error::<Test>::ZeroConfirmations);
        assert_ok!(confirm(3));
        assert_ok!(submit(&fork).0);
        assert_eq!(confirmations(&proof), Err(Refusal::NotInBestChain.into()));
    });
}
