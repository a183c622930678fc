//! monerod as a source. Every request here works on a restricted node.

use crate::{
    checkpoint::check_depth_at,
    daemon::Daemon,
    error::{Error, Result},
    rpc::Dialect,
    source::Source,
};
use assay_formats::{
    Hex,
    data::{Data, array_from_hex},
    header_file::RawHeader,
    monero::parse_difficulty,
    monero_wallet::{NetworkAddress, WalletProof},
};
use assay_header_chain::{Error as ChainError, Hash, Height};
use assay_monero::{
    Checkpoint, Detail, HISTORY, HashingBlob, Header, Message, Network, PaymentProof, Proof, Seed,
    Transaction, merkle, transactions_of,
};
use assay_sdk::relays::Monero;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

const DIALECT: Dialect = Dialect { path: Some("/json_rpc"), busy: &[-9], absent: &[-2, -5] };
/// A whole history at once is near 1 MB, and long replies are the ones that get cut short.
const HEADERS_PER_REQUEST: u32 = 250;

/// A Monero node.
pub struct MoneroSource {
    daemon: Daemon,
    /// The seed epoch and lag, where they are not the network's own.
    seed_schedule: Option<(u32, u32)>,
}

#[derive(Deserialize)]
struct Info {
    nettype: String,
    /// The count of blocks, which is one more than the tip's height.
    height: Height,
}

#[derive(Deserialize)]
struct Summaries {
    #[serde(default)]
    headers: Vec<Summary>,
}

#[derive(Deserialize)]
struct Summary {
    height: Height,
    hash: Hex<Hash>,
    prev_hash: Hex<Hash>,
    timestamp: u64,
    wide_cumulative_difficulty: String,
}

#[derive(Deserialize)]
struct Block {
    blob: Hex<Vec<u8>>,
    block_header: Summary,
}

#[derive(Deserialize)]
struct Transactions {
    #[serde(default)]
    txs: Vec<PrunedTransaction>,
}

#[derive(Deserialize)]
struct PrunedTransaction {
    in_pool: bool,
    block_height: Option<Height>,
    pruned_as_hex: Hex<Vec<u8>>,
    /// It means nothing for version 1, so it is decoded only once the version is known.
    prunable_hash: String,
}

impl MoneroSource {
    /// For a node that runs with `SEEDHASH_EPOCH_BLOCKS` and `SEEDHASH_EPOCH_LAG`, which its RPC does not tell.
    pub fn with_seed_schedule(self, epoch: u32, lag: u32) -> Self {
        Self { seed_schedule: Some((epoch, lag)), ..self }
    }

    /// The proof of what a transaction pays to an address, from a wallet's proof that was signed with `message`.
    pub async fn prove_payment(
        &self,
        txid: Hash,
        address: NetworkAddress,
        message: Message,
        wallet_proof: &WalletProof,
    ) -> Result<Proof> {
        let source_network = self.network().await?;
        if !address.is_of(&source_network) {
            return Err(Error::ForeignAddress { address_network: address.network, source_network });
        }
        let (proof, pruned) = self.prove_inclusion(txid).await?;
        let (prefix, base) = Transaction::split(&pruned)?;
        let unsupported = |_| assay_monero::Error::UnsupportedTransaction;
        let draft = PaymentProof {
            prefix: prefix.to_vec().try_into().map_err(unsupported)?,
            base: base.to_vec().try_into().map_err(unsupported)?,
            address: address.address,
            message,
            prover: wallet_proof.prover,
            secrets: Default::default(),
        };
        let payment = draft.with_secrets(txid, &wallet_proof.secrets)?;
        payment.verify(&proof.transaction)?;
        Ok(Proof { payment: Some(payment), ..proof })
    }

    /// The proof that a block holds a transaction, and the transaction without its prunable part.
    async fn prove_inclusion(&self, txid: Hash) -> Result<(Proof, Vec<u8>)> {
        let request = json!({"txs_hashes": [Hex(txid)], "prune": true, "split": true});
        let Transactions { txs } =
            DIALECT.post(&self.daemon, "/get_transactions", &request).await?;
        let found =
            txs.first().ok_or_else(|| Error::Absent("no transaction has that id".into()))?;
        let height = found.block_height.filter(|_| !found.in_pool).ok_or(Error::NotMined)?;
        let Hex(pruned) = &found.pruned_as_hex;
        // A transaction starts with its version.
        if pruned.starts_with(&[1]) {
            return Err(Error::UnsupportedTransaction);
        }
        let prunable = array_from_hex(&found.prunable_hash).map_err(Error::unexpected)?;
        let transaction = Transaction::from_pruned(pruned, prunable)?;

        let (block, header) = self.block(height).await?;
        let txids = transactions_of(&block).map_err(assay_monero::Error::from)?;
        let index =
            txids.iter().position(|other| *other == txid).ok_or_else(Error::not_in_block)?;
        let siblings = merkle::branch(&txids, index).and_then(|branch| branch.try_into().ok());
        let siblings = siblings.ok_or_else(Error::not_in_block)?;
        let proof = Proof {
            height,
            block: header.id,
            index: index as u32,
            siblings,
            transaction,
            payment: None,
        };
        match proof.verify(&detail_of(&header)?) {
            Ok(included) if included.txid == txid => Ok((proof, pruned.clone())),
            _ => Err(Error::not_in_block()),
        }
    }

