//! Jobs.
//!
//! A share is bound to its chain, so the valid ones are mined here, those of Equihash for the quickest
//! parameters. The slowest are audited by their rejection, and by `Equihash.verify`, whose weight a share
//! is charged.

use super::randomx::{KEYS, RESIDENT_KEY, SHORT_BATCH};
use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer, wide_path},
};
use assay_equihash::{Params, samples};
use assay_job::{Challenge, PERSONALIZATION, RandomXShare, Share};
use assay_randomx::{Hasher, Input, Key, Version, engine::Engine};
use assay_reference::Kind::{RandomxHash, Storage, Wasm};
use assay_runtime::{
    AccountId, Balance, Jobs, Runtime, RuntimeCall, RuntimeOrigin, SumTrie,
    config::{EXISTENTIAL_DEPOSIT, UNIT},
};
use assay_solver::{Budget, Solver};
use frame_support::traits::Get;
use pallet_jobs::{Config, JobId, JobOf, Roster, Scheme, Status, Terms, Worker, Workers};
use pallet_sum_trie::KeepTries;
use sp_core::H256;
use sp_runtime::{DispatchError, DispatchResult};

type Call = pallet_jobs::Call<Runtime>;
type Error = pallet_jobs::Error<Runtime>;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// The seed of every job, so that shares can be mined without reading the state.
const SEED: [u8; 32] = [9; 32];
/// The parameters whose shares can be mined by the thousand.
const QUICK_PARAMS: Params = Params::N48K5;

/// An open job of [`QUICK_PARAMS`], with many workers and room for as many more.
const QUICK_JOB: JobId = 0;
/// An open job of the parameters that take longest to check.
const SLOW_JOB: JobId = 1;
/// An open job under the first RandomX key.
const RANDOMX_JOB: JobId = 2;
/// An open job under that key, of which no hash is likely to be a share.
const HARD_JOB: JobId = 3;
/// An open job under the resident key.
const RESIDENT_JOB: JobId = 4;
const FIRST_CROWDED_JOB: JobId = 5;
/// The workers in a crowded job: two full steps of clearing, the second of which takes the pages too.
const CROWD: u32 = 512;
const CROWDED_JOBS: u32 = 24;
const FIRST_OWN_JOB: JobId = FIRST_CROWDED_JOB + CROWDED_JOBS as JobId;

/// One of Alice's jobs with a [`CROWD`] of workers, due to be cleared.
pub fn crowded_job(number: u32) -> JobId {
    FIRST_CROWDED_JOB + JobId::from(number % CROWDED_JOBS)
}

/// A funded signer's RandomX job that is past its deadline.
fn expired_job(signer: u32) -> JobId {
    FIRST_OWN_JOB + 3 * JobId::from(signer)
}

/// A funded signer's job that is due to be cleared.
fn closed_job(signer: u32) -> JobId {
    expired_job(signer) + 1
}

/// A funded signer's job of one place, which takes shares.
fn open_job(signer: u32) -> JobId {
    expired_job(signer) + 2
}

fn randomx() -> Scheme {
    Scheme::RandomX { version: Version::V1, key: bounded(&KEYS[0]) }
}

fn terms(scheme: Scheme, budget: Balance, max_workers: u32) -> Terms<Balance> {
    Terms { scheme, difficulty: 1, reward: EXISTENTIAL_DEPOSIT, budget, max_workers }
}

