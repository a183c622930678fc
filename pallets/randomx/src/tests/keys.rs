use super::*;

#[test]
fn a_new_key_hashes_nothing_and_is_usable_from_the_next_block() {
    with_seed_active(|| {
        assert_ok!(add(b"new"));
        System::assert_last_event(Event::KeyAdded { key: bounded(b"new") }.into());
        assert_eq!(verify(b"new", b"input", 1), (Err(Error::<Test>::KeyNotYetUsable.into()), 1, 0));
        assert_eq!(RandomX::active_keys(), [&SEED[..], b"new"]);
        next_block();
        assert_ok!(verify(b"new", b"input", 1).0);

        assert_ok!(remove(b"new"));
        System::assert_last_event(Event::KeyRemoved { key: bounded(b"new") }.into());
        assert_eq!(verify(b"new", b"input", 1).0, Err(Error::<Test>::UnknownKey.into()));
        assert_noop!(remove(b"new"), Error::<Test>::UnknownKey);
    });
}

#[test]
fn keys_come_one_a_block_and_up_to_four() {
    with_seed_active(|| {
        assert_noop!(add(&SEED), Error::<Test>::KeyAlreadyActive);
        assert_noop!(add(b""), Error::<Test>::InvalidKeyLength);
        assert_ok!(add(b"gone"));
        assert_ok!(remove(b"gone"));
        assert_noop!(add(b"other"), Error::<Test>::OneKeyPerBlock);
        for key in [&[2][..], &[3; 31], &[4; 60]] {
            next_block();
            assert_ok!(add(key));
        }
        next_block();
        assert_noop!(add(b"fifth"), Error::<Test>::TooManyKeys);
    });
}

#[test]
fn only_the_key_origin_changes_keys() {
    with_seed_active(|| {
        assert_noop!(
            RandomX::add_key(RuntimeOrigin::signed(7), bounded(b"new")),
            DispatchError::BadOrigin
        );
        assert_noop!(
            RandomX::remove_key(RuntimeOrigin::signed(7), bounded(&SEED)),
            DispatchError::BadOrigin
        );
    });
}

#[test]
fn a_key_stays_until_its_last_user_releases_it() {
    with_seed_active(|| {
        let key = Key::new(&SEED).unwrap();
        assert_noop!(RandomX::retain(Key::new(b"other").unwrap()), Error::<Test>::UnknownKey);
        assert_ok!(RandomX::retain(key).and(RandomX::retain(key)));
        for _ in 0..2 {
            assert_noop!(remove(&SEED), Error::<Test>::KeyInUse);
            assert_ok!(RandomX::release(key));
        }
        assert_noop!(RandomX::release(key), ArithmeticError::Underflow);
        assert_ok!(remove(&SEED));
    });
}

#[test]
fn a_retired_key_takes_no_new_user_and_goes_with_its_last() {
    with_seed_active(|| {
        let key = Key::new(&SEED).unwrap();
        assert_ok!(RandomX::retain(key).and(RandomX::retain(key)));
        assert_ok!(retire(&SEED));
        System::assert_last_event(Event::KeyRetired { key: bounded(&SEED) }.into());
        assert_noop!(retire(&SEED), Error::<Test>::KeyRetired);
        for _ in 0..2 {
            assert_noop!(RandomX::retain(key), Error::<Test>::KeyRetired);
            assert_eq!(verify(&SEED, b"input", 1).0, Ok(()));
            assert_ok!(RandomX::release(key));
        }
        System::assert_last_event(Event::KeyRemoved { key: bounded(&SEED) }.into());
        assert!(RandomX::active_keys().is_empty());

        assert_ok!(add(&SEED));
        assert_ok!(RandomX::retain(key));
    });
}

#[test]
fn retiring_a_key_without_users_removes_it() {
    with_seed_active(|| {
        assert_noop!(
            RandomX::retire_key(RuntimeOrigin::signed(7), bounded(&SEED)),
            DispatchError::BadOrigin
        );
        assert_ok!(retire(&SEED));
        assert!(RandomX::active_keys().is_empty());
        assert_noop!(retire(&SEED), Error::<Test>::UnknownKey);
    });
}

#[test]
fn weights_from_before_retiring_still_cover_it() {
    assert_eq!(<() as WeightInfo>::retire_key().ref_time(), 7);
    assert_eq!(RandomX::key_change_weight().ref_time(), 7);
}

fn with_genesis_keys(keys: &[&[u8]], test: impl FnOnce()) {
    let keys = keys.iter().map(|key| key.to_vec().into()).collect();
    let genesis = GenesisConfig::<Test> { keys, ..Default::default() };
    let storage = sp_runtime::BuildStorage::build_storage(&genesis).unwrap();
    sp_io::TestExternalities::new(storage).execute_with(test);
}

#[test]
fn keys_of_genesis_hash_nothing_and_are_usable_in_block_1() {
    with_genesis_keys(&[b"one", b"two"], || {
        assert_eq!(Hashes::get(), 0);
        next_block();
        assert_eq!(RandomX::active_keys(), [b"one", b"two"]);
        assert_ok!(verify(b"two", b"input", 1).0);
        assert_ok!(add(b"three"));
    });
}

#[test]
fn genesis_keeps_the_rules_for_keys() {
    for keys in [&[&b""[..]][..], &[b"a", b"a"], &[b"a", b"b", b"c", b"d", b"e"]] {
        assert!(std::panic::catch_unwind(|| with_genesis_keys(keys, || ())).is_err(), "{keys:?}");
    }
}
