use crate::*;
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    dispatch::{GetDispatchInfo, extract_actual_weight},
    parameter_types,
    weights::Weight,
};
use sp_runtime::{ArithmeticError, DispatchError, DispatchResult, traits::Dispatchable};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        RandomX: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type Hasher = Counted;
    type WeightInfo = ();
}

parameter_types! {
    static Hashes: u32 = 0;
}

/// Meets a difficulty of 255, and not one of 256.
const HASH: Hash = [1; 32];
const SEED: Seed = [9; 32];

pub struct Counted;

impl Hasher for Counted {
    fn hash(_: Version, _: Key<'_>, _: Input<'_>) -> Hash {
        Hashes::mutate(|count| *count += 1);
        HASH
    }
}

/// Numbers that show in a sum which benchmarks went into it.
macro_rules! test_weights {
    ($($name:ident $time:literal),*) => {
        impl WeightInfo for () {
            $(fn $name() -> Weight { Weight::from_parts($time, 0) })*
        }
    };
}
test_weights!(verify_hash 1, verify_monero_header 2, hash 100, add_key 3, remove_key 4);

fn with_seed_active(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        next_block();
        assert_ok!(add(&SEED));
        next_block();
        test();
        assert_ok!(RandomX::check_state());
    });
}

fn next_block() {
    System::set_block_number(System::block_number() + 1);
}

fn bounded<T: TryFrom<Vec<u8>, Error: core::fmt::Debug>>(bytes: &[u8]) -> T {
    bytes.to_vec().try_into().unwrap()
}

fn add(key: &[u8]) -> DispatchResult {
    RandomX::add_key(RuntimeOrigin::root(), bounded(key))
}

fn remove(key: &[u8]) -> DispatchResult {
    RandomX::remove_key(RuntimeOrigin::root(), bounded(key))
}

/// The result of a signed call, the time that it pays for, and the hashes that it caused.
fn dispatch(call: Call<Test>) -> (DispatchResult, u64, u32) {
    let info = call.get_dispatch_info();
    let result = RuntimeCall::from(call).dispatch(RuntimeOrigin::signed(7));
    let time = extract_actual_weight(&result, &info).ref_time();
    (result.map(drop).map_err(|failure| failure.error), time, Hashes::take())
}

fn verify(key: &[u8], input: &[u8], difficulty: u128) -> (DispatchResult, u64, u32) {
    dispatch(Call::verify {
        version: Version::V1,
        key: bounded(key),
        input: bounded(input),
        difficulty,
    })
}

fn verify_header(seed: Seed, blob: &[u8], difficulty: u128) -> (DispatchResult, u64, u32) {
    dispatch(Call::verify_monero_header { seed, hashing_blob: bounded(blob), difficulty })
}

fn blob(start: &[u8], end: &[u8]) -> Vec<u8> {
    [start, &[5; 68], end].concat()
}

#[test]
fn a_proof_is_announced() {
    with_seed_active(|| {
        assert_eq!(verify(&SEED, b"input", 255), (Ok(()), 101, 1));
        let work = Difficulty::new(255).unwrap().work();
        System::assert_last_event(
            Event::HashVerified {
                who: 7,
                hash: HASH,
                work,
                key: bounded(&SEED),
                version: Version::V1,
            }
            .into(),
        );

        let blob = blob(&[16, 16, 1], &[1]);
        assert_eq!(verify_header(SEED, &blob, 255), (Ok(()), 102, 1));
        let id = RandomX::verify_monero(&SEED, &blob, Difficulty::ONE).unwrap().id();
        System::assert_last_event(
            Event::MoneroHeaderVerified { who: 7, id, pow_hash: HASH, work, seed: SEED }.into(),
        );
    });
}

#[test]
fn too_little_work_pays_for_its_hash() {
    with_seed_active(|| {
        let refused = Err(Error::<Test>::InsufficientWork.into());
        assert_eq!(verify(&SEED, b"input", 256), (refused, 101, 1));
        assert_eq!(verify_header(SEED, &blob(&[16, 16, 1], &[1]), u128::MAX), (refused, 102, 1));
    });
}

#[test]
fn every_other_refusal_comes_before_the_hash() {
    with_seed_active(|| {
        for (outcome, error) in [
            (verify(b"other", b"input", 1), Error::<Test>::UnknownKey),
            (verify(b"", b"input", 1), Error::InvalidKeyLength),
            (verify(&SEED, b"", 1), Error::InvalidInputLength),
            (verify(&SEED, b"input", 0), Error::ZeroDifficulty),
        ] {
            assert_eq!(outcome, (Err(error.into()), 1, 0));
        }
        for (outcome, error) in [
            (verify_header([0; 32], &blob(&[16, 16, 1], &[1]), 1), Error::<Test>::UnknownKey),
            (verify_header(SEED, &blob(&[16, 16, 1], &[1]), 0), Error::ZeroDifficulty),
            (verify_header(SEED, &blob(&[16, 16, 1], &[]), 1), Error::Truncated),
            (verify_header(SEED, &blob(&[16, 16, 1], &[1, 0]), 1), Error::TrailingBytes),
            (verify_header(SEED, &blob(&[16, 16, 0x81, 0], &[1]), 1), Error::InvalidVarint),
            (verify_header(SEED, &blob(&[11, 11, 1], &[1]), 1), Error::UnsupportedMoneroVersion),
            (verify_header(SEED, &blob(&[16, 16, 1], &[0]), 1), Error::InvalidCoinbase),
        ] {
            assert_eq!(outcome, (Err(error.into()), 2, 0));
        }
    });
}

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

fn retire(key: &[u8]) -> DispatchResult {
    RandomX::retire_key(RuntimeOrigin::root(), bounded(key))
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
