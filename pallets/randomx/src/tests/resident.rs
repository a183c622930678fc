use super::*;

fn set_resident(key: &[u8]) -> DispatchResult {
    RandomX::set_resident_key(RuntimeOrigin::root(), bounded(key))
}

fn clear_resident() -> DispatchResult {
    RandomX::clear_resident_key(RuntimeOrigin::root())
}

/// What a batch of `len` under `key` pays for its hashes.
fn price(key: &[u8], len: usize) -> u64 {
    let (result, time, _) = verify_batch(Version::V1, key, &vec![1; len]);
    assert_ok!(result);
    time - len as u64
}

fn with_seed_resident(test: impl FnOnce()) {
    with_seed_active(|| {
        assert_ok!(add(b"other"));
        assert_ok!(set_resident(&SEED));
        System::set_block_number(Resident::<Test>::get().unwrap().from);
        test();
    });
}

#[test]
fn the_node_hears_of_the_key_at_once_and_the_price_falls_after_the_notice() {
    with_seed_active(|| {
        assert_ok!(set_resident(&SEED));
        let from = System::block_number() + 51;
        System::assert_last_event(Event::ResidentKeySet { key: bounded(&SEED), from }.into());
        assert_eq!(RandomX::resident_key(), Some(SEED.to_vec()));

        System::set_block_number(from - 1);
        assert_eq!(price(&SEED, 32), 60 + 32 * 40);
        next_block();
        assert_eq!(price(&SEED, 32), 32 * 10);
    });
}

#[test]
fn other_keys_and_single_proofs_keep_their_price() {
    with_seed_resident(|| {
        assert_eq!(price(b"other", 32), 60 + 32 * 40);
        assert_eq!(verify(&SEED, b"input", 1), (Ok(()), 101, 1));
    });
}

#[test]
fn no_batch_costs_under_a_quarter_of_its_time_without_the_dataset() {
    with_seed_resident(|| {
        assert_eq!([1, 2, 3, 4].map(|len| price(&SEED, len)), [25, 25, 35, 40]);
    });
}

#[test]
fn a_new_resident_key_ends_the_old_ones_price_at_once() {
    with_seed_resident(|| {
        assert_ok!(set_resident(b"other"));
        System::assert_has_event(Event::ResidentKeyCleared { key: bounded(&SEED) }.into());
        assert_eq!([price(&SEED, 8), price(b"other", 8)], [380, 380]);
    });
}

#[test]
fn a_key_that_is_cleared_or_removed_stops_being_resident() {
    let ends: [fn() -> DispatchResult; 3] = [clear_resident, || remove(&SEED), || retire(&SEED)];
    for end in ends {
        with_seed_resident(|| {
            assert_ok!(end());
            System::assert_has_event(Event::ResidentKeyCleared { key: bounded(&SEED) }.into());
            assert_eq!(RandomX::resident_key(), None);
        });
    }
    with_seed_resident(|| {
        assert_ok!(remove(b"other"));
        assert_eq!(price(&SEED, 8), 80);
    });
}

#[test]
fn only_the_key_origin_chooses_and_only_among_active_keys() {
    with_seed_active(|| {
        let stranger = || RuntimeOrigin::signed(7);
        assert_noop!(clear_resident(), Error::<Test>::NoResidentKey);
        assert_noop!(set_resident(b"other"), Error::<Test>::UnknownKey);
        assert_noop!(
            RandomX::set_resident_key(stranger(), bounded(&SEED)),
            DispatchError::BadOrigin
        );
        assert_ok!(set_resident(&SEED));
        assert_noop!(set_resident(&SEED), Error::<Test>::KeyAlreadyResident);
        assert_noop!(RandomX::clear_resident_key(stranger()), DispatchError::BadOrigin);
    });
}
