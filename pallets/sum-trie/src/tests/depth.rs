//! Depth is priced. `weigh` also checks that no call uses more than it declared.

use super::mock::*;
use crate::*;

fn at(path: Path, weight: u64) -> Leaf {
    Leaf { path, ..leaf(0, weight) }
}

#[test]
fn a_shallow_update_is_refunded_down_to_its_steps() {
    with_trie(|| {
        assert_eq!(
            weigh(OWNER, update(ID, at(Path([0; 32]), 1))),
            (Ok(()), Weight::from_parts(5, 0))
        );
        assert_eq!(
            weigh(OWNER, update(ID, at(Path([255; 32]), 1))).1,
            Weight::from_parts(101_008, 1)
        );
        assert_eq!(
            weigh(OWNER, update(ID, at(Path([255; 32]), 2))).1,
            Weight::from_parts(101_008, 1)
        );
        // Nothing changes, so nothing is written.
        assert_eq!(
            weigh(OWNER, update(ID, at(Path([255; 32]), 2))).1,
            Weight::from_parts(1_008, 1)
        );
    });
}

#[test]
fn paths_that_share_255_bits_pay_for_every_page() {
    with_trie(|| {
        let twin = Path::default().flipped(255);
        assert_ok!(run(update(ID, at(Path::default(), 1))));
        assert_eq!(
            weigh(OWNER, update(ID, at(twin, 1))),
            (Ok(()), Weight::from_parts(5 + 258 + 52 * 101_000, 52))
        );
        assert_eq!((Pages::<Test>::iter().count(), held()), (52, deposit_due()));
        assert_eq!(
            weigh(OWNER, Call::remove { id: ID, path: twin }),
            (Ok(()), Weight::from_parts(5 + 256 + 52 * 101_000, 52))
        );
        assert_eq!(held(), 1_000);
    });
}

#[test]
fn a_branch_at_every_level_costs_just_what_is_declared() {
    use frame_support::dispatch::GetDispatchInfo;
    with_trie(|| {
        let comb = (0..256).map(|depth| Path::default().flipped(depth)).chain([Path::default()]);
        assert_ok!(run(batch(comb.map(|path| Change::Set(at(path, 1))))));
        let deepest = update(ID, at(Path::default(), 2));
        let declared = deepest.get_dispatch_info().call_weight;
        assert_eq!((weigh(OWNER, deepest), held()), ((Ok(()), declared), deposit_due()));
        while run(Call::destroy { id: ID, max_pages: 1 }).is_ok() {}
        assert_eq!(held(), 0);
    });
}

#[test]
fn a_batch_fails_whole_past_its_weight_and_pays_for_what_it_did() {
    with_trie(|| {
        fill(300);
        let changes = |weight| (0..100).map(move |number| Change::Set(leaf(number, weight)));
        let (_, needed) = weigh(OWNER, batch(changes(1)));
        for short in [Weight::from_parts(1, 0), Weight::from_parts(0, 1)] {
            let (result, paid) = weigh(OWNER, limited_batch(changes(2), None, needed - short));
            assert_eq!(result, refused(Error::OutOfWeight));
            assert!(paid.ref_time() > needed.ref_time() / 2);
        }
        let nothing_allowed = weigh(OWNER, limited_batch(changes(2), None, Weight::zero()));
        assert_eq!(nothing_allowed, (refused(Error::OutOfWeight), Weight::from_parts(105, 0)));
        assert_eq!(weigh(OWNER, limited_batch(changes(2), None, needed)), (Ok(()), needed));

        MaxBatchWeight::set(needed / 2);
        assert_eq!(run(batch(changes(3))), refused(Error::OutOfWeight));
    });
}

#[test]
#[should_panic(expected = "MaxBatchWeight does not cover")]
fn limits_under_which_a_deep_change_cannot_be_batched_are_caught() {
    MaxBatchWeight::set(Weight::from_parts(1_000, 1_000));
    SumTrie::check_limits();
}
