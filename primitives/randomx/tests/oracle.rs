//! Assay's own engine against the reference library, on seeded random keys and inputs.
//!
//! One difference would split a chain from Monero. `ASSAY_SEED` replays a run, or chooses another.

use assay_cpu::Cap;
use assay_randomx::{
    Input, Key, MAX_BATCH_LEN, MAX_INPUT_LEN, MAX_KEY_LEN, Version,
    engine::{Cache, Dataset, Machine, Memory, Settings, all_cores},
};
use fastrand::Rng;
use std::{env, iter::repeat_with, sync::Arc, thread};

fn seeded() -> Rng {
    let seed = env::var("ASSAY_SEED").map_or(0, |seed| seed.parse().unwrap());
    println!("ASSAY_SEED={seed}");
    Rng::with_seed(seed)
}

fn random_bytes(rng: &mut Rng, max_len: usize) -> Vec<u8> {
    let len = rng.usize(1..=max_len);
    repeat_with(|| rng.u8(..)).take(len).collect()
}

/// Assay's cache and the library's, of one random key.
fn caches(rng: &mut Rng) -> [Cache; 2] {
    let key = random_bytes(rng, MAX_KEY_LEN);
    [false, true].map(|library| {
        let mut settings = Settings::default();
        settings.library = library;
        assert_eq!(settings.uses_library(Version::V1), library, "the compiler cannot run here");
        Cache::new(Key::new(&key).unwrap(), settings, Version::V1).unwrap()
    })
}

/// Hashes `count` inputs with each memory, in batches of every length, on all cores.
fn compare(memories: &[Memory; 2], count: usize, rng: &mut Rng) {
    let compare_share = |mut rng: Rng| {
        let mut machines = memories.clone().map(|memory| Machine::new(memory).unwrap());
        let mut left = count.div_ceil(all_cores().get());
        while left > 0 {
            let len = rng.usize(1..=MAX_BATCH_LEN.min(left));
            let batch: Vec<_> =
                repeat_with(|| random_bytes(&mut rng, MAX_INPUT_LEN)).take(len).collect();
            let inputs: Vec<_> = batch.iter().map(|bytes| Input::new(bytes).unwrap()).collect();
            let [own, library] =
                machines.each_mut().map(|it| it.hash_batch(Version::V1, &inputs).unwrap());
            assert_eq!(own, library, "of {batch:02x?}");
            left -= len;
        }
    };
    thread::scope(|scope| {
        for _ in 0..all_cores().get() {
            let rng = rng.fork();
            scope.spawn(move || compare_share(rng));
        }
    });
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh randomx"]
fn two_thousand_light_hashes_under_fifty_keys_agree() {
    let mut rng = seeded();
    // Each cap has its own code for dataset items.
    for cap in [Cap::Avx2, Cap::Avx512].into_iter().cycle().take(50) {
        cap.apply();
        let memories = caches(&mut rng).map(|cache| Memory::Light(Arc::new(cache)));
        compare(&memories, 40, &mut rng);
    }
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh randomx"]
fn two_hundred_thousand_hashes_with_the_dataset_agree() {
    let mut rng = seeded();
    let expand = |cache| Dataset::new(&cache, all_cores().get(), || true).unwrap().unwrap();
    let memories = caches(&mut rng).map(|cache| Memory::Fast(Arc::new(expand(cache))));
    compare(&memories, 200_000, &mut rng);
}
