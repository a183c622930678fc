//! Payment proofs, and each way in which one could claim too much. `testing/tests/monerod` checks real wallets' proofs.

use assay_header_chain::Error as ChainError;
use assay_monero::{
    Address, Error, MAX_OUTPUTS, MAX_PREFIX_LEN, Payment, PaymentProof,
    Prover::{self, Recipient, Sender},
    synthetic::{Transfer, Wallet, slowest_payment},
};
use assay_testing::flip_bit;
use codec::{DecodeAll, Encode};

const MESSAGE: &[u8] = b"order 7";
/// The encoding of the neutral element.
const IDENTITY: [u8; 32] = {
    let mut bytes = [0; 32];
    bytes[0] = 1;
    bytes
};

fn shop() -> Wallet {
    Wallet::new(1, true)
}

fn customer() -> Wallet {
    Wallet::new(2, false)
}

/// 1,250 to the shop, and the change.
fn purchase() -> Transfer {
    Transfer::new(&[(shop(), 1_250), (customer(), 9)], false).unwrap()
}

fn main_key_proof(transfer: &Transfer) -> PaymentProof {
    transfer.proof(&shop(), Sender, MESSAGE, &[0]).unwrap()
}

/// The verdict on a purchase that its sender has changed before signing the proof.
fn dishonest(change: impl FnOnce(&mut Transfer)) -> Result<u64, Error> {
    let mut transfer = purchase();
    change(&mut transfer);
    main_key_proof(&transfer).verify(&transfer.transaction()).map(|payment| payment.amount)
}

/// What a client makes of a wallet's whole proof.
fn converted(transfer: &Transfer, wallet: &Wallet, prover: Prover) -> Result<Payment, Error> {
    let transaction = transfer.transaction();
    let secrets = transfer.sign(wallet, prover, MESSAGE)?;
    let draft = transfer.proof(wallet, prover, MESSAGE, &[])?;
    draft.with_secrets(transaction.txid(), &secrets)?.verify(&transaction)
}

fn amounts(payment: &Payment) -> Vec<(u32, u64)> {
    payment.outputs.iter().map(|output| (output.index, output.amount)).collect()
}

#[test]
fn either_party_proves_every_output_to_a_main_address_or_a_subaddress() {
    for (is_subaddress, additional_keys) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let [payee, other] = [1, 2].map(|seed| Wallet::new(seed, is_subaddress));
        let payments = [(payee, 5), (other, 70), (payee, 900), (payee, 0)];
        let transfer = Transfer::new(&payments, additional_keys).unwrap();
        for prover in [Sender, Recipient] {
            let payment = converted(&transfer, &payee, prover).unwrap();
            assert_eq!((payment.address, payment.amount), (payee.address, 905));
            assert_eq!(
                (amounts(&payment), &payment.message[..]),
                (vec![(0, 5), (2, 900)], MESSAGE)
            );
            assert_eq!(payment.outputs[1].key, transfer.outputs[2].key);
        }
    }
}

#[test]
fn a_proof_is_good_for_one_address_message_prover_and_transaction() {
    let transfer = purchase();
    let proof = main_key_proof(&transfer);
    let address = proof.address;
    for changed in [
        PaymentProof { address: Wallet::new(3, true).address, ..proof.clone() },
        PaymentProof { address: Address { is_subaddress: false, ..address }, ..proof.clone() },
        PaymentProof { message: b"order 8".to_vec().try_into().unwrap(), ..proof.clone() },
        PaymentProof { prover: Recipient, ..proof.clone() },
    ] {
        assert_eq!(changed.verify(&transfer.transaction()), Err(Error::WrongSignature));
    }
    let mut other = transfer.transaction();
    other.prunable[0] ^= 1;
    assert_eq!(proof.verify(&other), Err(Error::WrongSignature));
    other.base[0] ^= 1;
    assert_eq!(proof.verify(&other), Err(Error::OtherTransaction));
}

#[test]
fn no_bit_of_a_proof_can_change() {
    let transfer = purchase();
    let encoded = main_key_proof(&transfer).encode();
    for bit in 0..8 * encoded.len() {
        let Ok(changed) = PaymentProof::decode_all(&mut &flip_bit(&encoded, bit)[..]) else {
            continue;
        };
        assert!(changed.verify(&transfer.transaction()).is_err(), "{bit}");
    }
}

#[test]
fn a_main_address_with_the_shops_view_key_and_another_spend_key_is_paid_nothing() {
    let payee = Wallet::new(1, false);
    let transfer = Transfer::new(&[(payee, 5)], false).unwrap();
    let mut proof = transfer.proof(&payee, Sender, MESSAGE, &[0]).unwrap();
    proof.address.spend_key = customer().address.spend_key;
    assert_eq!(proof.verify(&transfer.transaction()), Err(Error::NothingPaid));
}

