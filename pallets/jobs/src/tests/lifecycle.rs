use super::mock::*;
use crate::*;
use frame_support::traits::{LockableCurrency, WithdrawReasons, fungible::Inspect};
use pallet_randomx::{Key, ManageKeys};
use pallet_sum_trie::{Path, Query};

#[test]
fn terms_that_cannot_be_kept_are_refused() {
    on_chain(|| {
        let create = |terms, blocks| run(CREATOR, Call::create { terms, blocks });
        let spare = FUNDS - 2 * MINIMUM_BALANCE - Mining::deposit_for(2);
        for (terms, error) in [
            (Terms { difficulty: 0, ..terms() }, Error::ZeroDifficulty),
            (Terms { reward: 0, ..terms() }, Error::ZeroReward),
            (Terms { budget: 9, ..terms() }, Error::BudgetBelowReward),
            (Terms { difficulty: u64::MAX / 10 + 1, ..terms() }, Error::TooMuchWork),
            (Terms { max_workers: 0, ..terms() }, Error::InvalidMaxWorkers),
            (Terms { max_workers: 101, ..terms() }, Error::InvalidMaxWorkers),
            (Terms { scheme: randomx(b""), ..terms() }, Error::InvalidKeyLength),
            (Terms { budget: spare + 1, ..terms() }, Error::InsufficientFunds),
            (Terms { budget: u64::MAX, difficulty: 1, ..terms() }, Error::InsufficientFunds),
        ] {
            assert_eq!(create(terms, 1), refused(error));
        }
        assert_eq!(create(terms(), 0), refused(Error::InvalidDuration));
        assert_eq!(create(terms(), 101), refused(Error::InvalidDuration));
        let unknown_key = pallet_randomx::Error::<Test>::UnknownKey;
        assert_eq!(create(Terms { scheme: randomx(b"?"), ..terms() }, 1), Err(unknown_key.into()));

        let (reward, difficulty) = (spare / 10, u64::MAX / 10);
        assert_ok!(create(Terms { budget: spare, reward, difficulty, ..terms() }, 100));
        assert_eq!(held(CREATOR), [spare, Mining::deposit_for(2)]);
    });
}

#[test]
fn opening_and_closing_pay_for_a_key_and_a_trie_only_if_they_touch_them() {
    on_chain(|| {
        let create = |terms| weigh(CREATOR, Call::create { terms, blocks: 1 });
        assert_eq!(create(Terms { reward: 0, ..terms() }), (refused(Error::ZeroReward), 1));
        assert_eq!(
            create(Terms { budget: FUNDS, ..terms() }),
            (refused(Error::InsufficientFunds), 1 + KEY_TIME)
        );

        let schemes = [(Scheme::Equihash { params: PARAMS }, 0), (randomx(KEY), KEY_TIME)];
        for (id, (scheme, key_time)) in (0..).zip(schemes) {
            assert_eq!(create(Terms { scheme, ..terms() }), (Ok(()), 1 + key_time + TRIE_TIME));
            assert_eq!(weigh(BOB, Call::close { id }), (refused(Error::JobStillOpen), 2));
            pass(2);
            assert_eq!(weigh(BOB, Call::close { id }), (Ok(()), 2 + key_time + TRIE_TIME));
        }
    });
}

#[test]
fn a_lock_neither_funds_a_job_nor_stops_its_rewards() {
    on_chain(|| {
        let lock =
            |who, amount| Balances::set_lock(*b"testlock", &who, amount, WithdrawReasons::all());
        let half = Terms { budget: FUNDS / 2 - 100_000, ..terms() };
        lock(CREATOR, FUNDS / 2);
        let id = open(half.clone());
        // A hold on the creator would count towards the lock, and so free the locked half.
        assert_eq!(
            run(CREATOR, Call::create { terms: half, blocks: 1 }),
            refused(Error::InsufficientFunds)
        );

        [CREATOR, Mining::escrow(id)].into_iter().for_each(|who| lock(who, FUNDS));
        assert_ok!(work(id, ALICE, 2));
        assert_eq!(Balances::free_balance(ALICE), FUNDS + 20);
        pass(11);
        assert_ok!(run(ALICE, Call::close { id }));
        assert_eq!(Balances::total_balance(&CREATOR), FUNDS - 20 - MINIMUM_BALANCE);
    });
}

