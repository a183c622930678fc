use super::*;

fn proof(key: &[u8], difficulty: u128) -> Proof<'_> {
    Proof {
        version: Version::V1,
        key: Key::new(key).unwrap(),
        input: Input::new(b"input").unwrap(),
        difficulty: Difficulty::new(difficulty).unwrap(),
    }
}

#[test]
fn a_batch_is_one_host_call_and_announces_each_proof() {
    with_seed_active(|| {
        System::reset_events();
        assert_eq!(verify_batch(Version::V1, &SEED, &[1, 2, 255]), (Ok(()), 3 + 180, 3));
        assert_eq!(Batches::get(), [3]);
        let announced = [1, 2, 255].map(|difficulty| {
            RuntimeEvent::from(Event::HashVerified {
                who: 7,
                hash: HASH,
                work: Difficulty::new(difficulty).unwrap().work(),
                key: bounded(&SEED),
                version: Version::V1,
            })
        });
        let events: Vec<_> = System::events().into_iter().map(|record| record.event).collect();
        assert_eq!(events, announced);
    });
}

#[test]
fn one_bad_proof_fails_its_batch_which_pays_for_every_hash() {
    with_seed_active(|| {
        System::reset_events();
        let refused = Err(Error::<Test>::InsufficientWork.into());
        for difficulties in [[256, 1, 1], [1, 1, 256]] {
            assert_eq!(verify_batch(Version::V1, &SEED, &difficulties), (refused, 3 + 180, 3));
        }
        assert!(System::events().is_empty());
    });
}

#[test]
fn every_other_refusal_comes_before_the_hashes() {
    with_seed_active(|| {
        for (key, difficulties, error) in [
            (&SEED[..], &[][..], Error::<Test>::EmptyBatch),
            (&SEED, &[0], Error::ZeroDifficulty),
            (b"other", &[1], Error::UnknownKey),
            (b"", &[1], Error::InvalidKeyLength),
        ] {
            assert_eq!(verify_batch(Version::V1, key, difficulties), (Err(error.into()), 1, 0));
        }
    });
}

#[test]
fn other_pallets_proofs_are_hashed_in_runs_of_one_key() {
    with_seed_active(|| {
        assert_ok!(add(b"other"));
        next_block();
        let proofs = [vec![proof(&SEED, 1); 33], vec![proof(b"other", 1); 2]].concat();
        let mut used = Weight::zero();
        assert_eq!(RandomX::verify_proofs(&proofs, &mut used), Ok(vec![HASH; 35]));
        assert_eq!(Batches::get(), [32, 1, 2]);
        assert_eq!(used.ref_time(), 35 + 3 * 60 + 35 * 40);
    });
}

#[test]
fn the_stated_weight_covers_a_run_of_any_length_even_if_it_fails() {
    with_seed_active(|| {
        for len in 0..100 {
            for (difficulty, is_accepted) in [(1, true), (256, len == 0)] {
                let mut used = Weight::zero();
                let proofs = vec![proof(&SEED, difficulty); len as usize];
                assert_eq!(RandomX::verify_proofs(&proofs, &mut used).is_ok(), is_accepted);
                assert!(used.ref_time() >= 40 * u64::from(Hashes::take()));
                assert!(used.all_lte(RandomX::proofs_weight(len)), "{len} proofs");
            }
        }
    });
}
