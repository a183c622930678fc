use super::mock::*;
use crate::*;
use assay_sum_trie::{Batch, MemoryTrie, Multiproof, Native};

const WITNESSED: TrieId = 1;

/// Runs `test` with a witnessed trie of 40 leaves, and the owner's copy of it.
fn with_witnessed(test: impl FnOnce(&mut MemoryTrie)) {
    with_trie(|| {
        assert_ok!(run(Call::create_witnessed { format: Format::Sum }));
        let mut copy = MemoryTrie::new(Format::Sum);
        apply(&mut copy, &Vec::from_iter((0..40).map(|number| Change::Set(leaf(number, 10)))));
        test(&mut copy);
    });
}

fn multiproof(copy: &MemoryTrie, changes: &[Change]) -> Multiproof {
    copy.head().multiproof::<Native>(copy, &Batch::new(changes.into()).unwrap()).unwrap()
}

fn call(id: TrieId, changes: &[Change], multiproof: Multiproof, max_steps: u32) -> Call<Test> {
    let changes = changes.to_vec().try_into().unwrap();
    let witness = multiproof.nodes.try_into().unwrap();
    Call::batch_witnessed { id, root: multiproof.root, changes, witness, max_steps }
}

fn apply(copy: &mut MemoryTrie, changes: &[Change]) {
    assert_ok!(run(call(WITNESSED, changes, multiproof(copy, changes), u32::MAX)));
    copy.apply(&Batch::new(changes.into()).unwrap()).unwrap();
    System::assert_last_event(Event::Changed { id: WITNESSED, root: copy.root() }.into());
}

#[test]
fn a_witnessed_trie_has_a_paged_tries_roots_in_one_record_for_a_fixed_deposit() {
    with_witnessed(|copy| {
        assert_eq!((held(), Pages::<Test>::iter().count()), (2_000, 0));
        fill(40);
        let mixed =
            [Change::Set(leaf(99, 1)), Change::Set(leaf(0, 2)), Change::Remove(leaf(1, 0).path)];
        let all_but_one =
            Vec::from_iter([0].into_iter().chain(2..40).map(|it| Change::Remove(leaf(it, 0).path)));
        for changes in
            [&mixed[..], &[], &all_but_one, &[Change::Remove(leaf(99, 0).path)], &mixed[..2]]
        {
            apply(copy, changes);
            assert_ok!(run(batch(changes.iter().copied())));
            assert_eq!(SumTrie::root(WITNESSED), SumTrie::root(ID));
            assert_eq!(Tries::<Test>::get(WITNESSED).unwrap().deposit, 1_000);
        }
    });
}

#[test]
fn a_wrong_witness_is_refused_by_name() {
    with_witnessed(|copy| {
        let changes = [Change::Set(leaf(3, 11))];
        let stale = multiproof(copy, &changes);
        apply(copy, &[Change::Set(leaf(4, 1))]);
        let Multiproof { root, nodes } = multiproof(copy, &changes);
        let with = |nodes: &[&[u8]]| Multiproof { root, nodes: nodes.concat() };
        for (multiproof, error) in [
            (with(&[&stale.nodes]), Error::FalseWitness),
            (stale, Error::StaleWitness),
            (with(&[&nodes[..nodes.len() - 1]]), Error::ShortWitness),
            (with(&[&nodes, &[0]]), Error::PaddedWitness),
            (with(&[&[9], &nodes[1..]]), Error::MalformedWitness),
        ] {
            assert_eq!(run(call(WITNESSED, &changes, multiproof, u32::MAX)), refused(error));
        }
        let twice = call(WITNESSED, &[changes[0]; 2], with(&[&nodes]), u32::MAX);
        assert_eq!(run(twice), refused(Error::DuplicatePath));
        let foreign = call(WITNESSED, &changes, with(&[&nodes]), u32::MAX);
        assert_eq!(weigh(STRANGER, foreign).0, refused(Error::NotOwner));
    });
}

#[test]
fn a_call_pays_for_the_steps_that_it_took_and_stops_at_its_limit() {
    with_witnessed(|copy| {
        let changes = [Change::Set(leaf(3, 11))];
        let multiproof = multiproof(copy, &changes);
        let steps = multiproof.rehearse(&Batch::single(changes[0])).unwrap().1 as u32;
        let weight = |steps| SumTrie::witnessed_weight(1, multiproof.nodes.len(), steps);
        let send =
            |max_steps| weigh(OWNER, call(WITNESSED, &changes, multiproof.clone(), max_steps));
        assert_eq!(send(steps - 1), (refused(Error::OutOfWeight), weight(steps - 1)));
        assert_eq!(send(u32::MAX), (Ok(()), weight(steps)));
        assert_eq!(send(u32::MAX), (refused(Error::StaleWitness), weight(0)));
    });
}

#[test]
fn each_way_of_keeping_a_trie_refuses_the_others_calls() {
    with_witnessed(|_| {
        assert_eq!(run(update(WITNESSED, leaf(1, 1))), refused(Error::Witnessed));
        let answer = SumTrie::prove(WITNESSED, Query::AtWeight(0));
        assert_eq!(answer.map(drop), refused(Error::Witnessed));
        let empty = multiproof(&MemoryTrie::new(Format::Sum), &[]);
        assert_eq!(run(call(ID, &[], empty, 0)), refused(Error::NotWitnessed));
    });
}

#[test]
fn a_witnessed_trie_is_sealed_and_destroyed_like_any_other() {
    with_witnessed(|copy| {
        assert_ok!(run(Call::seal { id: WITNESSED, expected_root: Some(copy.root()) }));
        assert_eq!(run(call(WITNESSED, &[], multiproof(copy, &[]), 0)), refused(Error::Sealed));
        assert_ok!(run(Call::destroy { id: WITNESSED, max_pages: 0 }));
        System::assert_last_event(Event::Destroyed { id: WITNESSED }.into());
        assert_eq!(held(), 1_000);
    });
}
