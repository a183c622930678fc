use super::mock::*;
use crate::*;

fn both_schemes() -> [Terms<u64>; 2] {
    [terms(), Terms { scheme: Scheme::Equihash { params: PARAMS }, difficulty: 3, ..terms() }]
}

#[test]
fn a_share_is_paid_once_and_only_to_its_finder_in_its_job_on_its_chain() {
    // At a difficulty of 1, every RandomX nonce would do for anyone.
    let easiest = both_schemes().map(|terms| Terms { difficulty: 1, ..terms });
    for terms in both_schemes().into_iter().chain(easiest) {
        on_chain(|| {
            let (id, twin) = (open(terms.clone()), open(terms.clone()));
            // With one seed, only the id tells the two apart.
            Jobs::<Test>::mutate(twin, |job| {
                job.as_mut().unwrap().seed = Mining::job(id).unwrap().seed
            });
            let shares = mine(id, ALICE, 3);
            assert!(run(BOB, submit(id, &shares)).is_err());
            assert!(run(ALICE, submit(twin, &shares)).is_err());
            let genesis = frame_system::BlockHash::<Test>::take(0);
            assert!(run(ALICE, submit(id, &shares)).is_err());
            frame_system::BlockHash::<Test>::insert(0, genesis);

            assert_ok!(run(ALICE, submit(id, &shares)));
            let (worker, work) = (ALICE, 3 * terms.difficulty);
            System::assert_last_event(
                Event::SharesAccepted { id, worker, shares: 3, work, paid: 30 }.into(),
            );
            for again in [&shares[..], &shares[..1], &shares[2..]] {
                assert_eq!(run(ALICE, submit(id, again)), refused(Error::StaleNonce));
            }
            assert_eq!([ALICE, BOB].map(Balances::free_balance), [FUNDS + 30, FUNDS]);
        });
    }
}

#[test]
fn all_that_is_cheap_is_refused_before_any_hash() {
    on_chain(|| {
        let id = open(Terms { max_workers: 1, ..terms() });
        let shares = mine(id, ALICE, 2);
        let [first, second] = [0, 1].map(|index| shares[index].clone());
        let as_equihash = Call::submit_equihash {
            id,
            params: PARAMS,
            shares: shares.clone().try_into().unwrap(),
        };
        let too_high = Share { nonce: u64::MAX, solution: vec![0xff; 32].try_into().unwrap() };
        let penniless = 77;
        for (who, call, error) in [
            (ALICE, submit(9, &shares), Error::UnknownJob),
            (ALICE, submit(id, &[]), Error::NoShares),
            (ALICE, submit(id, &[second, first.clone()]), Error::StaleNonce),
            (ALICE, submit(id, &[first.clone(), first.clone()]), Error::StaleNonce),
            (ALICE, submit(id, &[first, too_high]), Error::InsufficientWork),
            (ALICE, as_equihash, Error::WrongScheme),
            (penniless, submit(id, &mine(id, penniless, 2)), Error::RewardBelowMinimum),
        ] {
            let (result, time) = weigh(who, call);
            assert_eq!((result, Hashes::get()), (refused(error), 0));
            assert!(time < HASH_TIME);
        }

        // The same shares, in a batch that opens an account, take the last place.
        assert_ok!(work(id, penniless, 3));
        assert_eq!((work(id, ALICE, 1), Hashes::get()), (refused(Error::JobFull), 3));
        assert_ok!(work(id, penniless, 1));
        assert_eq!(Balances::free_balance(penniless), 40);
    });
}

#[test]
fn a_bad_share_refuses_its_batch_and_pays_for_all_its_hashes() {
    on_chain(|| {
        let id = open(terms());
        let mut shares = mine(id, ALICE, 5);
        shares[2].solution[0] ^= 1;
        assert_eq!(
            weigh(ALICE, submit(id, &shares)),
            (refused(Error::WrongHash), 15 + 5 * HASH_TIME)
        );
        assert_ok!(work(id, ALICE, 5));
    });
}

#[test]
fn an_equihash_share_needs_its_parameters_its_difficulty_and_a_valid_solution() {
    on_chain(|| {
        let [_, terms] = both_schemes();
        let (easy, hard) = (
            open(Terms { difficulty: 1, ..terms.clone() }),
            open(Terms { difficulty: 1 << 40, ..terms }),
        );
        let mut shares = mine(easy, ALICE, 1);
        assert_eq!(run(ALICE, submit(hard, &shares)), refused(Error::InsufficientWork));
        let other = Call::submit_equihash {
            id: easy,
            params: Params::N96K5,
            shares: shares.clone().try_into().unwrap(),
        };
        assert_eq!(run(ALICE, other), refused(Error::WrongScheme));
        shares[0].nonce += 1;
        assert_eq!(
            run(ALICE, submit(easy, &shares)),
            Err(pallet_equihash::Error::<Test>::NoCollision.into())
        );

        // What is cheap to find in a later share is found before the first is verified.
        shares.push(Share { nonce: u64::MAX, solution: Default::default() });
        assert_eq!(run(ALICE, submit(easy, &shares)), refused(Error::WrongSolutionLength));
    });
}

