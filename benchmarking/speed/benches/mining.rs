//! The miner behind `assay job mine` against the reference library, in each mode and on one thread.

use assay_job::{Challenge, Scheme};
use assay_miner::{Inputs, Memory, Miner, Task};
use assay_randomx::Version;
use assay_speed::{huge_pages, print_header, race};
use assay_work::Difficulty;
use randomx_rs::{RandomXCache, RandomXDataset, RandomXFlag, RandomXVM};
use std::{num::NonZeroUsize, thread, time::Duration};

const KEY: &[u8] = &[7; 32];

fn peer(is_fast: bool) -> RandomXVM {
    let flags = RandomXFlag::get_recommended_flags();
    let cache = RandomXCache::new(flags, KEY).unwrap();
    let machine = if is_fast {
        let dataset = RandomXDataset::new(flags, cache, 0).unwrap();
        RandomXVM::new(flags | RandomXFlag::FLAG_FULL_MEM, None, Some(dataset))
    } else {
        RandomXVM::new(flags, Some(cache), None)
    };
    machine.unwrap()
}

fn compare(is_fast: bool, hashes_per_turn: usize) {
    let challenge = |job| Challenge::new(&[1_u8; 32], job, &[2; 32], &[3_u8; 32]);
    // Every hash is a share, which is the most that the miner can have to keep track of.
    let miner = Miner::start(Task {
        scheme: Scheme::RandomX { version: Version::V1, key: KEY.to_vec().try_into().unwrap() },
        difficulty: Difficulty::ONE,
        inputs: Inputs::Job(challenge(0)),
        expected_shares: if is_fast { u64::MAX } else { 1 },
        threads: NonZeroUsize::MIN,
        memory: Memory::available(),
    })
    .unwrap();
    assert_eq!(miner.method().contains("fast mode"), is_fast);

    let ours = || {
        let goal = miner.attempts() + hashes_per_turn as u64;
        miner.want(hashes_per_turn, 0);
        while miner.attempts() < goal {
            thread::sleep(Duration::from_micros(500));
        }
        assert_eq!(miner.take().unwrap().len(), hashes_per_turn);
    };
    let peer = peer(is_fast);
    let challenge = challenge(1);
    let mut nonces = 0..;
    let theirs = || {
        for nonce in nonces.by_ref().take(hashes_per_turn) {
            peer.calculate_hash(&challenge.randomx_input(nonce)).unwrap();
        }
    };
    race(&format!("Mining {}", miner.method()), hashes_per_turn as u64, ours, theirs);
}

fn main() {
    if !huge_pages::are_on() {
        return huge_pages::run_again();
    }
    print_header();
    compare(false, 6);
    compare(true, 100);
}
