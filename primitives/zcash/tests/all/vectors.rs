//! Real headers, blocks and transactions, and an independent model's targets.

use assay_equihash::Params;
use assay_header_chain::{Error as ChainError, Hash, Limits, MemoryStore};
use assay_testing::{Record, vector_tests, vectors};
use assay_zcash::{
    Checkpoint, Context, Detail, Error, HEADER_LEN, Header, MAX_HISTORY, Network, ParsedHeader,
    Proof, Transaction, merkle, required_bits, wire::Reader,
};

const LIMITS: Limits = Limits { kept: 1_000, depth: 600, history: MAX_HISTORY, fork_headers: 600 };

fn network(record: &Record) -> Network {
    Network::named(record.text("network")).unwrap()
}

fn header_bytes(record: &Record) -> Vec<u8> {
    record.bytes(if record.has("block") { "block" } else { "header" })[..HEADER_LEN].into()
}

fn parse(bytes: &[u8]) -> Header {
    ParsedHeader::parse(Params::N200K9, bytes).unwrap().with_work(0)
}

/// A record's `times` and `bits`, which end at the same header.
fn history(record: &Record) -> Vec<Header> {
    let times = record.list("times").into_iter().map(|time| time.0.as_u64().unwrap());
    let mut history: Vec<_> = times.map(|time| Header { time, ..Header::default() }).collect();
    for (header, bits) in history.iter_mut().rev().zip(record.byte_strings("bits").iter().rev()) {
        let bits = u32::from_be_bytes(bits[..].try_into().unwrap());
        header.detail = Detail { bits, ..Detail::default() };
    }
    history
}

/// Relays `headers` with their solutions checked, and returns the tip's hash.
fn relay(checkpoint: &Checkpoint, headers: &[Vec<u8>]) -> Result<Hash, Error> {
    let mut chain = checkpoint.start(MemoryStore::default(), LIMITS)?;
    let context = Context { network: &checkpoint.network, now: u64::MAX };
    let batch = chain.check(&context, headers.iter().map(Vec::as_slice))?;
    chain.accept(batch.verify(|proof| proof.verify()).unwrap());
    Ok(chain.tip().id)
}

fn prove_each_transaction(record: &Record) {
    let block = record.bytes("block");
    let header = parse(&block[..HEADER_LEN]);
    let txids: Vec<Hash> =
        record.byte_strings("txids").iter().map(|id| id[..].try_into().unwrap()).collect();
    let mut reader = Reader::new(&block[HEADER_LEN..]);
    assert_eq!(reader.compact_size(), Ok(txids.len()));
    for (index, txid) in txids.iter().enumerate() {
        let proof = Proof {
            height: 0,
            block: header.id,
            index: index as u32,
            siblings: merkle::branch(&txids, index).unwrap().try_into().unwrap(),
            transaction: Transaction::read(&mut reader).unwrap(),
            output: (index == 0).then_some(0),
        };
        assert_eq!(proof.verify(&header.detail.merkle_root).unwrap().txid, *txid);
    }
    assert!(reader.rest().is_empty());
}

vector_tests! {
    fn each_made_up_history_gives_its_target() {
        for record in vectors("zcash-relay-retargets") {
            let (height, time) = (record.number("height"), record.number("time"));
            let bits = required_bits(&network(&record), height, time, &history(&record));
            assert_eq!(bits, Ok(u32::from_be_bytes(record.array("next_bits"))), "{}", record.text("why"));
        }
    }

    fn each_context_takes_its_next_headers() {
        for record in vectors("zcash-relay-contexts") {
            let mut history = history(&record);
            history.last_mut().unwrap().id = record.array("hash");
            let history = history.try_into().unwrap();
            let checkpoint = Checkpoint { network: network(&record), height: record.number("height"), history };
            let next = record.byte_strings("next");
            assert_eq!(relay(&checkpoint, &next), Ok(parse(&next[next.len() - 1]).id));
        }
    }

    fn each_real_run_is_relayed_from_its_first_possible_checkpoint() {
        let files = ["zcash-relay-headers", "zcash-relay-chains", "zcash-headers"];
        let records = files.map(vectors).concat();
        let height = |record: &Record| record.number::<u32>("height");
        let mut relayed = 0;
        for run in records.chunk_by(|a, b| height(a) + 1 == height(b)) {
            let headers: Vec<_> = run.iter().map(header_bytes).collect();
            let history_len = if height(&run[0]) == 0 { 1 } else { 28 }.min(run.len());
            let (history, rest) = headers.split_at(history_len);
            let checkpoint = Checkpoint {
                network: network(&run[0]),
                height: height(&run[history_len - 1]),
                history: history.iter().map(|it| parse(it)).collect::<Vec<_>>().try_into().unwrap(),
            };
            let expected = match run.len() {
                ..28 => Err(ChainError::TooLittleHistory.into()),
                _ => Ok(run[run.len() - 1].array("hash")),
            };
            assert_eq!(relay(&checkpoint, rest), expected, "{}", height(&run[0]));
            relayed += rest.len();
        }
        assert!(relayed >= 60 + 4 + 18 + 38 + 116, "{relayed}");
    }

    fn the_first_easy_testnet_blocks_have_the_easiest_target() {
        let mut records = vectors("zcash-relay-headers");
        records.retain(|record| record.text("network") == "testnet");
        for pair in records.windows(2) {
            let [parent, child] = [0, 1].map(|index| parse(&header_bytes(&pair[index])));
            let bits = required_bits(&Network::testnet(), pair[1].number("height"), child.time, &[parent; 28]);
            assert_eq!(bits, Ok(child.detail.bits));
        }
        assert_eq!(records.len(), 3);
    }

    fn each_transaction_of_each_real_block_is_proved() {
        ["zcash-relay-blocks", "zcash-relay-chains"].map(vectors).concat().iter().for_each(prove_each_transaction);
    }

    fn each_transaction_of_versions_5_and_6_gives_its_txid_and_outputs() {
        for record in vectors("zcash-relay-transactions") {
            let transaction = Transaction::parse(&record.bytes("transaction")).unwrap();
            assert_eq!(transaction.txid(), Ok(record.array("txid")));
            let outputs = record.list("outputs");
            for (index, expected) in (0..).zip(&outputs) {
                let output = transaction.output(index).unwrap();
                assert_eq!((output.amount, output.script), (expected.number("value"), expected.bytes("script")));
            }
            assert_eq!(transaction.output(outputs.len() as u32), Err(Error::UnknownOutput));
        }
    }
}
