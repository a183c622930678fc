pub mod mock;

use crate::*;
use assay_equihash::Params;
use assay_header_chain::Eras;
use assay_zcash::{
    Transaction,
    synthetic::{Builder, payment, quick_network},
    wire::reversed,
};
use frame_support::{assert_noop, assert_ok, dispatch::Pays};
use mock::*;
use sp_runtime::DispatchError::BadOrigin;

type Refusal = Error<Test>;

const RULES: EraRules =
    EraRules { spacing: 100, window: 3, max_past_median: None, easy_after: None };

fn started(is_test: bool) -> Builder {
    let network =
        Network { is_test, eras: Eras::new([(0, RULES)]), ..quick_network(Params::N48K5, 0) };
    let builder = Builder::new(network, 1_000, NOW - 100_000);
    start(builder.checkpoint());
    builder
}

fn fee(headers: &[Vec<u8>]) -> Pays {
    submit(headers).0.unwrap().pays_fee
}

#[test]
fn only_the_admin_starts_a_relay_and_nothing_works_before() {
    run(|| {
        let mut checkpoint = Builder::new(Network::mainnet(), 3_000_000, NOW).checkpoint();
        assert_noop!(ZcashRelay::start(RuntimeOrigin::signed(1), checkpoint.clone()), BadOrigin);
        assert_noop!(ZcashRelay::schedule_era(RuntimeOrigin::signed(1), 9, RULES), BadOrigin);
        assert_eq!(refusal(&[vec![]]), (Refusal::NotStarted.into(), 0));
        assert_eq!(ZcashRelay::status(), None);

        checkpoint.history.truncate(27);
        assert_noop!(
            ZcashRelay::start(RuntimeOrigin::root(), checkpoint),
            Refusal::TooLittleHistory
        );
    });
}

#[test]
fn a_shorter_fork_of_harder_blocks_wins_and_orphans_a_payment() {
    run(|| {
        let mut slow = started(true);
        let mut fast = slow.clone();
        let transaction = Transaction::parse(&payment(&[(7, b"script")])).unwrap();
        let txid = transaction.txid().unwrap();
        assert_ok!(submit(&mine(&mut slow, 1, 100, reversed(txid))).0);
        let (block, siblings) = (slow.tip().id, Default::default());
        let proof =
            Proof { height: 1_001, block, index: 0, siblings, transaction, output: Some(0) };
        let confirm =
            |least| ZcashRelay::confirm(RuntimeOrigin::signed(1), proof.clone().into(), least);

        assert_ok!(submit(&mine(&mut slow, 29, 100, [0; 32])).0);
        let confirmed = ZcashRelay::confirmation_of(&proof).unwrap();
        assert_eq!((confirmed.confirmations, confirmed.tip_time), (30, slow.tip().time));
        assert_eq!(confirmed.what.output.as_ref().unwrap().amount, 7);
        assert_noop!(confirm(31), Refusal::TooFewConfirmations);
        assert_noop!(confirm(0), Refusal::ZeroConfirmations);
        assert_ok!(confirm(30));
        let Confirmed { what, tip_time, network, .. } = confirmed;
        let required = Required { network: "regtest", depth: Depth::Final, max_age: u64::MAX };
        assert_noop!(ZcashRelay::confirm_transaction(&proof, required), Refusal::NotFinal);
        let event = Event::TransactionConfirmed {
            who: 1,
            txid,
            height: 1_001,
            confirmations: 30,
            network,
            is_final: false,
            tip_time,
            payment: what.output,
        };
        System::assert_last_event(event.into());

        assert_ok!(submit(&mine(&mut fast, 28, 1, [1; 32])).0);
        let event =
            Event::HeadersAccepted { new: 28, replaced: 30, height: 1_028, hash: fast.tip().id };
        System::assert_last_event(event.into());
        assert_noop!(confirm(1), Refusal::NotInBestChain);
    });
}

#[test]
fn a_fork_from_below_the_final_block_is_refused_unhashed() {
    run(|| {
        let mut best = started(true);
        let fork = mine(&mut best.clone(), 40, 100, [1; 32]);
        assert_ok!(submit(&mine(&mut best, 31, 100, [0; 32])).0);
        assert_eq!(refusal(&fork), (Refusal::ForkTooDeep.into(), 0));
    });
}