#[test]
fn shares_past_the_budget_are_neither_hashed_nor_paid_and_the_job_can_close_at_once() {
    on_chain(|| {
        let id = open(terms());
        assert_ok!(work(id, ALICE, 8));
        let shares = mine(id, BOB, 5);
        assert_eq!(
            weigh(BOB, submit(id, &shares)),
            (Ok(()), 15 + 2 * HASH_TIME + UPDATE_TIME + PAGE_TIME)
        );
        assert_eq!(
            Mining::worker(id, &BOB),
            Some(Worker { shares: 2, last_nonce: shares[1].nonce })
        );
        assert_eq!(
            (run(BOB, submit(id, &shares[2..])), Hashes::get()),
            (refused(Error::BudgetSpent), 10)
        );

        assert_ok!(run(CREATOR, Call::close { id }));
        let deposit = Mining::deposit_for(2);
        assert_eq!(
            [CREATOR, ALICE, BOB].map(Balances::free_balance),
            [FUNDS - 100 - deposit, FUNDS + 80, FUNDS + 20]
        );
    });
}

#[test]
fn storage_does_not_grow_with_the_shares() {
    on_chain(|| {
        let id = open(Terms { budget: 1_000, ..terms() });
        let stored_after = |batches| {
            (0..batches).for_each(|_| work(id, ALICE, 4).and(work(id, BOB, 4)).unwrap());
            System::reset_events();
            let keys = std::iter::successors(sp_io::storage::next_key(&[]), |key| {
                sp_io::storage::next_key(key)
            });
            keys.map(|key| key.len() + sp_io::storage::get(&key).unwrap().len()).sum::<usize>()
        };
        assert_eq!(stored_after(1), stored_after(10));
    });
}

#[test]
fn shares_under_the_resident_key_cost_less_once_its_notice_is_over() {
    on_chain(|| {
        assert_ok!(RandomX::set_resident_key(
            RuntimeOrigin::root(),
            KEY.to_vec().try_into().unwrap()
        ));
        pass(50);
        let id = open(terms());
        let time_of_four = || weigh(ALICE, submit(id, &mine(id, ALICE, 4)));
        let others = 14 + UPDATE_TIME;
        assert_eq!(time_of_four(), (Ok(()), others + 4 * HASH_TIME));
        pass(1);
        assert_eq!(time_of_four(), (Ok(()), others + 4 * RESIDENT_TIME));
    });
}

#[test]
fn a_job_of_v2_opens_only_once_that_is_enabled() {
    on_chain(|| {
        let key = KEY.to_vec().try_into().unwrap();
        let terms = Terms {
            scheme: Scheme::RandomX { version: pallet_randomx::Version::V2, key },
            ..terms()
        };
        assert_eq!(
            run(CREATOR, Call::create { terms: terms.clone(), blocks: 10 }),
            Err(pallet_randomx::Error::<Test>::VersionNotEnabled.into())
        );
        assert_ok!(RandomX::enable_v2(RuntimeOrigin::root()));
        let id = open(terms.clone());
        assert_ok!(work(id, ALICE, 2));

        // A hash that meets the difficulty is no share, unless its commitment does.
        let set =
            |scheme| Jobs::<Test>::mutate(id, |job| job.as_mut().unwrap().terms.scheme = scheme);
        set(randomx(KEY));
        let shares_of_v1 = mine(id, ALICE, 2);
        set(terms.scheme);
        assert_eq!(run(ALICE, submit(id, &shares_of_v1)), refused(Error::InsufficientWork));
    });
}

#[test]
fn a_worker_goes_on_from_a_high_nonce_and_across_the_end_of_a_round() {
    for terms in both_schemes() {
        on_chain(|| {
            let id = open(terms);
            assert_ok!(work(id, ALICE, 1));
            let last_nonce = assay_job::nonce_of(27_400_000, u32::MAX - 1);
            Workers::<Test>::insert(id, ALICE, Worker { shares: 1, last_nonce });
            assert_ok!(work(id, ALICE, 3));
            let worker = Mining::worker(id, &ALICE).unwrap();
            assert_eq!((worker.shares, assay_job::round_of(worker.last_nonce)), (4, 27_400_001));
        });
    }
}