#[test]
fn a_transaction_key_that_is_the_view_key_is_refused_as_either_party_could_have_signed() {
    let verdict_with = |key| {
        let mut transfer = purchase();
        transfer.keys[0] = key;
        transfer.proof(&shop(), Recipient, MESSAGE, &[0]).unwrap().verify(&transfer.transaction())
    };
    // With any other key the signature passes, and the outputs are searched.
    assert_eq!(verdict_with(customer().address.view_key), Err(Error::NothingPaid));
    assert_eq!(verdict_with(shop().address.view_key), Err(Error::WrongSignature));
}

#[test]
fn a_payment_to_oneself_pays_the_shop_nothing() {
    let transfer = Transfer::new(&[(customer(), 1), (customer(), 9)], false).unwrap();
    assert_eq!(converted(&transfer, &Wallet::new(1, false), Sender), Err(Error::NothingPaid));
    assert_eq!(converted(&transfer, &shop(), Sender), Err(Error::WrongSignature));
    assert_eq!(converted(&transfer, &shop(), Recipient), Err(Error::NothingPaid));
    let nothing = Transfer::new(&[(shop(), 0)], false).unwrap();
    assert_eq!(converted(&nothing, &shop(), Sender), Err(Error::NothingPaid));
}

#[test]
fn an_amount_is_held_against_its_commitment() {
    assert_eq!(dishonest(|_| {}), Ok(1_250));
    assert_eq!(
        dishonest(|it| it.outputs[0].encrypted_amount ^= 1 << 40),
        Err(Error::WrongCommitment)
    );
}

#[test]
fn an_output_that_the_wallet_would_skip_or_could_not_spend_is_refused() {
    assert_eq!(dishonest(|it| it.outputs[0].view_tag ^= 1), Err(Error::WrongViewTag));
    for unlock_time in [1, 499_999_999, 4_000_000_000] {
        assert_eq!(dishonest(|it| it.unlock_time = unlock_time), Err(Error::LockedOutput));
    }
    // The sender knows the secret of the output, but has put another key where the wallet looks.
    assert_eq!(
        dishonest(|it| it.keys[0] = customer().address.view_key),
        Err(Error::WrongSignature)
    );
}