#[test]
fn root_closes_a_job_early_and_funds_that_it_took_leave_none_stuck() {
    on_chain(|| {
        let id = open(terms());
        for who in [CREATOR, Mining::escrow(id)] {
            assert_ok!(Balances::force_unreserve(RuntimeOrigin::root(), who, 50));
        }
        assert_ok!(Mining::close(RuntimeOrigin::root(), id));
        assert_ok!(RandomX::deactivate(Key::new(KEY).unwrap()));
        pass(11);
        assert_ok!(run(CREATOR, Call::clear { id, max_items: 1 }));
        assert_eq!(Balances::free_balance(CREATOR), FUNDS);
    });
}

#[test]
fn a_small_remainder_reaches_a_creator_whose_account_is_gone() {
    on_chain(|| {
        let id = open(Terms { budget: 15, ..terms() });
        assert_ok!(work(id, ALICE, 1));
        assert_ok!(Balances::force_unreserve(RuntimeOrigin::root(), CREATOR, u64::MAX));
        assert_ok!(Balances::force_set_balance(RuntimeOrigin::root(), CREATOR, 0));
        assert_ok!(run(ALICE, Call::close { id }));
        assert_eq!(Balances::free_balance(CREATOR), 5 + MINIMUM_BALANCE);
        pass(11);
        assert_ok!(run(CREATOR, Call::clear { id, max_items: 1 }));
    });
}

#[test]
fn the_budget_and_the_key_stay_until_the_deadline_has_passed() {
    on_chain(|| {
        let (id, key) = (open(terms()), Key::new(KEY).unwrap());
        pass(10);
        assert_eq!(run(CREATOR, Call::close { id }), refused(Error::JobStillOpen));
        assert_eq!(RandomX::deactivate(key), Err(pallet_randomx::Error::<Test>::KeyInUse.into()));
        assert_ok!(work(id, ALICE, 3));

        pass(1);
        assert_eq!(work(id, ALICE, 1), refused(Error::DeadlinePassed));
        assert_ok!(run(BOB, Call::close { id }));
        let root = SumTrie::root(Mining::job(id).unwrap().trie).unwrap();
        System::assert_last_event(Event::Closed { id, root, returned: 75 }.into());
        assert_eq!((root.digest().sum, held(CREATOR)[0]), (3 * 64, 0));
        assert_eq!(run(BOB, Call::close { id }), refused(Error::JobClosed));
        assert_eq!(work(id, ALICE, 1), refused(Error::JobClosed));
        assert_ok!(RandomX::deactivate(key));
    });
}

#[test]
fn the_creator_cannot_change_seal_or_destroy_the_trie() {
    use pallet_sum_trie::Call::{batch, destroy, remove, seal, update};
    on_chain(|| {
        let (id, path) = (Mining::job(open(terms())).unwrap().trie, Path::default());
        let (changes, max_weight) = Default::default();
        for call in [
            update { id, path, value_hash: [0; 32], weight: 1 },
            remove { id, path },
            batch { id, changes, expected_root: None, max_weight },
            seal { id, expected_root: None },
            destroy { id, max_pages: 1 },
        ] {
            assert_eq!(run(CREATOR, call), Err(pallet_sum_trie::Error::<Test>::NotOwner.into()));
        }
    });
}

#[test]
fn a_job_gives_proofs_while_it_is_retained_and_is_then_cleared_in_steps() {
    on_chain(|| {
        let id = open(Terms { reward: 30, budget: 1_200, max_workers: 40, ..terms() });
        let clear = |who| weigh(who, Call::clear { id, max_items: u32::MAX });
        (100..140).for_each(|who| work(id, who, 1).unwrap());
        assert_eq!(clear(CREATOR).0, refused(Error::StillRetained));
        assert_ok!(run(ALICE, Call::close { id }));

        pass(10);
        assert_eq!(clear(CREATOR).0, refused(Error::StillRetained));
        let (trie, leaf) = (Mining::job(id).unwrap().trie, terms().leaf(&100_u64.to_le_bytes(), 1));
        let witness = SumTrie::prove(trie, Query::Key(leaf.path)).unwrap();
        assert_eq!(witness.claim.leaf(), Some(&leaf.into()));

        pass(1);
        assert_eq!(clear(ALICE).0, refused(Error::NotCreator));
        assert_eq!((clear(CREATOR), Mining::workers(id).len()), ((Ok(()), 4), 36));
        while Mining::job(id).is_some() {
            assert_ok!(Mining::check_state());
            assert_ok!(clear(CREATOR).0);
        }
        System::assert_last_event(Event::Cleared { id, refunded: Mining::deposit_for(40) }.into());
        assert_eq!(Balances::free_balance(CREATOR), FUNDS - 1_200);
        assert_eq!(
            pallet_sum_trie::Pages::<Test>::iter().count() + Roster::<Test>::iter().count(),
            0
        );
        assert_eq!(clear(CREATOR).0, refused(Error::UnknownJob));
    });
}

