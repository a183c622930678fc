use super::mock::*;
use crate::*;
use assay_sum_trie::{Native, root_of};
use std::collections::BTreeMap;

#[test]
fn random_changes_give_the_root_of_a_rebuild_and_a_deposit_that_follows_storage() {
    with_trie(|| {
        let (mut rng, mut model) = (fastrand::Rng::with_seed(5), BTreeMap::new());
        for _ in 0..150 {
            let size = if rng.bool() { 1 } else { rng.usize(..40) };
            let numbers = rng.choose_multiple(0..200, size);
            let change = |number| match leaf(number, rng.u64(..1_000)) {
                leaf if rng.bool() && model.remove(&leaf.path).is_some() => {
                    Change::Remove(leaf.path)
                }
                leaf => Change::Set(*model.entry(leaf.path).insert_entry(leaf).get()),
            };
            assert_ok!(run(match numbers.into_iter().map(change).collect::<Vec<_>>()[..] {
                [Change::Set(leaf)] => update(ID, leaf),
                [Change::Remove(path)] => Call::remove { id: ID, path },
                ref changes => batch(changes.to_vec()),
            }));
            let root = root_of::<Native>(Format::Sum, &model.values().copied().collect::<Vec<_>>())
                .unwrap();
            System::assert_last_event(Event::Changed { id: ID, root }.into());
            assert_eq!((SumTrie::root(ID), held()), (Ok(root), deposit_due()));
        }
        assert_ok!(SumTrie::check_state());
        assert_ok!(run(batch(model.into_keys().map(Change::Remove))));
        assert_eq!((Pages::<Test>::iter().count(), held()), (0, 1_000));
    });
}

#[test]
fn only_the_owner_changes_a_trie_that_exists() {
    with_trie(|| {
        fill(2);
        let calls = |id| {
            let changes = Default::default();
            [
                update(id, leaf(0, 1)),
                Call::remove { id, path: leaf(0, 0).path },
                Call::batch { id, changes, expected_root: None, max_weight: Weight::MAX },
                Call::seal { id, expected_root: None },
                Call::destroy { id, max_pages: 1 },
            ]
        };
        for (theirs, nobodys) in calls(ID).into_iter().zip(calls(9)) {
            assert_eq!(weigh(STRANGER, theirs).0, refused(Error::NotOwner));
            assert_eq!(run(nobodys), refused(Error::UnknownTrie));
        }
    });
}

#[test]
fn a_batch_applies_whole_or_not_at_all() {
    with_trie(|| {
        fill(50);
        let good = Change::Set(leaf(60, 1));
        assert_eq!(
            run(batch([good, Change::Remove(leaf(61, 0).path)])),
            refused(Error::LeafNotFound)
        );
        assert_eq!(
            run(batch([good, Change::Set(leaf(61, u64::MAX))])),
            refused(Error::SumOverflow)
        );
        assert_eq!(run(batch([good, good])), refused(Error::DuplicatePath));

        let before = SumTrie::root(ID).ok();
        assert_eq!(run(limited_batch([good], before, Weight::MAX)), refused(Error::UnexpectedRoot));
        assert_ok!(run(batch([good])));
        assert_ok!(run(limited_batch([Change::Remove(*good.path())], before, Weight::MAX)));
    });
}

#[test]
fn a_plain_trie_takes_no_weights() {
    with_trie(|| {
        assert_ok!(run(Call::create { format: Format::Plain }));
        System::assert_last_event(
            Event::Created { id: 1, owner: OWNER, format: Format::Plain }.into(),
        );
        assert_eq!(run(update(1, leaf(0, 1))), refused(Error::WeightInPlainTrie));
        assert_ok!(run(update(1, leaf(0, 0))));
        assert_eq!(SumTrie::root(1).ok(), root_of::<Native>(Format::Plain, &[leaf(0, 0)]).ok());
    });
}

#[test]
fn a_sealed_trie_gives_proofs_and_takes_no_changes() {
    with_trie(|| {
        let empty = SumTrie::root(ID).ok();
        fill(3);
        let root = SumTrie::root(ID).unwrap();
        assert_eq!(
            run(Call::seal { id: ID, expected_root: empty }),
            refused(Error::UnexpectedRoot)
        );
        assert_ok!(run(Call::seal { id: ID, expected_root: Some(root) }));
        System::assert_last_event(Event::Sealed { id: ID, root }.into());
        for call in [update(ID, leaf(0, 1)), batch([]), Call::seal { id: ID, expected_root: None }]
        {
            assert_eq!(run(call), refused(Error::Sealed));
        }
        assert_ok!(SumTrie::prove(ID, Query::AtWeight(0)));
        assert_ok!(run(Call::destroy { id: ID, max_pages: 20 }));
    });
}

