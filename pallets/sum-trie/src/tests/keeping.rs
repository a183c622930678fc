use super::mock::*;
use crate::*;

/// It has no funds.
const KEEPER: u64 = 99;

#[test]
fn a_kept_trie_needs_no_funds_and_only_its_keeper_changes_it() {
    with_trie(|| {
        let id = SumTrie::create_kept(&KEEPER, Format::Sum).unwrap();
        for number in 0..200 {
            let used = SumTrie::update_kept(&KEEPER, id, leaf(number, 3)).unwrap().actual_weight;
            assert!(used.unwrap().all_lt(SumTrie::update_weight()));
        }
        assert_eq!(run(update(id, leaf(0, 1))), refused(Error::NotOwner));
        assert_eq!(SumTrie::seal_kept(&KEEPER, ID), Err(Error::<Test>::NotOwner.into()));
        assert_eq!(SumTrie::seal_kept(&KEEPER, id).unwrap().digest().sum, 600);

        let steps = std::iter::repeat_with(|| SumTrie::destroy_kept(&KEEPER, id, 5).unwrap());
        assert!(steps.take_while(|_| SumTrie::exists(id)).count() > 3);
        assert_eq!(Pages::<Test>::iter_prefix(id).count(), 0);
    });
}

#[test]
fn the_largest_deposit_covers_leaves_that_share_all_but_their_last_bit() {
    with_trie(|| {
        assert_eq!(held(), SumTrie::largest_deposit(0));
        let twins =
            (0..20).map(|number| leaf(number, 1)).flat_map(|it| [it.path, it.path.flipped(255)]);
        for (count, path) in (1..).zip(twins) {
            assert_ok!(run(update(ID, Leaf { path, ..leaf(0, 1) })));
            assert!(held() <= SumTrie::largest_deposit(count), "{count} leaves");
            // Two leaves can take nearly all of it.
            assert!(count != 2 || held() + 100 > SumTrie::largest_deposit(2));
        }
    });
}
