//! What monerod and Monero's own tests give.

use assay_header_chain::{Chain, Error as ChainError, Hash, Limits, MemoryStore, Outcome};
use assay_monero::{
    Context, DecodeError, Detail, Error, HISTORY, HashingBlob, Header, Network, Seed, Transaction,
    hashing_blob_of, merkle, required_difficulty, transactions_of,
};
use assay_randomx::{
    Proof, Version,
    engine::{Engine, Settings},
};
use assay_testing::{Record, vector_tests, vectors};
use std::{collections::HashMap, error::Error as StdError};

fn hashes(record: &Record, field: &str) -> Vec<Hash> {
    record.byte_strings(field).iter().map(|hash| hash[..].try_into().unwrap()).collect()
}

fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(record: &Record, field: &str) -> Vec<T> {
    record
        .list(field)
        .iter()
        .map(|it| it.0.to_string().trim_matches('"').parse().unwrap())
        .collect()
}

fn is_named(error: &dyn StdError, why: &str) -> bool {
    let is = |expected: &dyn StdError| error.to_string() == expected.to_string();
    match why {
        "too old" => is(&ChainError::TimeTooEarly),
        "future" => is(&ChainError::TimeInFuture),
        "work" => is(&assay_randomx::Error::InsufficientWork),
        "version" => is(&Error::WrongVersion) || is(&DecodeError::UnsupportedMoneroVersion),
        _ => is(&DecodeError::InvalidVarint),
    }
}

/// A store with no depth limit, where each branch finds its own seed.
struct Unlimited {
    chain: Chain<MemoryStore<Detail>>,
    /// The block 2048 of each block's branch, or else block 0.
    latest_seeds: HashMap<Hash, Seed>,
    genesis: Seed,
    engine: Engine,
}

impl Unlimited {
    fn new(genesis: Hash) -> Self {
        let limits = Limits { kept: 10_000, depth: 5_000, history: HISTORY, fork_headers: 5_000 };
        let first = Header { id: genesis, work: 1, ..Header::default() };
        let chain = Chain::start(MemoryStore::default(), limits, 0, &[first]).unwrap();
        let genesis = Seed { height: 0, id: genesis };
        Self {
            chain,
            latest_seeds: HashMap::new(),
            genesis,
            engine: Engine::new(Settings::default()),
        }
    }

    fn submit(&mut self, record: &Record) -> Result<Outcome, Box<dyn StdError>> {
        let bytes = record.bytes("hashing_blob");
        let blob = HashingBlob::parse(&bytes)?;
        let latest = *self.latest_seeds.get(&blob.parent()).unwrap_or(&self.genesis);
        let seeds = [self.genesis, latest];
        let context = Context { network: &Network::regtest(), seeds: &seeds, now: 1_800_000_000 };
        let verify = |proof: &Proof<'_>| {
            assert!(
                !record.has("difficulty")
                    || proof.difficulty.get() == record.number::<u128>("difficulty")
            );
            assert!(!record.has("seed_hash") || proof.key.bytes() == record.bytes("seed_hash"));
            // Every hash meets a difficulty of 1.
            let is_free = proof.difficulty.get() == 1;
            let hash = if is_free {
                [0xff; 32]
            } else {
                self.engine.hash(Version::V1, proof.key, proof.input).unwrap()
            };
            proof.judge(hash).map(drop)
        };
        let verified = self.chain.check(&context, [&bytes[..]])?.verify(verify)?;
        let is_seed = record.number::<u32>("height") == 2_048;
        let own = Seed { height: 2_048, id: blob.id() };
        self.latest_seeds.insert(blob.id(), if is_seed { own } else { latest });
        Ok(self.chain.accept(verified))
    }
}

vector_tests! {
    fn each_series_gives_its_difficulties() {
        for record in vectors("monero-relay-difficulty") {
            let first: u32 = record.number("first_height");
            let rows = numbers(&record, "timestamps").into_iter().zip(numbers(&record, "cumulative_difficulties"));
            let headers: Vec<_> = rows.map(|(time, work)| Header { time, work, ..Header::default() }).collect();
            for row in if first == 1 { 1 } else { HISTORY as usize }..headers.len() {
                let difficulty = required_difficulty(first + row as u32, &headers[..row]).unwrap();
                assert_eq!(difficulty.get(), headers[row].work - headers[row - 1].work, "row {row}");
            }
        }
    }

    fn each_block_that_was_sent_to_monerod_gets_its_verdict_with_the_depth_limit_lifted() {
        let records = vectors("monero-relay-chain");
        let genesis = HashingBlob::parse(&records[0].bytes("hashing_blob")).unwrap().parent();
        let mut relay = Unlimited::new(genesis);
        for record in &records {
            match relay.submit(record) {
                Err(error) => assert!(is_named(&*error, record.text("refused")), "{error}: {record:?}"),
                Ok(outcome) => {
                    assert_eq!(outcome.is_best, record.flag("tip"), "{record:?}");
                    let tip = relay.chain.tip();
                    let expected = (record.array("id"), record.number("cumulative_difficulty"));
                    assert_eq!((tip.id, tip.work) == expected, outcome.is_best);
                }
            }
        }
    }

    fn both_sides_of_a_real_reorganisation_link_up_and_prove_their_transactions() {
        let mut heights = HashMap::new();
        for record in vectors("monero-relay-reorg") {
            let bytes = hashing_blob_of(&record.bytes("blob")).unwrap();
            assert_eq!(bytes, record.bytes("hashing_blob"));
            let blob = HashingBlob::parse(&bytes).unwrap();
            assert_eq!(blob.id(), record.array("id"));
            let height: u32 = record.number("height");
            assert!(heights.is_empty() || heights[&blob.parent()] + 1 == height);
            heights.insert(blob.id(), height);

            let txids = transactions_of(&record.bytes("blob")).unwrap();
            for (index, txid) in txids.iter().enumerate() {
                let siblings = merkle::branch(&txids, index).unwrap();
                let root = merkle::root(*txid, index as u32, blob.transactions(), &siblings);
                assert_eq!(root, Ok(blob.merkle_root()));
            }
        }
    }

    fn each_tree_gives_its_branches_and_its_root() {
        for record in vectors("monero-relay-trees") {
            let leaves = hashes(&record, "leaves");
            for branch in record.list("branches") {
                let (index, siblings) = (branch.number("index"), hashes(&branch, "siblings"));
                assert_eq!(merkle::branch(&leaves, index).unwrap(), siblings);
                let root = merkle::root(leaves[index], index as u32, leaves.len() as u64, &siblings);
                assert_eq!(root, Ok(record.array("root")));
            }
        }
    }

    fn a_pruned_transaction_gives_its_id() {
        let records = vectors("monero-relay-rpc");
        let record = records.iter().find(|record| record.get("request").has("prune")).unwrap();
        let found = &record.get("reply").list("txs")[0];
        let transaction = Transaction::from_pruned(&found.bytes("pruned_as_hex"), found.array("prunable_hash"));
        assert_eq!(transaction.unwrap().txid(), found.array("tx_hash"));
    }
}
