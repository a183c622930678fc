//! The header rules and the proofs, on made-up chains.

use assay_equihash::Params;
use assay_header_chain::{Error as ChainError, Rules};
use assay_zcash::{
    Context, Error, Network, Output, Proof, Transaction, merkle, required_bits,
    synthetic::{Builder, payment, quick_network},
    wire::reversed,
};

const TIME: u64 = 1_800_000_000;

/// Mainnet's rules, with targets that are easy to meet.
fn easy_mainnet() -> Network {
    Network { easiest_bits: 0x207f_ffff, params: Params::N48K5, ..Network::mainnet() }
}

fn verdict(builder: &Builder, bytes: &[u8], now: u64) -> Result<(), Error> {
    let checkpoint = builder.checkpoint();
    let context = Context { network: &checkpoint.network, now };
    let (_, header) = context.parse(bytes)?;
    context.check(&header, checkpoint.height + 1, &checkpoint.history).map(drop)
}

fn verdict_at(builder: &Builder, time: u64, now: u64) -> Result<(), Error> {
    verdict(builder, &builder.clone().unsolved(time, [0; 32]).unwrap(), now)
}

#[test]
fn a_time_lies_above_the_median_and_within_90_minutes_of_it_even_below_the_parents() {
    let builder = Builder::new(easy_mainnet(), 3_000_000, TIME);
    let median = TIME - 5 * 75;
    let verdicts = [0, 1, 5_400, 5_401].map(|past| verdict_at(&builder, median + past, TIME));
    assert_eq!(
        verdicts,
        [Err(ChainError::TimeTooEarly.into()), Ok(()), Ok(()), Err(Error::TimeTooLate)]
    );
}

#[test]
fn a_time_is_at_most_two_hours_ahead_of_the_clock() {
    let builder = Builder::new(easy_mainnet(), 3_000_000, TIME);
    assert_eq!(verdict_at(&builder, TIME, TIME - 7_200), Ok(()));
    assert_eq!(verdict_at(&builder, TIME, TIME - 7_201), Err(ChainError::TimeInFuture.into()));
}

#[test]
fn slow_blocks_at_the_limit_stay_at_the_limit() {
    for (network, height) in [(Network::mainnet(), 3_000_000), (Network::testnet(), 4_500_000)] {
        let mut history = Builder::new(network.clone(), height, TIME).checkpoint().history;
        (0..).zip(history.iter_mut()).for_each(|(place, header)| header.time = TIME + 400 * place);
        assert_eq!(required_bits(&network, height + 1, TIME, &history), Ok(network.easiest_bits));
    }
}

#[test]
fn a_testnet_block_is_easy_only_past_the_gap() {
    for height in [1_000_000, 4_500_000] {
        let network = Network::testnet();
        let mut history = Builder::new(network.clone(), height, TIME).checkpoint().history;
        history.iter_mut().for_each(|header| header.detail.bits = 0x1e10_0000);
        let bits = |gap| required_bits(&network, height + 1, TIME + gap, &history).unwrap();
        assert_eq!([bits(450), bits(451)], [0x1e0f_ffff, network.easiest_bits]);
    }
}

#[test]
fn each_damaged_field_is_refused_by_name() {
    let builder = Builder::new(quick_network(Params::N48K5, 17), 100, TIME);
    let header = builder.clone().unsolved(TIME + 1, [0; 32]).unwrap();
    let with = |offset: usize, byte| {
        let mut damaged = header.clone();
        damaged[offset] = byte;
        verdict(&builder, &damaged, TIME)
    };
    assert_eq!(verdict(&builder, &header[1..], TIME), Err(Error::WrongHeaderLength));
    assert_eq!([with(0, 3), with(3, 0x80)], [Err(Error::VersionTooLow); 2]);
    assert_eq!(with(140, 35), Err(Error::WrongSolutionPrefix));
    assert_eq!(with(104, header[104] ^ 1), Err(Error::WrongTarget));
    assert!((0..64).any(|nonce| with(139, nonce) == Err(Error::HashAboveTarget)));
}

#[test]
fn a_checkpoint_needs_the_long_history_only_near_nu7() {
    const NU7: u32 = 3_543_405;
    let network = Network::mainnet();
    let needed = |height| height - network.history_start(height) + 1;
    assert_eq!([0, 5, NU7 - 86, NU7 - 85, NU7 - 1, NU7 + 9].map(needed), [1, 6, 28, 29, 113, 113]);
    assert_eq!(network.validate(NU7 - 112, NU7 - 1), Err(ChainError::TooLittleHistory));
    assert_eq!(network.validate(NU7 - 113, NU7 - 1), Ok(()));
}

fn transaction(amount: u64) -> Transaction {
    Transaction::parse(&payment(&[(1, b"change"), (amount, b"script")])).unwrap()
}

/// The proof of the transaction at `index` among `count`, and their root.
fn proof(index: u32, count: u64) -> (Proof, [u8; 32]) {
    let txids: Vec<_> = (0..count).map(|amount| transaction(amount).txid().unwrap()).collect();
    let root = merkle::root(txids[0], 0, &merkle::branch(&txids, 0).unwrap()).unwrap();
    let siblings = merkle::branch(&txids, index as usize).unwrap().try_into().unwrap();
    let transaction = transaction(index.into());
    (Proof { height: 0, block: [0; 32], index, siblings, transaction, output: Some(1) }, root)
}

#[test]
fn every_transaction_of_every_small_block_is_proved_with_its_output() {
    for count in 1..=9 {
        for index in 0..count {
            let (proof, root) = proof(index, count.into());
            let output = Output { index: 1, amount: index.into(), script: b"script".into() };
            assert_eq!(proof.verify(&root).unwrap().output, Some(output));
            assert_eq!(Proof { output: Some(2), ..proof }.verify(&root), Err(Error::UnknownOutput));
        }
    }
}

#[test]
fn spare_index_bits_and_a_duplicated_leaf_are_refused() {
    let (last, root) = proof(2, 3);
    for index in [3, 2 + 4, 2 + (1 << 31)] {
        let moved = Proof { index, ..last.clone() };
        assert_eq!(moved.verify(&root), Err(ChainError::WrongBranch.into()), "{index}");
    }
}

#[test]
fn two_txids_are_no_transaction() {
    // The pair must start like a transaction of version 1 or 2.
    let pair_of = |amount| [amount, amount + 1].map(|it| reversed(transaction(it).txid().unwrap()));
    let pair = (0..).map(pair_of).find(|pair| pair[0][3] < 0x80).unwrap();
    let root = merkle::root(reversed(pair[0]), 0, &[pair[1]]).unwrap();
    let transaction = Transaction::Whole(pair.concat().try_into().unwrap());
    let inner = Proof { transaction, output: None, ..proof(0, 1).0 };
    assert_eq!(inner.verify(&root), Err(Error::MalformedTransaction));
}

#[test]
fn a_transaction_has_one_encoding() {
    let bytes = payment(&[(5, b"script")]);
    let padded_count = [&bytes[..8], &[0xfd, 1, 0], &bytes[9..]].concat();
    let other_group = [&bytes[..4], &[0; 4], &bytes[8..]].concat();
    let trailing = [&bytes[..], &[0]].concat();
    for damaged in [&padded_count, &other_group, &trailing, &bytes[..bytes.len() - 1]] {
        assert_eq!(Transaction::parse(damaged), Err(Error::MalformedTransaction));
    }
}