#[test]
fn destruction_takes_bounded_steps_and_returns_the_whole_deposit() {
    with_trie(|| {
        fill(500);
        let mut pages_left = Pages::<Test>::iter().count() as u64;
        assert!(pages_left > 60);
        while pages_left > 20 {
            let before = held();
            assert_ok!(run(Call::destroy { id: ID, max_pages: u32::MAX }));
            pages_left -= 20;
            System::assert_last_event(
                Event::Dismantled { id: ID, refunded: before - held(), pages_left }.into(),
            );
            assert_eq!(held(), deposit_due());
            assert_eq!(run(update(ID, leaf(0, 1))), refused(Error::BeingDestroyed));
            assert_eq!(SumTrie::root(ID).map(drop), refused(Error::BeingDestroyed));
            assert_eq!(
                SumTrie::prove(ID, Query::AtWeight(0)).map(drop),
                refused(Error::BeingDestroyed)
            );
            assert_ok!(SumTrie::check_state());
        }
        assert_ok!(run(Call::destroy { id: ID, max_pages: u32::MAX }));
        System::assert_last_event(Event::Destroyed { id: ID }.into());
        assert_eq!(
            (held(), Pages::<Test>::iter().count(), Tries::<Test>::iter().count()),
            (0, 0, 0)
        );

        assert_ok!(run(Call::create { format: Format::Sum }));
        assert_eq!(Tries::<Test>::iter_keys().collect::<Vec<_>>(), [ID + 1]);
    });
}

#[test]
fn storage_that_cannot_be_paid_for_is_refused() {
    with_trie(|| {
        let create = || weigh(STRANGER, Call::create { format: Format::Sum }).0;
        assert_eq!((create(), create()), (Ok(()), refused(Error::InsufficientDeposit)));
        let deep = |path| update(1, Leaf { path, ..leaf(0, 1) });
        assert_ok!(weigh(STRANGER, deep(Path::default())).0);
        assert_eq!(
            weigh(STRANGER, deep(Path::default().flipped(255))).0,
            refused(Error::InsufficientDeposit)
        );
    });
}

#[test]
fn after_a_price_rise_only_growth_needs_funds() {
    with_trie(|| {
        fill(100);
        let before = held();
        ByteDeposit::set(FUNDS);
        assert_ok!(run(update(ID, leaf(1, 99))));
        assert_ok!(run(Call::remove { id: ID, path: leaf(0, 0).path }));
        assert_eq!(run(update(ID, leaf(0, 1))), refused(Error::InsufficientDeposit));
        assert_eq!(held(), before);
        while run(Call::destroy { id: ID, max_pages: 20 }).is_ok() {}
        assert_eq!(held(), 0);
    });
}

#[test]
fn a_deposit_that_root_took_does_not_keep_a_trie_from_being_destroyed() {
    for taken in [500, u64::MAX] {
        with_trie(|| {
            let before = Balances::free_balance(OWNER) + held();
            fill(3);
            assert_ok!(Balances::force_unreserve(RuntimeOrigin::root(), OWNER, taken));
            let refunded = Balances::reserved_balance(OWNER);
            assert_ok!(run(Call::destroy { id: ID, max_pages: u32::MAX }));
            System::assert_has_event(Event::Dismantled { id: ID, refunded, pages_left: 0 }.into());
            assert_eq!((Tries::<Test>::get(ID), Balances::free_balance(OWNER)), (None, before));
        });
    }
}

#[test]
fn the_state_check_finds_each_kind_of_damage() {
    use frame_support::storage::{TransactionOutcome, with_transaction_unchecked};
    with_trie(|| {
        fill(100);
        let (id, page) = Pages::<Test>::iter_prefix(ID).next().unwrap();
        let damages: [&dyn Fn(); 5] = [
            &|| {
                Pages::<Test>::mutate(ID, id, |page| {
                    *page.as_mut().unwrap().iter_mut().last().unwrap() ^= 1
                })
            },
            &|| Pages::<Test>::remove(ID, id),
            &|| Pages::<Test>::insert(9, id, page.clone()),
            &|| Tries::<Test>::mutate(ID, |record| record.as_mut().unwrap().deposit += 1),
            &|| NextId::<Test>::put(0),
        ];
        for damage in damages {
            let verdict = with_transaction_unchecked(|| {
                damage();
                TransactionOutcome::Rollback(SumTrie::check_state())
            });
            assert!(verdict.is_err());
        }
    });
}
