//! A stand-in for Zebra or the older zcashd, and a miner for its test network.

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

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Zebra,
    Zcashd,
}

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

pub struct ZcashDaemon {
    pub dialect: Dialect,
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
    pub fn new(dialect: Dialect, genesis: &'static str, blocks: Vec<Block>) -> Self {
        let best = blocks.into_iter().map(|block| (block.height, block)).collect();
        let (faults, stale) = Default::default();
        Self {
            dialect,
            genesis,
            login: None,
            is_down: false,
            faults,
            headers_served: 0,
            best,
            stale,
        }
    }

    /// Makes `blocks` the best chain from their first height on.
    pub fn adopt(&mut self, blocks: Vec<Block>) {
        self.stale.extend(self.best.split_off(&blocks[0].height).into_values());
        self.best.extend(blocks.into_iter().map(|block| (block.height, block)));
    }

    /// Returns a block with its confirmations. Only zcashd serves stale ones.
    fn find(&self, is_wanted: impl Fn(&Block) -> bool) -> Result<(&Block, i64), i64> {
        let tip = i64::from(*self.best.keys().last().unwrap());
        let best = self.best.values().map(|block| (block, tip - i64::from(block.height) + 1));
        let stale = self.stale.iter().filter(|_| self.dialect == Dialect::Zcashd);
        best.chain(stale.map(|block| (block, -1))).find(|(block, _)| is_wanted(block)).ok_or(-5)
    }

    fn result(&mut self, method: &str, params: &Value) -> Result<Value, i64> {
        self.headers_served += u32::from(method == "getblockheader");
        let is_named = |block: &Block| params[0] == block.hash;
        let is_asked_for = |transaction: &&Vec<u8>| params[0] == hex::encode(txid(transaction));
        match (method, params[1].to_string().as_str()) {
            ("getblockcount", _) => Ok(json!(self.best.keys().last())),
            ("getblockhash", _) if params[0] == 0 => Ok(json!(self.genesis)),
            ("getblockhash", _) => {
                let block = self.best.get(&(params[0].as_u64().unwrap() as u32));
                Ok(json!(block.ok_or(if self.dialect == Dialect::Zebra { -1 } else { -8 })?.hash))
            }
            ("getblockheader", "false") => Ok(json!(hex::encode(&self.find(is_named)?.0.header))),
            ("getblock", "1") => {
                let (block, confirmations) = self.find(is_named)?;
                let txids: Vec<_> =
                    block.transactions.iter().map(|it| hex::encode(txid(it))).collect();
                Ok(json!({"height": block.height, "confirmations": confirmations, "tx": txids}))
            }
            ("getrawtransaction", "1") => {
                let is_in = |block: &&Block| block.transactions.iter().any(|it| is_asked_for(&it));
                let block = self.best.values().chain(&self.stale).find(is_in).ok_or(-5)?;
                let bytes = block.transactions.iter().find(is_asked_for).unwrap();
                let mut found = json!({"hex": hex::encode(bytes), "blockhash": block.hash});
                if self.dialect == Dialect::Zebra {
                    found["in_active_chain"] = self.best.values().any(|it| is_in(&it)).into();
                }
                Ok(found)
            }
            _ => Err(-32601),
        }
    }
}

impl Daemon for ZcashDaemon {
    fn answer(&mut self, request: &Value, authorization: &str) -> Reply {
        let is_wrong = |login| authorization != format!("Basic {}", BASE64_STANDARD.encode(login));
        let is_refused = self.login.is_some_and(is_wrong);
        if self.is_down || is_refused && self.dialect == Dialect::Zebra {
            return Reply::Dropped;
        }
        if is_refused {
            return Reply::Whole(401, String::new());
        }
        if let Some(fault) = self.faults.pop_front() {
            return fault;
        }
        let result = self.result(request["method"].as_str().unwrap(), &request["params"]);
        let error = |code| json!({"code": code, "message": "not here"});
        let (status, reply) = match (self.dialect, result) {
            (Dialect::Zebra, Ok(result)) => (200, json!({"jsonrpc": "2.0", "result": result})),
            (Dialect::Zebra, Err(code)) => (200, json!({"jsonrpc": "2.0", "error": error(code)})),
            (Dialect::Zcashd, Ok(result)) => (200, json!({"result": result, "error": null})),
            (Dialect::Zcashd, Err(code)) => (500, json!({"result": null, "error": error(code)})),
        };
        Reply::Whole(status, reply.to_string())
    }
}
