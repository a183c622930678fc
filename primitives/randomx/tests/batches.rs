//! A batch gives the hashes that its inputs have alone, whatever computes it.

use assay_randomx::{
    Hash, Input, Key, Version,
    engine::{Cache, Engine, Fault, Machine, Memory, ResidentDataset, Settings},
};
use std::{num::NonZeroUsize, sync::Arc};

fn key(bytes: &[u8]) -> Key<'_> {
    Key::new(bytes).unwrap()
}

fn inputs() -> Vec<Input<'static>> {
    (1..=9).map(|len| Input::new(&b"123456789"[..len]).unwrap()).collect()
}

fn settings(library: bool, threads: usize) -> Settings {
    let mut settings = Settings::default();
    settings.library = library;
    settings.threads = NonZeroUsize::new(threads).unwrap();
    settings
}

fn one_by_one(version: Version) -> Vec<Hash> {
    let engine = Engine::new(settings(true, 1));
    let hash = |input| engine.hash_batch(version, key(b"a"), &[input]).unwrap()[0];
    inputs().into_iter().map(hash).collect()
}

#[test]
fn neither_the_engine_nor_the_threads_change_a_hash() {
    let expected = [Version::V1, Version::V2].map(|version| (version, one_by_one(version)));
    assert_ne!(expected[0].1, expected[1].1);
    for (library, threads) in [(false, 1), (false, 2), (false, 16), (true, 4)] {
        let engine = Engine::new(settings(library, threads));
        for (version, hashes) in &expected {
            assert_eq!(engine.hash_batch(*version, key(b"a"), &inputs()).as_ref(), Ok(hashes));
            assert_eq!(engine.hash_batch(*version, key(b"a"), &[]), Ok(Vec::new()));
        }
        assert_eq!(engine.statistics().hashes, 18);
    }
}

#[test]
fn a_cache_of_the_library_refuses_v2() {
    let cache = Cache::new(key(b"a"), settings(true, 1), Version::V1).unwrap();
    let mut machine = Machine::new(Memory::Light(Arc::new(cache))).unwrap();
    assert_eq!(machine.hash_batch(Version::V2, &inputs()), Err(Fault::WrongVersion));
}

#[test]
fn no_dataset_is_built_unless_a_key_is_resident_and_the_settings_allow_it() {
    for (resident_dataset, resident) in [
        (ResidentDataset::WhenPrepared, None),
        (ResidentDataset::WhenPrepared, Some(key(b"not pinned"))),
        (ResidentDataset::Never, Some(key(b"a"))),
    ] {
        let mut settings = Settings::default();
        settings.resident_dataset = resident_dataset;
        let engine = Engine::new(settings);
        engine.pin(&[key(b"a")]);
        engine.set_resident(resident);
        assert_eq!((engine.prepare(), engine.statistics().dataset_builds), (Ok(()), 0));
    }
}

#[test]
fn the_resident_keys_dataset_is_built_once_and_gives_the_same_hashes() {
    let mut settings = settings(false, 2);
    settings.resident_dataset = ResidentDataset::WhenPrepared;
    let engine = Engine::new(settings);
    engine.pin(&[key(b"a"), key(b"b")]);
    assert!(engine.set_resident(Some(key(b"a"))) && !engine.set_resident(Some(key(b"a"))));
    engine.prepare().unwrap();
    engine.pin(&[key(b"a")]);
    engine.prepare().unwrap();
    assert_eq!(engine.statistics().dataset_builds, 1);

    for &version in Version::ALL {
        let hash = || engine.hash_batch(version, key(b"a"), &inputs()).unwrap();
        let expected = one_by_one(version);
        assert_eq!(hash(), expected);
        assert_eq!(engine.without_dataset(NonZeroUsize::MIN, hash), expected);
    }
}