#[test]
fn the_invariants_notice_each_kind_of_damage() {
    let damages: [fn(JobId); 4] = [
        |id| Jobs::<Test>::mutate(id, |job| job.as_mut().unwrap().deposit += 1),
        |id| Workers::<Test>::mutate(id, ALICE, |worker| worker.as_mut().unwrap().shares += 1),
        |id| Roster::<Test>::remove(id, 0),
        |id| Jobs::<Test>::mutate(id, |job| job.as_mut().unwrap().terms.difficulty += 1),
    ];
    on_chain(|| {
        let id = open(terms());
        assert_ok!(work(id, ALICE, 1));
        for damage in damages {
            sp_io::storage::start_transaction();
            damage(id);
            assert!(Mining::check_state().is_err());
            sp_io::storage::rollback_transaction();
        }
    });
}

#[test]
fn a_creator_adds_places_to_a_full_job_for_their_deposit() {
    on_chain(|| {
        let id = open(Terms { max_workers: 1, ..terms() });
        let add = |who, places| run(who, Call::add_places { id, places });
        assert_ok!(work(id, ALICE, 1));
        assert_eq!(work(id, BOB, 1), refused(Error::JobFull));
        assert_eq!(add(BOB, 1), refused(Error::NotCreator));
        assert_eq!(add(CREATOR, 0), refused(Error::NoPlaces));
        for places in [100, u32::MAX] {
            assert_eq!(add(CREATOR, places), refused(Error::InvalidMaxWorkers));
        }

        assert_ok!(add(CREATOR, 99));
        let deposit = Mining::deposit_for(100);
        System::assert_last_event(Event::PlacesAdded { id, max_workers: 100, deposit }.into());
        assert_eq!(held(CREATOR)[1], deposit);
        assert_ok!(work(id, BOB, 1));

        pass(11);
        assert_eq!(add(CREATOR, 1), refused(Error::DeadlinePassed));
        assert_ok!(run(BOB, Call::close { id }));
        assert_eq!(add(CREATOR, 1), refused(Error::JobClosed));
        pass(11);
        while Mining::job(id).is_some() {
            assert_ok!(run(CREATOR, Call::clear { id, max_items: 4 }));
        }
        assert_eq!(held(CREATOR), [0, 0]);
    });
}

#[test]
fn places_need_funds_and_a_budget() {
    on_chain(|| {
        let spare = FUNDS - 2 * MINIMUM_BALANCE - Mining::deposit_for(2);
        let id = open(Terms { budget: spare, reward: spare, ..terms() });
        let add = || run(CREATOR, Call::add_places { id, places: 1 });
        assert_eq!(add(), refused(Error::InsufficientFunds));
        assert_ok!(work(id, ALICE, 1));
        assert_eq!(add(), refused(Error::BudgetSpent));
    });
}

#[test]
fn a_retired_key_serves_its_jobs_and_goes_with_the_last() {
    on_chain(|| {
        let id = open(terms());
        assert_ok!(RandomX::retire_key(RuntimeOrigin::root(), KEY.to_vec().try_into().unwrap()));
        assert_eq!(
            run(BOB, Call::create { terms: terms(), blocks: 1 }),
            Err(pallet_randomx::Error::<Test>::KeyRetired.into())
        );
        assert_ok!(work(id, ALICE, 1));
        assert_ok!(Mining::close(RuntimeOrigin::root(), id));
        assert!(RandomX::active_keys().is_empty());
    });
}
