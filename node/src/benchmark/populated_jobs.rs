//! The jobs of the populated chain.

use super::populated::{KEYS, Population, Signer, wide_path};
use assay_equihash::Params;
use assay_runtime::{
    AccountId, Balance, Jobs, Runtime, RuntimeOrigin, SumTrie,
    config::{EXISTENTIAL_DEPOSIT, UNIT},
};
use frame_support::BoundedVec;
use pallet_jobs::{JobId, JobOf, Roster, Scheme, Status, Terms, Worker, Workers};
use pallet_randomx::Version;
use pallet_sum_trie::KeepTries;
use sp_runtime::{DispatchError, DispatchResult};

/// The seed of every job, so that shares can be mined without reading the state.
pub const SEED: [u8; 32] = [9; 32];
/// The parameters whose shares can be mined by the thousand.
pub const QUICK_PARAMS: Params = Params::N48K5;

/// An open job of [`QUICK_PARAMS`], with many workers and room for as many more.
pub const QUICK_JOB: JobId = 0;
/// An open job of the parameters that take longest to check.
pub const SLOW_JOB: JobId = 1;
/// An open job under the first RandomX key.
pub const RANDOMX_JOB: JobId = 2;
/// An open job under that key, of which no hash is likely to be a share.
pub const HARD_JOB: JobId = 3;
const FIRST_CROWDED_JOB: JobId = 4;
/// The workers in a crowded job: two full steps of clearing, the second of which takes the pages too.
const CROWD: u32 = 512;
const CROWDED_JOBS: u32 = 24;
const FIRST_OWN_JOB: JobId = FIRST_CROWDED_JOB + CROWDED_JOBS as JobId;

/// One of Alice's jobs with a [`CROWD`] of workers, due to be cleared.
pub fn crowded_job(number: u32) -> JobId {
    FIRST_CROWDED_JOB + JobId::from(number % CROWDED_JOBS)
}

/// A funded signer's RandomX job that is past its deadline.
pub fn expired_job(signer: u32) -> JobId {
    FIRST_OWN_JOB + 3 * JobId::from(signer)
}

/// A funded signer's job that is due to be cleared.
pub fn closed_job(signer: u32) -> JobId {
    expired_job(signer) + 1
}

/// A funded signer's job of one place, which takes shares.
pub fn open_job(signer: u32) -> JobId {
    expired_job(signer) + 2
}

pub fn randomx() -> Scheme {
    Scheme::RandomX { version: Version::V1, key: BoundedVec::truncate_from(KEYS[0].into()) }
}

pub fn terms(scheme: Scheme, budget: Balance, max_workers: u32) -> Terms<Balance> {
    Terms { scheme, difficulty: 1, reward: EXISTENTIAL_DEPOSIT, budget, max_workers }
}

pub fn add(population: Population) -> DispatchResult {
    let alice = Signer::Alice.account();
    let equihash = |params| Scheme::Equihash { params };
    let large = |scheme| open(&alice, terms(scheme, 1_000 * UNIT, 10_000));
    hire(large(equihash(QUICK_PARAMS))?, population.signers / 2)?;
    large(equihash(Params::N200K9))?;
    large(randomx())?;
    open(&alice, Terms { difficulty: u64::MAX, ..terms(randomx(), EXISTENTIAL_DEPOSIT, 1) })?;
    for _ in 0..CROWDED_JOBS {
        let id = large(randomx())?;
        hire(id, CROWD)?;
        end_retention(id)?;
    }
    (0..population.signers).try_for_each(|number| {
        let creator = Signer::Funded(number).account();
        let small = || open(&creator, terms(randomx(), UNIT, 1));
        edit(small()?, |job| job.deadline = 0);
        end_retention(small()?)?;
        small().map(drop)
    })
}

fn open(creator: &AccountId, terms: Terms<Balance>) -> Result<JobId, DispatchError> {
    let id = pallet_jobs::NextId::<Runtime>::get();
    Jobs::create(RuntimeOrigin::signed(creator.clone()), terms, 1_000)
        .map_err(|failure| failure.error)?;
    edit(id, |job| job.seed = SEED);
    Ok(id)
}

/// Gives a job workers who have no shares yet, which leaves its funds as they are.
fn hire(id: JobId, workers: u32) -> DispatchResult {
    let job = Jobs::job(id).ok_or("there is no such job")?;
    for place in 0..workers {
        let account = wide_path(place).0;
        SumTrie::update_kept(&Jobs::keeper(), job.trie, job.terms.leaf(&account, 0))
            .map_err(|failure| failure.error)?;
        Workers::<Runtime>::insert(
            id,
            AccountId::from(account),
            Worker { shares: 0, last_nonce: 0 },
        );
        Roster::<Runtime>::insert(id, place, AccountId::from(account));
    }
    edit(id, |job| job.workers = workers);
    Ok(())
}

fn end_retention(id: JobId) -> DispatchResult {
    edit(id, |job| job.max_shares = 0);
    Jobs::close(RuntimeOrigin::signed(Jobs::keeper()), id).map_err(|failure| failure.error)?;
    edit(id, |job| {
        if let Status::Closed { kept_until, .. } = &mut job.status {
            *kept_until = 0;
        }
    });
    Ok(())
}

fn edit(id: JobId, change: impl FnOnce(&mut JobOf<Runtime>)) {
    pallet_jobs::Jobs::<Runtime>::mutate(id, |job| job.as_mut().map(change));
}
