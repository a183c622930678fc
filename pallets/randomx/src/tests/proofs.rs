use super::*;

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
fn v2_is_refused_until_the_key_origin_enables_it() {
    with_seed_active(|| {
        let (key, input) = (bounded(&SEED), bounded(b"input"));
        let call = Call::verify { version: Version::V2, key, input, difficulty: 1 };
        let refused = Err(Error::<Test>::VersionNotEnabled.into());
        assert_eq!(dispatch(call.clone()), (refused, 1, 0));
        assert_eq!(verify_batch(Version::V2, &SEED, &[1, 1]), (refused, 2, 0));
        assert_eq!(RandomX::ensure_enabled(Version::V2), refused);
        assert_noop!(RandomX::enable_v2(RuntimeOrigin::signed(7)), DispatchError::BadOrigin);

        assert_ok!(RandomX::enable_v2(RuntimeOrigin::root()));
        System::assert_last_event(Event::VersionEnabled { version: Version::V2 }.into());
        assert_eq!(dispatch(call), (Ok(()), 101, 1));
        assert_eq!(verify_batch(Version::V2, &SEED, &[1, 1]), (Ok(()), 2 + 150, 2));
        assert_ok!(RandomX::ensure_enabled(Version::V2));
    });
}