#[test]
fn cheap_checks_come_first_and_a_batch_pays_for_the_solutions_that_it_caused() {
    run(|| {
        let mut builder = started(true);
        let valid = mine(&mut builder, 3, 100, [0; 32]);
        let then =
            |time| [&valid[..], &[builder.clone().unsolved(time, [0; 32]).unwrap()]].concat();
        assert_eq!(refusal(&then(0)), (Refusal::TimeTooEarly.into(), 0));
        assert_eq!(refusal(&then(NOW + 7_201)), (Refusal::TimeInFuture.into(), 0));
        let unordered = pallet_equihash::Error::<Test>::IndicesOutOfOrder;
        assert_eq!(refusal(&then(NOW)), (unordered.into(), 4));
        assert_eq!(height(), 1_000);

        assert_eq!([2, 3, 3].map(|len| submit(&valid[..len]).1), [2, 1, 0]);
    });
}

#[test]
fn only_new_headers_on_the_tip_are_free_and_only_so_many_a_block() {
    run(|| {
        let mut best = started(false);
        let mut fork = best.clone();
        let headers = mine(&mut best, 9, 100, [0; 32]);
        assert_eq!(fee(&headers[..3]), Pays::No);
        assert_eq!(fee(&headers[3..5]), Pays::Yes);
        assert_eq!(fee(&headers[5..6]), Pays::No);
        assert_eq!(fee(&headers[6..7]), Pays::Yes);

        next_block();
        assert_eq!(fee(&headers[6..8]), Pays::Yes);
        assert_eq!(fee(&headers[7..8]), Pays::Yes);
        assert_eq!(fee(&headers[8..]), Pays::No);
        let rival = mine(&mut fork, 10, 100, [1; 32]);
        for batch in [&rival[..1], &rival[1..9], &rival[9..]] {
            assert_eq!(fee(batch), Pays::Yes);
        }
        assert_eq!(height(), 1_010);
    });
}

#[test]
fn nothing_is_free_on_a_test_network() {
    run(|| assert_eq!(fee(&mine(&mut started(true), 1, 100, [0; 32])), Pays::Yes));
}

#[test]
fn a_scheduled_era_changes_the_target_and_drops_the_forks() {
    run(|| {
        let mut old = started(true);
        let fork = mine(&mut old.clone(), 1, 100, [1; 32]);
        assert_ok!(submit(&mine(&mut old, 2, 100, [0; 32])).0);
        assert_ok!(submit(&fork).0);
        let schedule =
            |height, rules| ZcashRelay::schedule_era(RuntimeOrigin::root(), height, rules);
        let slower = EraRules { spacing: 200, ..RULES };
        assert_noop!(schedule(1_002, slower), Refusal::EraTooEarly);
        assert_noop!(schedule(1_003, EraRules { window: 150, ..RULES }), Refusal::InvalidNetwork);
        assert_ok!(schedule(1_003, slower));
        assert!(Forks::<Test>::get().is_empty());

        let mut checkpoint = old.checkpoint();
        checkpoint.network = Followed::<Test>::get().unwrap().network;
        assert_eq!(refusal(&mine(&mut old, 1, 100, [0; 32])).0, Refusal::WrongTarget.into());
        assert_ok!(submit(&mine(&mut Builder::after(checkpoint), 1, 100, [0; 32])).0);

        (2_000..2_030).for_each(|height| assert_eq!(schedule(height, RULES), Ok(())));
        assert_noop!(schedule(2_030, RULES), Refusal::TooManyEras);
    });
}

#[test]
fn storage_stays_within_its_ring() {
    run(|| {
        let mut builder = started(true);
        for _ in 0..4 {
            assert_ok!(submit(&mine(&mut builder, 100, 100, [0; 32])).0);
        }
        assert_eq!(Pages::<Test>::iter_keys().count(), 256 / 32);
        assert_eq!(ZcashRelay::status().unwrap().first_height, 1_400 - 255);
    });
}
