use super::{Refusal, mock::*, shop::pallet::Credit};
use crate::*;
use assay_monero::{
    Prover, Transaction,
    synthetic::{self, Builder, Transfer},
};
use codec::Encode;
use frame_support::{assert_noop, assert_ok};

/// Starts the relay at a final block of mainnet that holds `transaction`, and proves that.
fn buried(transaction: Transaction, payment: PaymentProof) -> Proof {
    let builder = Builder::new(3_000_000, NOW - 600);
    let (proof, detail) = synthetic::proof_of(transaction, 3_000_000, builder.tip().id, 2).unwrap();
    let mut checkpoint = builder.checkpoint(Network::mainnet());
    checkpoint.history.iter_mut().for_each(|header| header.detail = detail);
    start(checkpoint);
    Proof { payment: Some(payment), ..proof }
}

fn paying(amount: u64, account: u64) -> Proof {
    let transfer = Transfer::new(&[(shop_wallet(), amount)], false).unwrap();
    let message: String = account.encode().iter().map(|byte| format!("{byte:02x}")).collect();
    let payment = transfer.proof(&shop_wallet(), Prover::Sender, message.as_bytes(), &[0]);
    buried(transfer.transaction(), payment.unwrap())
}

#[test]
fn the_event_has_the_network_the_finality_the_tips_time_and_the_payment() {
    run(|| {
        let proof = paying(1_250, 7);
        assert_ok!(MoneroRelay::confirm(RuntimeOrigin::signed(1), proof.clone().into(), 1));
        let confirmed = MoneroRelay::confirmation_of(&proof).unwrap();
        assert_eq!(confirmed.what.payment.as_ref().unwrap().amount, 1_250);
        let event = Event::TransactionConfirmed {
            who: 1,
            txid: proof.transaction.txid(),
            height: 3_000_000,
            confirmations: 1,
            network: Network::mainnet().name,
            is_final: true,
            tip_time: NOW - 600,
            payment: confirmed.what.payment,
        };
        System::assert_last_event(event.into());
    });
}

#[test]
fn a_caller_of_the_trait_gets_only_what_it_requires() {
    run(|| {
        let proof = paying(1_250, 7);
        let met = Required { network: "mainnet", depth: Depth::Final, max_age: 600 };
        assert_ok!(MoneroRelay::confirm_transaction(&proof, met));
        for (required, refusal) in [
            (Required { network: "stagenet", ..met }, Refusal::OtherNetwork),
            (Required { max_age: 599, ..met }, Refusal::RelayBehind),
            (Required { depth: Depth::Confirmations(2), ..met }, Refusal::TooFewConfirmations),
        ] {
            assert_noop!(MoneroRelay::confirm_transaction(&proof, required), refusal);
        }
    });
}

#[test]
fn a_dishonest_transaction_is_refused_by_name() {
    type Change = fn(&mut Transfer);
    let cases: [(Change, Refusal); 7] = [
        (|it| it.kind = 7, Refusal::UnsupportedTransaction),
        (|it| it.unlock_time = 1, Refusal::LockedOutput),
        (|it| it.around_keys[1] = vec![3, 0], Refusal::MalformedTransaction),
        (|it| it.keys[0] = shop_wallet().address.view_key, Refusal::WrongSignature),
        (|it| it.outputs[0].key = it.keys[0], Refusal::NothingPaid),
        (|it| it.outputs[0].view_tag ^= 1, Refusal::WrongViewTag),
        (|it| it.outputs[0].encrypted_amount ^= 1, Refusal::WrongCommitment),
    ];
    run(|| {
        for (change, refusal) in cases {
            let mut transfer = Transfer::new(&[(shop_wallet(), 5)], false).unwrap();
            change(&mut transfer);
            let payment = transfer.proof(&shop_wallet(), Prover::Sender, b"", &[0]).unwrap();
            let proof = buried(transfer.transaction(), payment);
            assert_noop!(MoneroRelay::confirmation_of(&proof), refusal);
        }
        let mut small_order = paying(5, 7);
        small_order.payment.as_mut().unwrap().address.view_key = [0; 32];
        assert_noop!(MoneroRelay::confirmation_of(&small_order), Refusal::InvalidPoint);
        let large = paying(1_000, 7).payment;
        let swapped = Proof { payment: large, ..paying(1, 7) };
        assert_noop!(MoneroRelay::confirmation_of(&swapped), Refusal::OtherTransaction);
    });
}

#[test]
fn a_shop_credits_the_named_account_once_for_each_output_key() {
    run(|| {
        let deposit =
            |who, proof: &Proof| Shop::deposit(RuntimeOrigin::signed(who), proof.clone().into());
        let proof = paying(1_250, 7);
        assert_noop!(deposit(8, &proof), "it names another account");
        assert_ok!(deposit(7, &proof));
        assert_ok!(deposit(7, &proof));
        // Another transaction pays the same one-time key, so that only one of the two can be spent.
        assert_ok!(deposit(7, &paying(1_000, 7)));
        assert_eq!([7, 8].map(Credit::<Test>::get), [1_250, 0]);
    });
}
