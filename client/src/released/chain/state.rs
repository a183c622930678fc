//! The chain's state, with accounts as bytes.

use crate::{Error, Result};
use assay_job::{Challenge, JobId, Scheme, Worker};
use assay_sdk::{TrieId, TrieStatus, subxt::utils::H256};
use assay_sum_trie::{Query, Root, Trie, Witness};
use codec::Decode;

/// A job in the types of Assay's runtime.
pub type Job = assay_job::Job<[u8; 32], u128, u32>;

/// See [`assay_sdk::TrieRecord`].
#[derive(Clone, Debug, PartialEq, Eq, Decode)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the type that it stands for")]
pub struct TrieRecord {
    pub owner: [u8; 32],
    pub deposit: u128,
    pub status: TrieStatus,
    pub trie: Trie,
}

/// See [`assay_sdk::State`].
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub(super) chain: &'a assay_sdk::Chain,
    pub(super) hash: H256,
}

impl State<'_> {
    async fn inner(&self) -> Result<assay_sdk::State> {
        Ok(self.chain.at_hash(self.hash).await?)
    }

    /// See [`assay_sdk::State::randomx_keys`].
    pub async fn randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        Ok(self.inner().await?.randomx_keys().await?)
    }

    /// See [`assay_sdk::State::trie`].
    pub async fn trie(&self, id: TrieId) -> Result<TrieRecord> {
        let assay_sdk::TrieRecord { owner, deposit, status, trie } =
            self.inner().await?.trie(id).await?;
        Ok(TrieRecord { owner: owner.0, deposit, status, trie: trie.0 })
    }

    /// See [`assay_sdk::State::trie_root`].
    pub async fn trie_root(&self, id: TrieId) -> Result<Root> {
        Ok(self.inner().await?.trie_root(id).await?)
    }

    /// See [`assay_sdk::State::prove`].
    pub async fn prove(&self, id: TrieId, query: Query) -> Result<Witness> {
        Ok(self.inner().await?.prove(id, query).await?)
    }

    /// See [`assay_sdk::State::job`].
    pub async fn job(&self, id: JobId) -> Result<Job> {
        Ok(convert(self.inner().await?.job(id).await?, |creator| creator.0))
    }

    /// See [`assay_sdk::State::worker`].
    pub async fn worker(&self, id: JobId, account: [u8; 32]) -> Result<Option<Worker>> {
        Ok(self.inner().await?.worker(id, account.into()).await?)
    }

    /// See [`assay_sdk::State::workers`].
    pub async fn workers(&self, id: JobId) -> Result<Vec<([u8; 32], Worker)>> {
        let workers = self.inner().await?.workers(id).await?;
        Ok(workers.into_iter().map(|(account, worker)| (account.0, worker)).collect())
    }

    /// See [`assay_sdk::State::challenge`].
    pub async fn challenge(&self, id: JobId, job: &Job, account: [u8; 32]) -> Result<Challenge> {
        let job = convert(job.clone(), Into::into);
        Ok(self.inner().await?.challenge(id, &job, account.into()))
    }

    /// See [`assay_sdk::State::why_no_shares`].
    pub async fn why_no_shares(&self, job: &Job, worker: Option<Worker>) -> Result<Option<Error>> {
        let job = convert(job.clone(), Into::into);
        Ok(self.inner().await?.why_no_shares(&job, worker).map(Error::from))
    }

    /// See [`assay_sdk::State::max_shares`].
    pub async fn max_shares(&self, scheme: &Scheme) -> Result<usize> {
        Ok(self.inner().await?.max_shares(scheme)?)
    }
}

fn convert<From, To>(
    job: assay_job::Job<From, u128, u32>,
    convert_account: fn(From) -> To,
) -> assay_job::Job<To, u128, u32> {
    assay_job::Job {
        creator: convert_account(job.creator),
        terms: job.terms,
        deadline: job.deadline,
        seed: job.seed,
        trie: job.trie,
        deposit: job.deposit,
        max_shares: job.max_shares,
        shares: job.shares,
        workers: job.workers,
        status: job.status,
    }
}
