//! Zebra as a source.

use crate::{
    checkpoint::{check_depth, check_depth_at},
    daemon::Daemon,
    error::{Error, Result},
    rpc::Dialect,
    source::Source,
};
use assay_formats::{Hex, data::Data, equihash::stated_params, header_file::RawHeader};
use assay_header_chain::{Error as ChainError, Hash, Height};
use assay_sdk::relays::Zcash;
use assay_zcash::{Checkpoint, Network, ParsedHeader, Proof, Transaction, merkle};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    ops::RangeInclusive,
    sync::{Mutex, MutexGuard, PoisonError},
};

const DIALECT: Dialect = Dialect { path: None, busy: &[-28, -10, -9], absent: &[-1, -5, -8] };

/// The most headers that are kept from requests that failed part of the way.
const MAX_KEPT_HEADERS: usize = 20_000;

/// Each network, after the hash of its first block.
const NETWORKS: [(&str, &str); 3] = [
    ("00040fe8ec8471911baa1db1266ea15dd06b4a8a5c453883c000b031973dce08", "mainnet"),
    ("05a60a92d99d85997cce3b87616c089f6124d7342af37106edc76126334a2c38", "testnet"),
    ("029f11d80ef9765602235e1bc9727e3eb6ba20839319f761fee920d63401e327", "regtest"),
];

/// A Zcash node.
pub struct ZcashSource {
    daemon: Daemon,
    /// A run of headers is read from its end, so a part of it cannot be sent. It is kept for the next try.
    kept: Mutex<HashMap<Hash, RawHeader>>,
}

#[derive(Deserialize)]
struct RawTransaction {
    hex: Hex<Vec<u8>>,
    blockhash: Option<Hex<Hash>>,
    /// False on a side chain, whose blocks Zebra does not serve.
    in_active_chain: Option<bool>,
}

#[derive(Deserialize)]
struct Block {
    height: Height,
    tx: Vec<Hex<Hash>>,
}

impl ZcashSource {
    async fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        DIALECT.call(&self.daemon, method, params, Ok).await
    }

    async fn header(&self, id: Hash) -> Result<RawHeader> {
        let check = |Hex(bytes)| {
            let header = RawHeader::zcash(Data::Bytes(bytes)).map_err(Error::unexpected)?;
            if header.id != id {
                return Err(Error::unexpected("a header is not that of its hash"));
            }
            Ok(header)
        };
        DIALECT.call(&self.daemon, "getblockheader", json!([Hex(id), false]), check).await
    }

    async fn kept_or_fetched(&self, id: Hash) -> Result<RawHeader> {
        if let Some(header) = self.kept().get(&id) {
            return Ok(header.clone());
        }
        let header = self.header(id).await?;
        let mut kept = self.kept();
        if kept.len() == MAX_KEPT_HEADERS {
            kept.clear();
        }
        kept.insert(id, header.clone());
        Ok(header)
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<Hash, RawHeader>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for ZcashSource {
    type Relay = Zcash;

    fn new(mut daemon: Daemon) -> Self {
        daemon.is_zebra = true;
        Self { daemon, kept: Mutex::default() }
    }

    /// An unknown network is named after the last 16 digits of its first block's hash.
    async fn network(&self) -> Result<String> {
        let genesis = hex::encode(self.hash_at(0).await?);
        let known = NETWORKS.iter().find(|(hash, _)| *hash == genesis);
        Ok(known.map_or(&genesis[48..], |(_, name)| name).into())
    }

    async fn height(&self) -> Result<Height> {
        self.call("getblockcount", json!([])).await
    }

    async fn hash_at(&self, height: Height) -> Result<Hash> {
        let Hex(hash) = self.call("getblockhash", json!([height])).await?;
        Ok(hash)
    }

    /// Going from child to parent takes one request a header, and stays on one branch.
    async fn headers(&self, heights: RangeInclusive<Height>) -> Result<Vec<RawHeader>> {
        let mut id = self.hash_at(*heights.end()).await?;
        let mut headers = Vec::new();
        for _ in heights {
            let header = self.kept_or_fetched(id).await?;
            id = header.parent;
            headers.push(header);
        }
        self.kept().clear();
        headers.reverse();
        Ok(headers)
    }

    async fn checkpoint(&self, height: Height) -> Result<Checkpoint> {
        let name = self.network().await?;
        let network = Network::named(&name).ok_or(Error::UnknownNetwork(name))?;
        check_depth_at(self, &network.name, height).await?;
        let headers = self.headers(network.history_start(height)..=height).await?;
        checkpoint_of(network, height, &headers)
    }

    async fn prove(&self, txid: Hash) -> Result<Proof> {
        let raw: RawTransaction = self.call("getrawtransaction", json!([Hex(txid), 1])).await?;
        let Hex(id) = raw.blockhash.ok_or(Error::NotMined)?;
        if raw.in_active_chain == Some(false) {
            return Err(Error::NotMined);
        }
        let block: Block = self.call("getblock", json!([Hex(id), 1])).await?;

        let txids: Vec<_> = block.tx.iter().map(|txid| txid.0).collect();
        let index =
            txids.iter().position(|other| *other == txid).ok_or_else(Error::not_in_block)?;
        let siblings = merkle::branch(&txids, index).and_then(|branch| branch.try_into().ok());
        let proof = Proof {
            height: block.height,
            block: id,
            index: index as u32,
            siblings: siblings.ok_or_else(Error::not_in_block)?,
            transaction: Transaction::parse(&raw.hex.0)?,
            output: None,
        };

        let header = self.header(id).await?.bytes;
        let root = ParsedHeader::parse(stated_params(&header), &header)?.detail.merkle_root;
        match proof.verify(&root) {
            Ok(included) if included.txid == txid => Ok(proof),
            _ => Err(Error::not_in_block()),
        }
    }
}

/// A checkpoint at the last of `headers`, whose height is `height`. Those that it does not need are only checked to
/// lead to it.
///
/// Except on `regtest`, the block must be old enough to be [`CHECKPOINT_DEPTH`](crate::CHECKPOINT_DEPTH) blocks deep.
pub fn zcash_checkpoint(
    network: Network,
    height: Height,
    headers: &[RawHeader],
) -> Result<Checkpoint> {
    let last = headers.last().ok_or(ChainError::TooLittleHistory)?;
    let age = crate::unix_time().saturating_sub(last.time);
    let blocks_above = network.eras.at(height).and_then(|era| age.checked_div(era.spacing.into()));
    let blocks_above = blocks_above.ok_or(ChainError::InvalidNetwork)?;
    check_depth(&network.name, height, u32::try_from(blocks_above + 1).unwrap_or(u32::MAX))?;
    checkpoint_of(network, height, headers)
}

fn checkpoint_of(network: Network, height: Height, headers: &[RawHeader]) -> Result<Checkpoint> {
    if !headers.is_sorted_by(|parent, child| child.parent == parent.id) {
        return Err(ChainError::NotConsecutive.into());
    }
    let needed = (height - network.history_start(height)) as usize + 1;
    let first = headers.len().checked_sub(needed).ok_or(ChainError::TooLittleHistory)?;
    let mut history = Vec::new();
    for header in &headers[first..] {
        history.push(ParsedHeader::parse(network.params, &header.bytes)?.with_work(0));
    }
    let history = history.try_into().map_err(|_| ChainError::InvalidNetwork)?;
    Ok(Checkpoint { network, height, history })
}