#[test]
fn the_extra_field_is_read_as_far_as_a_wallet_can() {
    let payment_id = vec![2, 9, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    assert_eq!(dishonest(|it| it.around_keys[0] = payment_id), Ok(1_250));
    for unreadable in [vec![0x77, 1], vec![0, 1]] {
        assert_eq!(dishonest(|it| it.around_keys[1] = unreadable.clone()), Ok(1_250));
        assert_eq!(
            dishonest(|it| it.around_keys[0] = unreadable),
            Err(Error::MalformedTransaction)
        );
    }
    let long_nonce = [&[2, 0x80, 2][..], &[0; 256]].concat();
    let second_key = [&[1][..], &customer().address.view_key].concat();
    for odd in
        [vec![2, 0x80, 0], vec![4, 0xff, 0x7f], vec![3, 0], vec![0xde, 0], long_nonce, second_key]
    {
        assert_eq!(dishonest(|it| it.around_keys[1] = odd), Err(Error::MalformedTransaction));
    }
    let other = customer().address.view_key;
    assert_eq!(dishonest(|it| it.keys.push(other)), Err(Error::MalformedTransaction));
    assert_eq!(
        dishonest(|it| it.keys.extend([it.keys[0], other])),
        Err(Error::MalformedTransaction)
    );
}

#[test]
fn a_transaction_of_another_type_or_size_is_refused() {
    for kind in [0, 5, 7] {
        assert_eq!(dishonest(|it| it.kind = kind), Err(Error::UnsupportedTransaction));
    }
    let too_many = |it: &mut Transfer| it.outputs.resize(MAX_OUTPUTS as usize + 1, it.outputs[1]);
    let mut transfer = purchase();
    too_many(&mut transfer);
    let secrets = transfer.sign(&shop(), Sender, MESSAGE).unwrap();
    let converted = main_key_proof(&transfer).with_secrets([0; 32], &secrets);
    assert_eq!(converted, Err(Error::UnsupportedTransaction));
}

#[test]
fn a_point_of_small_order_is_refused_in_every_place() {
    let transfer = purchase();
    let changes: [fn(&mut PaymentProof); 3] = [
        |proof| proof.address.spend_key = IDENTITY,
        |proof| proof.address.view_key = IDENTITY,
        |proof| proof.secrets[0].point = IDENTITY,
    ];
    for change in changes {
        let mut proof = main_key_proof(&transfer);
        change(&mut proof);
        assert_eq!(proof.verify(&transfer.transaction()), Err(Error::InvalidPoint));
    }
    let mut small = purchase();
    small.keys.clear();
    small.around_keys[0] = [&[1][..], &IDENTITY].concat();
    let proof =
        PaymentProof { secrets: main_key_proof(&transfer).secrets, ..main_key_proof(&small) };
    assert_eq!(proof.verify(&small.transaction()), Err(Error::InvalidPoint));
}

#[test]
fn every_additional_key_must_be_a_point_of_its_own_even_if_the_proof_does_not_use_it() {
    let honest = Transfer::new(&[(customer(), 9), (shop(), 5)], true).unwrap();
    let secrets = honest.proof(&shop(), Sender, MESSAGE, &[2]).unwrap().secrets;
    let mut no_point = [0; 32];
    no_point[0] = 2;
    for (first_key, error) in
        [(no_point, Error::InvalidPoint), (honest.keys[2], Error::MalformedTransaction)]
    {
        let mut transfer = honest.clone();
        transfer.keys.truncate(1);
        transfer.around_keys[1] = [&[4, 2][..], &first_key, &honest.keys[2]].concat();
        let proof = PaymentProof { secrets: secrets.clone(), ..main_key_proof(&transfer) };
        assert_eq!(proof.verify(&transfer.transaction()), Err(error));
    }
}

#[test]
fn a_scalar_plus_the_groups_order_is_refused() {
    let order =
        hex::decode("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010").unwrap();
    let transfer = purchase();
    let mut proof = main_key_proof(&transfer);
    let mut carry = 0;
    for (byte, addend) in proof.secrets[0].response.iter_mut().zip(order) {
        let sum = u16::from(*byte) + u16::from(addend) + carry;
        *byte = sum as u8;
        carry = sum >> 8;
    }
    assert_eq!(proof.verify(&transfer.transaction()), Err(Error::WrongSignature));
}

#[test]
fn each_secret_comes_once_in_order_and_opens_something() {
    let transfer = Transfer::new(&[(shop(), 1), (shop(), 2), (shop(), 0)], true).unwrap();
    let proof = |indices| transfer.proof(&shop(), Recipient, MESSAGE, indices).unwrap();
    let verdict = |proof: &PaymentProof| proof.verify(&transfer.transaction()).map(|it| it.amount);
    assert_eq!([&[0, 2][..], &[2]].map(|indices| verdict(&proof(indices))), [Ok(3), Ok(2)]);
    for indices in [&[][..], &[0, 1], &[0, 2, 3]] {
        assert_eq!(verdict(&proof(indices)), Err(Error::NothingPaid));
    }
    let mut changed = proof(&[0, 2]);
    (changed.secrets[0], changed.secrets[1]) = (changed.secrets[1], changed.secrets[0]);
    assert_eq!(verdict(&changed), Err(Error::WrongSignature));
    changed.secrets[1] = changed.secrets[0];
    assert_eq!(verdict(&changed), Err(Error::WrongSignature));
    assert_eq!(verdict(&proof(&[0, 1, 2, 3])), Err(Error::WrongSignature));
}

#[test]
fn two_transactions_can_pay_one_key() {
    let transfers = [purchase(), Transfer::new(&[(shop(), 7)], false).unwrap()];
    let [first, twin] = transfers.map(|transfer| converted(&transfer, &shop(), Sender).unwrap());
    assert_eq!(first.outputs[0].key, twin.outputs[0].key);
}

#[test]
fn a_sum_past_64_bits_is_refused() {
    let transfer = Transfer::new(&[(shop(), u64::MAX), (shop(), 1)], false).unwrap();
    assert_eq!(converted(&transfer, &shop(), Sender), Err(ChainError::Overflow.into()));
}

#[test]
fn the_slowest_payment_is_valid_and_fills_its_bounds() {
    let (transaction, proof) = slowest_payment(MAX_PREFIX_LEN, MAX_OUTPUTS).unwrap();
    assert_eq!(proof.prefix.len() as u32, MAX_PREFIX_LEN);
    assert_eq!([proof.output_count(), proof.secrets.len() as u32], [MAX_OUTPUTS; 2]);
    assert_eq!(proof.verify(&transaction).unwrap().outputs.len() as u32, MAX_OUTPUTS);
}

#[test]
fn a_message_names_an_account_in_lower_case_hex_alone() {
    let named = |message: &str| {
        let payment = Payment {
            address: shop().address,
            amount: 1,
            outputs: vec![],
            message: message.into(),
        };
        payment.names(&[0x0a_u8, 0xbc])
    };
    assert_eq!(
        ["0abc", "0ABC", "0x0abc", "0abc0", ""].map(named),
        [true, false, false, false, false]
    );
}
