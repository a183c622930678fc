//! Assay's RandomX engine against the reference library, on one thread and on the same kind of pages.

use assay_cpu::{Cap, Cpu};
use assay_randomx::{
    Input, Key, Version,
    engine::{Cache, Dataset, Machine, Memory, Settings},
};
use assay_speed::{huge_pages, print_header, print_row, race};
use randomx_rs::{RandomXCache, RandomXDataset, RandomXFlag, RandomXVM};
use std::{sync::Arc, time::Instant};

const KEY: &[u8] = &[7; 32];
const CACHE_ROUNDS: usize = 9;
const BATCH_LEN: usize = 16;

/// Batches of inputs as long as a Monero hashing blob. None comes twice, so that no processor cache helps.
fn batches(len: usize, first_nonce: u32) -> impl FnMut() -> Vec<Vec<u8>> {
    let mut nonces = first_nonce..;
    move || nonces.by_ref().take(len).map(|nonce| nonce.to_le_bytes().repeat(19)).collect()
}

fn hash(machine: &mut Machine, batch: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let inputs: Vec<_> = batch.iter().map(|bytes| Input::new(bytes).unwrap()).collect();
    machine.hash_batch(Version::V1, &inputs).unwrap().into_iter().map(Vec::from).collect()
}

fn peers_hash(peer: &RandomXVM, batch: &[Vec<u8>]) -> Vec<Vec<u8>> {
    match batch {
        [input] => vec![peer.calculate_hash(input).unwrap()],
        _ => peer.calculate_hash_set(&Vec::from_iter(batch.iter().map(Vec::as_slice))).unwrap(),
    }
}

fn race_hashes(what: &str, memory: Memory, peer: &RandomXVM, len: usize) {
    let mut machine = Machine::new(memory).unwrap();
    let mut ours = batches(len, 0);
    let mut theirs = batches(len, 1 << 31);
    let sample = ours();
    assert_eq!(hash(&mut machine, &sample), peers_hash(peer, &sample));
    race(
        what,
        len as u64,
        || drop(hash(&mut machine, &ours())),
        || drop(peers_hash(peer, &theirs())),
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

fn compare(has_huge_pages: bool) {
    let flags = RandomXFlag::get_recommended_flags();
    let peers_cache = RandomXCache::new(flags, KEY).unwrap();
    let light_peer = RandomXVM::new(flags, Some(peers_cache.clone()), None).unwrap();
    let (dataset, peers_seconds) = timed(|| RandomXDataset::new(flags, peers_cache, 0).unwrap());
    let fast_peer =
        RandomXVM::new(flags | RandomXFlag::FLAG_FULL_MEM, None, Some(dataset)).unwrap();

    let mut settings = Settings::default();
    settings.huge_pages = has_huge_pages;
    let pages = if has_huge_pages { "huge" } else { "small" };
    let highest = Cpu::current().has_avx512dq().then_some(Cap::Avx512);
    for cap in [Cap::Avx2].into_iter().chain(highest) {
        cap.apply();
        let label = |what| format!("{what}, {pages} pages, {cap}");
        let new_cache = || Cache::new(Key::new(KEY).unwrap(), settings, Version::V1).unwrap();
        let round = |_| (timed(new_cache).1, timed(|| RandomXCache::new(flags, KEY).unwrap()).1);
        print_row(&label("Building a cache"), &Vec::from_iter((0..CACHE_ROUNDS).map(round)));

        let cache = Arc::new(new_cache());
        let light = Memory::Light(cache.clone());
        race_hashes(&label("One light hash"), light.clone(), &light_peer, 1);
        race_hashes(&label("A light hash in a batch of 16"), light, &light_peer, BATCH_LEN);

        let (dataset, seconds) = timed(|| Dataset::new(&cache, 1, || true).unwrap().unwrap());
        print_row(&label("Building a dataset"), &[(seconds, peers_seconds)]);
        let fast = Memory::Fast(Arc::new(dataset));
        race_hashes(&label("A hash with the dataset"), fast, &fast_peer, 1);
    }
}

fn main() {
    if huge_pages::are_on() {
        return compare(true);
    }
    print_header();
    compare(false);
    huge_pages::run_again();
}