    async fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        DIALECT.call(&self.daemon, method, params, Ok).await
    }

    /// Asks again for whatever a reply leaves out.
    async fn summaries(&self, first: Height, last: Height) -> Result<Vec<Summary>> {
        let mut summaries: Vec<Summary> = Vec::new();
        while summaries.len() <= (last - first) as usize {
            let start = first + summaries.len() as u32;
            let end = last.min(start.saturating_add(HEADERS_PER_REQUEST - 1));
            let range = json!({"start_height": start, "end_height": end});
            let Summaries { headers } = self.call("get_block_headers_range", range).await?;
            if headers.is_empty() {
                return Err(Error::unavailable("an empty list of headers"));
            }
            if !headers.iter().map(|header| header.height).eq((start..=end).take(headers.len())) {
                return Err(Error::unexpected("the headers are of other heights"));
            }
            summaries.extend(headers);
        }
        let is_linked = summaries.is_sorted_by(|parent, child| child.prev_hash == parent.hash);
        if is_linked { Ok(summaries) } else { Err(Error::SourceChanged) }
    }

    /// The block at `height`, and its header.
    async fn block(&self, height: Height) -> Result<(Vec<u8>, RawHeader)> {
        let check = |Block { blob: Hex(bytes), block_header }| {
            let header = RawHeader::monero(Data::Bytes(bytes.clone())).map_err(unreadable_block)?;
            if block_header.height != height || block_header.hash.0 != header.id {
                return Err(Error::unexpected("a block is not that of its height and hash"));
            }
            Ok((bytes, header))
        };
        DIALECT.call(&self.daemon, "get_block", json!({"height": height}), check).await
    }

    async fn known_network(&self) -> Result<Network> {
        let name = self.network().await?;
        let mut network = Network::named(&name).ok_or(Error::UnknownNetwork(name))?;
        if let Some((epoch, lag)) = self.seed_schedule {
            network.seed_epoch = epoch;
            network.seed_lag = lag;
        }
        Ok(network)
    }

    async fn history(&self, network: &Network, height: Height) -> Result<Vec<Header>> {
        let mut history = Vec::new();
        for summary in self.summaries(height.saturating_sub(HISTORY - 1), height).await? {
            let work = parse_difficulty(&summary.wide_cumulative_difficulty);
            let work = work.ok_or_else(|| Error::unexpected("a header states no work"))?.get();
            let Summary { hash: Hex(id), timestamp: time, .. } = summary;
            history.push(Header { id, time, work, detail: Detail::default() });
        }
        // A block from before the first era is of a version that cannot be read.
        if let Some(last) = history.last_mut().filter(|_| network.eras.at(height).is_some()) {
            let (_, header) = self.block(height).await?;
            if header.id != last.id {
                return Err(Error::SourceChanged);
            }
            last.detail = detail_of(&header)?;
        }
        Ok(history)
    }
}

impl Source for MoneroSource {
    type Relay = Monero;

    fn new(daemon: Daemon) -> Self {
        Self { daemon, seed_schedule: None }
    }

    async fn network(&self) -> Result<String> {
        let Info { nettype, .. } = self.call("get_info", json!({})).await?;
        Ok(match nettype.as_str() {
            "fakechain" => "regtest".into(),
            known if Network::named(known).is_some() => nettype,
            unknown => self.daemon.quote(unknown),
        })
    }

    async fn height(&self) -> Result<Height> {
        let info: Info = self.call("get_info", json!({})).await?;
        Ok(info.height.saturating_sub(1))
    }

    async fn hash_at(&self, height: Height) -> Result<Hash> {
        Ok(self.summaries(height, height).await?[0].hash.0)
    }

    async fn headers(&self, heights: RangeInclusive<Height>) -> Result<Vec<RawHeader>> {
        let mut headers: Vec<RawHeader> = Vec::new();
        for height in heights {
            match (self.block(height).await, headers.last()) {
                (Ok((_, header)), Some(last)) if header.parent != last.id => break,
                (Ok((_, header)), _) => headers.push(header),
                // The blocks before one of an unknown version can still be relayed.
                (Err(_), Some(_)) => break,
                (Err(error), None) => return Err(error),
            }
        }
        Ok(headers)
    }

    async fn checkpoint(&self, height: Height) -> Result<Checkpoint> {
        let network = self.known_network().await?;
        check_depth_at(self, &network.name, height).await?;
        let history = self.history(&network, height).await?;
        let mut seeds = Vec::new();
        for height in network.final_seed_heights(height) {
            seeds.push(Seed { height, id: self.hash_at(height).await? });
        }
        let history = history.try_into().map_err(|_| ChainError::InvalidCheckpoint)?;
        let seeds = seeds.try_into().map_err(|_| ChainError::InvalidCheckpoint)?;
        Ok(Checkpoint { network, height, history, seeds })
    }

    async fn prove(&self, txid: Hash) -> Result<Proof> {
        let (proof, _) = self.prove_inclusion(txid).await?;
        Ok(proof)
    }
}

/// A damaged block may come whole next time, but a block from after a hard fork will never be readable.
fn unreadable_block(error: assay_formats::Error) -> Error {
    const HARD_FORK: assay_monero::Error =
        assay_monero::Error::Blob(assay_monero::DecodeError::UnsupportedMoneroVersion);
    match error {
        assay_formats::Error::Monero(HARD_FORK) => error.into(),
        damage => Error::unexpected(damage),
    }
}

fn detail_of(header: &RawHeader) -> Result<Detail> {
    let blob = HashingBlob::parse(&header.bytes).map_err(assay_monero::Error::from)?;
    Ok(Detail::from(&blob))
}
