//! A stand-in for Zebra, and a miner for its test network. The test in `zebra.rs` holds its answers against a real one's.

use super::server::{Daemon, Reply};
use assay_equihash::Params;
use assay_solver::{Budget, Solver};
use assay_zcash::{
    Network, PERSONALIZATION, ParsedHeader, SOLUTION_PREFIX, Transaction, merkle,
    synthetic::{Builder, payment},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};

pub const MAINNET: &str = "00040fe8ec8471911baa1db1266ea15dd06b4a8a5c453883c000b031973dce08";
pub const REGTEST: &str = "029f11d80ef9765602235e1bc9727e3eb6ba20839319f761fee920d63401e327";

#[derive(Clone, Default)]
pub struct Block {
    pub height: u32,
    pub hash: String,
    pub header: Vec<u8>,
    pub transactions: Vec<Vec<u8>>,
}

pub fn txid(transaction: &[u8]) -> [u8; 32] {
    Transaction::parse(transaction).unwrap().txid().unwrap()
}

/// A file of the blocks' headers.
pub fn lines(blocks: &[Block]) -> String {
    blocks.iter().map(|block| hex::encode(&block.header) + "\n").collect()
}

/// Blocks in mainnet's shape from height 3,000,000 on, which only a checkpoint takes. The last is at `time`.
pub fn unsolved_mainnet(count: u32, time: u64) -> Vec<Block> {
    let mut parent = [0; 32];
    let block = |index: u32| {
        let coinbase = payment(&[(index.into(), &[])]);
        let root = merkle::root(txid(&coinbase), 0, &[]).unwrap();
        let time = time as u32 - 75 * (count - 1 - index);
        let [version, time, bits] = [4, time, 0x1f07_ffff].map(u32::to_le_bytes);
        let input = [&version[..], &parent, &root, &[0; 32], &time, &bits, &[0; 32]].concat();
        let header = [&input[..], &SOLUTION_PREFIX, &[0; 1_344]].concat();
        parent = ParsedHeader::parse(Params::N200K9, &header).unwrap().id;
        let hash = hex::encode(parent);
        parent.reverse();
        Block { height: 3_000_000 + index, hash, header, transactions: vec![coinbase] }
    };
    (0..count).map(block).collect()
}

/// Mines regtest blocks from height 101 on. A clone mines a fork.
#[derive(Clone)]
pub struct Miner(Builder);

impl Miner {
    pub fn new() -> Self {
        Self::at(1_700_000_000)
    }

    /// Its last block so far is at `time`.
    pub fn at(time: u64) -> Self {
        Self(Builder::new(Network::regtest(), 100, time))
    }

    /// Each block has a coinbase that pays `tag`, and then the `others`.
    pub fn mine(&mut self, count: u32, tag: u8, others: &[Vec<u8>]) -> Vec<Block> {
        self.mine_after(75, count, tag, others)
    }

    /// One block whose time is before the median of its ancestors' times.
    pub fn mine_too_early(&mut self) -> Vec<Block> {
        self.mine_after(-3_600, 1, 0, &[])
    }

    fn mine_after(&mut self, seconds: i64, count: u32, tag: u8, others: &[Vec<u8>]) -> Vec<Block> {
        let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap();
        let block = |_| {
            let height = self.0.height() + 1;
            let transactions = [&[payment(&[(height.into(), &[tag])])], others].concat();
            let txids: Vec<_> = transactions.iter().map(|it| txid(it)).collect();
            let root = merkle::root(txids[0], 0, &merkle::branch(&txids, 0).unwrap()).unwrap();
            let solve = |input: &[u8]| solver.solve(&PERSONALIZATION, input).unwrap();
            let header =
                self.0.mine(self.0.tip().time.saturating_add_signed(seconds), root, solve).unwrap();
            Block { height, hash: hex::encode(self.0.tip().id), header, transactions }
        };
        (0..count).map(block).collect()
    }
}

/// The code and the message of an error.
type Fault = (i64, &'static str);

pub struct ZcashDaemon {
    pub genesis: &'static str,
    pub login: Option<&'static str>,
    pub is_down: bool,
    /// What the next requests get in the place of their answers.
    pub faults: VecDeque<Reply>,
    pub headers_served: u32,
    best: BTreeMap<u32, Block>,
    stale: Vec<Block>,
}

impl ZcashDaemon {
    pub fn new(genesis: &'static str, blocks: Vec<Block>) -> Self {
        let best = blocks.into_iter().map(|block| (block.height, block)).collect();
        let (faults, stale) = Default::default();
        Self { genesis, login: None, is_down: false, faults, headers_served: 0, best, stale }
    }

    /// Makes `blocks` the best chain from their first height on.
    pub fn adopt(&mut self, blocks: Vec<Block>) {
        self.stale.extend(self.best.split_off(&blocks[0].height).into_values());
        self.best.extend(blocks.into_iter().map(|block| (block.height, block)));
    }

    /// Only the best chain's blocks are served.
    fn find(&self, hash: &Value) -> Result<&Block, Fault> {
        let block = self.best.values().find(|block| *hash == block.hash);
        block.ok_or((-5, "block height not in best chain"))
    }

    fn transaction(&self, id: &Value) -> Result<Value, Fault> {
        let best = self.best.values().map(|block| (block, true));
        for (block, is_best) in best.chain(self.stale.iter().map(|block| (block, false))) {
            if let Some(bytes) = block.transactions.iter().find(|it| *id == hex::encode(txid(it))) {
                return Ok(
                    json!({"hex": hex::encode(bytes), "blockhash": block.hash, "in_active_chain": is_best}),
                );
            }
        }
        Err((-5, "Transaction not found in mempool or best chain"))
    }

    pub fn result(&mut self, method: &str, params: &Value) -> Result<Value, Fault> {
        self.headers_served += u32::from(method == "getblockheader");
        match (method, params[1].to_string().as_str()) {
            ("getblockcount", _) => Ok(json!(self.best.keys().last())),
            ("getblockhash", _) if params[0] == 0 => Ok(json!(self.genesis)),
            ("getblockhash", _) => {
                let block = self.best.get(&(params[0].as_u64().unwrap() as u32));
                Ok(json!(block.ok_or((-1, "Provided index is greater than the current tip"))?.hash))
            }
            ("getblockheader", "false") => Ok(json!(hex::encode(&self.find(&params[0])?.header))),
            ("getblock", "1") => {
                let block = self.find(&params[0])?;
                let txids: Vec<_> =
                    block.transactions.iter().map(|it| hex::encode(txid(it))).collect();
                Ok(json!({"height": block.height, "tx": txids}))
            }
            ("getrawtransaction", "1") => self.transaction(&params[0]),
            _ => Err((-32601, "Method not found")),
        }
    }
}

impl Daemon for ZcashDaemon {
    fn answer(&mut self, request: &Value, authorization: &str) -> Reply {
        let is_wrong = |login| authorization != format!("Basic {}", BASE64_STANDARD.encode(login));
        if self.is_down || self.login.is_some_and(is_wrong) {
            return Reply::Dropped;
        }
        if let Some(fault) = self.faults.pop_front() {
            return fault;
        }
        Reply::json(match self.result(request["method"].as_str().unwrap(), &request["params"]) {
            Ok(result) => json!({"jsonrpc": "2.0", "result": result}),
            Err((code, message)) => {
                json!({"jsonrpc": "2.0", "error": {"code": code, "message": message}})
            }
        })
    }
}
