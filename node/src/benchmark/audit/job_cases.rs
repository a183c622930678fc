//! The worst cases of the jobs' calls.
//!
//! A share is bound to its chain, so the valid ones are mined here, those of Equihash for the quickest
//! parameters. The slowest are audited by their refusal, and by `Equihash.verify`, whose weight a share
//! is charged.

use super::case::{Case, Transaction, bounded};
use crate::benchmark::{
    populated::{KEYS, Signer},
    populated_jobs::{
        HARD_JOB, QUICK_JOB, QUICK_PARAMS, RANDOMX_JOB, SEED, SLOW_JOB, closed_job, crowded_job,
        expired_job, open_job, randomx, terms,
    },
};
use assay_equihash::{Params, samples};
use assay_job::{Challenge, PERSONALIZATION, RandomXShare, Share};
use assay_randomx::{Hasher, Input, Key, Version, engine::Engine};
use assay_reference::Kind::{RandomxHash, Storage, Wasm};
use assay_runtime::{Runtime, config::UNIT};
use assay_solver::{Budget, Solver};
use frame_support::traits::Get;
use pallet_jobs::Config;
use sp_core::H256;

type Call = pallet_jobs::Call<Runtime>;
type Error = pallet_jobs::Error<Runtime>;

pub fn all() -> Vec<Case> {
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
        let (params, solution) = (Params::N200K9, bounded(samples::proof(Params::N200K9).solution));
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
        let solutions = solver.solve(&PERSONALIZATION, &challenge.input(nonce)).ok()?;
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
            submit(number, RANDOMX_JOB, hash(genesis, Signer::Funded(number), count))
        }),
        Case::new((CALL, "refused after hashing one share", RandomxHash), move |number| {
            submit(number, RANDOMX_JOB, vec![stating(0, 0)]).refused(Error::WrongHash)
        }),
        Case::new((CALL, "refused at the last cheap check", Storage), move |number| {
            submit(number, HARD_JOB, vec![stating(0, 0xff)]).refused(Error::InsufficientWork)
        }),
    ]
}

fn hash(genesis: H256, worker: Signer, count: u64) -> Vec<RandomXShare> {
    let challenge = Challenge::new(&genesis, RANDOMX_JOB, &SEED, &worker.account());
    let share = |nonce| {
        let input = challenge.input(nonce);
        let (key, input) = (Key::new(&KEYS[0]).ok()?, Input::new(&input).ok()?);
        Some(Share { nonce, solution: <Engine as Hasher>::hash(Version::V1, key, input) })
    };
    (0..count).filter_map(share).collect()
}