fn populate(population: Population) -> DispatchResult {
    let alice = Signer::Alice.account();
    let equihash = |params| Scheme::Equihash { params };
    let large = |scheme| open(&alice, terms(scheme, 1_000 * UNIT, 10_000));
    add_workers(large(equihash(QUICK_PARAMS))?, population.signers / 2)?;
    large(equihash(Params::N200K9))?;
    large(randomx())?;
    open(&alice, Terms { difficulty: u64::MAX, ..terms(randomx(), EXISTENTIAL_DEPOSIT, 1) })?;
    large(Scheme::RandomX { version: Version::V1, key: bounded(&RESIDENT_KEY) })?;
    for _ in 0..CROWDED_JOBS {
        let id = large(randomx())?;
        add_workers(id, CROWD)?;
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
fn add_workers(id: JobId, workers: u32) -> DispatchResult {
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

fn largest_calls() -> Vec<RuntimeCall> {
    let id = JobId::MAX;
    let scheme = Scheme::RandomX { version: Version::V1, key: full(0) };
    let shares = full(Share { nonce: 0, solution: full(0) });
    vec![
        Call::create { terms: terms(scheme, UNIT, 1), blocks: 1 }.into(),
        Call::submit_equihash { id, params: Params::N200K9, shares }.into(),
        Call::submit_randomx { id, shares: full(Share { nonce: 0, solution: [0; 32] }) }.into(),
        Call::close { id }.into(),
        Call::clear { id, max_items: u32::MAX }.into(),
        Call::add_places { id, places: u32::MAX }.into(),
    ]
}

fn cases() -> Vec<Case> {
    [lifetime(), equihash_shares(), randomx_shares()].into_iter().flatten().collect()
}

fn lifetime() -> Vec<Case> {
    let create = |signer| {
        Transaction::new(signer, Call::create { terms: terms(randomx(), UNIT, 100), blocks: 1 })
    };
    let add_places = |number, places| {
        Transaction::new(Signer::Funded(number), Call::add_places { id: open_job(number), places })
    };
    let close = |number, id| Transaction::new(Signer::Funded(number), Call::close { id });
    let clear = |signer, id, max_items| Transaction::new(signer, Call::clear { id, max_items });
    vec![
        Case::new(("Jobs.create", "valid", Storage), move |number| create(Signer::Funded(number))),
        Case::new(("Jobs.create", "refused for its funds", Storage), move |number| {
            create(Signer::Poor(number)).refused(Error::InsufficientFunds)
        }),
        Case::new(("Jobs.add_places", "valid", Storage), move |number| add_places(number, 1)),
        Case::new(("Jobs.add_places", "refused for its deposit", Storage), move |number| {
            add_places(number, 9_999).refused(Error::InsufficientFunds)
        }),
        Case::new(("Jobs.close", "valid", Storage), move |number| {
            close(number, expired_job(number))
        }),
        Case::new(("Jobs.close", "refused at the last check", Storage), move |number| {
            close(number, RANDOMX_JOB).refused(Error::JobStillOpen)
        }),
        Case::new(("Jobs.clear", "valid, the most workers, then pages", Storage), move |number| {
            clear(Signer::Alice, crowded_job(number / 2), u32::MAX)
        }),
        Case::new(("Jobs.clear", "valid, the last step", Storage), move |number| {
            clear(Signer::Funded(number), closed_job(number), 0)
        }),
        Case::new(("Jobs.clear", "refused at the last check", Storage), move |number| {
            clear(Signer::Funded(number), expired_job(number), 0).refused(Error::StillRetained)
        }),
    ]
}

fn equihash_shares() -> Vec<Case> {
    const CALL: &str = "Jobs.submit_equihash";
    let most = <<Runtime as Config>::MaxEquihashShares as Get<u32>>::get();
    let valid = |genesis, number, count| {
        let shares = bounded(&solve(genesis, Signer::Funded(number), count));
        let call = Call::submit_equihash { id: QUICK_JOB, params: QUICK_PARAMS, shares };
        Transaction::new(Signer::Funded(number), call)
    };
    let copied = |number, count: u32| {
        let params = Params::N200K9;
        let solution = bounded(samples::proof(params).solution);
        let share = |nonce| Share { nonce, solution: solution.clone() };
        let shares = bounded(&(0..count.into()).map(share).collect::<Vec<_>>());
        Transaction::new(
            Signer::Funded(number),
            Call::submit_equihash { id: SLOW_JOB, params, shares },
        )
        .refused(pallet_equihash::Error::<Runtime>::NoCollision)
    };
    vec![
        Case::bound((CALL, "valid, a new worker's one share", Storage), move |genesis, number| {
            valid(genesis, number, 1)
        }),
        Case::bound((CALL, "valid, the most shares", Wasm), move |genesis, number| {
            valid(genesis, number, most)
        }),
        Case::new((CALL, "refused after hashing one share", Wasm), move |number| copied(number, 1)),
        Case::new((CALL, "refused, the longest batch", Wasm), move |number| copied(number, most)),
    ]
}

fn solve(genesis: H256, worker: Signer, count: u32) -> Vec<Share> {
    let challenge = Challenge::new(&genesis, QUICK_JOB, &SEED, &worker.account());
    let Ok(mut solver) = Solver::new(QUICK_PARAMS, &Budget::new(usize::MAX)) else {
        return Vec::new();
    };
    let share = |nonce| {
        let solutions = solver.solve(&PERSONALIZATION, &challenge.equihash_input(nonce)).ok()?;
        Some(Share { nonce, solution: bounded(solutions.first()?) })
    };
    (0..u64::MAX).filter_map(share).take(count as usize).collect()
}

fn randomx_shares() -> Vec<Case> {
    const CALL: &str = "Jobs.submit_randomx";
    let most = u64::from(<<Runtime as Config>::MaxRandomXShares as Get<u32>>::get());
    let submit = |number, id, shares: Vec<RandomXShare>| {
        let call = Call::submit_randomx { id, shares: bounded(&shares) };
        Transaction::new(Signer::Funded(number), call)
    };
    let stating = |nonce, byte| Share { nonce, solution: [byte; 32] };
    vec![
        // Single shares fill what the longest batch leaves of the block.
        Case::bound((CALL, "valid, the most shares", RandomxHash), move |genesis, number| {
            let count = if number == 0 { most } else { 1 };
            submit(number, RANDOMX_JOB, hash(genesis, RANDOMX_JOB, Signer::Funded(number), count))
        }),
        Case::bound(
            (CALL, "valid, under the resident key", RandomxHash),
            move |genesis, number| {
                let count = if number < 12 { most } else { SHORT_BATCH as u64 };
                submit(
                    number,
                    RESIDENT_JOB,
                    hash(genesis, RESIDENT_JOB, Signer::Funded(number), count),
                )
            },
        )
        .resident(SHORT_BATCH),
        Case::new((CALL, "refused after hashing one share", RandomxHash), move |number| {
            submit(number, RANDOMX_JOB, vec![stating(0, 0)]).refused(Error::WrongHash)
        }),
        Case::new((CALL, "refused at the last cheap check", Storage), move |number| {
            submit(number, HARD_JOB, vec![stating(0, 0xff)]).refused(Error::InsufficientWork)
        }),
    ]
}

fn hash(genesis: H256, id: JobId, worker: Signer, count: u64) -> Vec<RandomXShare> {
    let challenge = Challenge::new(&genesis, id, &SEED, &worker.account());
    let key = if id == RESIDENT_JOB { RESIDENT_KEY } else { KEYS[0] };
    let share = |nonce| {
        let input = challenge.randomx_input(nonce);
        let key = Key::new(&key).ok()?;
        let input = Input::new(&input).ok()?;
        Some(Share { nonce, solution: <Engine as Hasher>::hash(Version::V1, key, input) })
    };
    (0..count).filter_map(share).collect()
}
