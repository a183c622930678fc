//! The engine gives one hash whatever its mode, its caches, its threads and its caller's state.

use assay_cpu::Cap;
use assay_randomx::{
    Hash, Input, Key, Version,
    engine::{Cache, Engine, Fault, Machine, Memory, Settings},
};
use assay_testing::{vector_tests, vectors};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

fn key(bytes: &[u8]) -> Key<'_> {
    Key::new(bytes).unwrap()
}

fn hash(engine: &Engine, key_bytes: &[u8], input: &[u8]) -> Hash {
    engine.hash(Version::V1, key(key_bytes), Input::new(input).unwrap()).unwrap()
}

/// The hash from a cache and a machine that have seen nothing else.
fn fresh_hash(key_bytes: &[u8], input: &[u8]) -> Hash {
    let cache = Cache::new(key(key_bytes), Settings::default(), Version::V1).unwrap();
    Machine::new(Memory::Light(Arc::new(cache)))
        .unwrap()
        .hash_batch(Version::V1, &[Input::new(input).unwrap()])
        .unwrap()[0]
}

fn engine_with(change: impl FnOnce(&mut Settings)) -> Engine {
    let mut settings = Settings::default();
    change(&mut settings);
    Engine::new(settings)
}

#[test]
fn the_known_answer_holds_in_every_mode_and_under_every_cap() {
    for &cap in Cap::ALL {
        cap.apply();
        assert_eq!(Engine::new(Settings::default()).self_test(), Ok(()), "{cap}");
    }
    assert_eq!(engine_with(|settings| settings.jit = false).self_test(), Ok(()));
    assert_eq!(engine_with(|settings| settings.huge_pages = false).self_test(), Ok(()));
}

#[test]
fn pinned_keys_are_built_once_and_all_others_share_one_slot() {
    let engine = Engine::new(Settings::default());
    let builds = || engine.statistics().cache_builds;
    let [a, b] = [b"a", b"b"].map(|key| fresh_hash(key, b"input"));
    assert!(engine.pin(&[key(b"a")]) && !engine.pin(&[key(b"a")]));
    assert_eq!((builds(), engine.prepare(), builds()), (0, Ok(()), 1));

    for stranger in [b"b", b"c", b"b", b"b"] {
        assert_eq!(hash(&engine, stranger, b"input") == b, stranger == b"b");
        assert_eq!(hash(&engine, b"a", b"input"), a);
    }
    assert_eq!(builds(), 4);

    // A key that was used just before its pin keeps its cache, and one that is unpinned loses it.
    engine.pin(&[key(b"b")]);
    assert_eq!((hash(&engine, b"b", b"input"), builds()), (b, 4));
    assert_eq!((hash(&engine, b"a", b"input"), builds()), (a, 5));
    assert_eq!(engine.statistics().hashes, 10);
}

#[test]
fn threads_get_right_hashes_while_keys_are_evicted_under_them() {
    let (engine, keys) = (Engine::new(Settings::default()), [b"a", b"b"]);
    let expected = keys.map(|key| fresh_hash(key, b"input"));
    let is_done = AtomicBool::new(false);
    engine.pin(&keys.map(|bytes| key(bytes)));
    thread::scope(|scope| {
        for side in (0..8).map(|number| number % 2) {
            let (engine, is_done) = (&engine, &is_done);
            scope.spawn(move || {
                while !is_done.load(Relaxed) {
                    assert_eq!(hash(engine, keys[side], b"input"), expected[side]);
                }
            });
        }
        for pinned in [&keys[..1], &keys[1..], &keys[..]] {
            let hashes = engine.statistics().hashes;
            for _ in (0..6_000).take_while(|_| engine.statistics().hashes < hashes + 16) {
                thread::sleep(std::time::Duration::from_millis(10));
            }
            engine.pin(&pinned.iter().map(|bytes| key(*bytes)).collect::<Vec<_>>());
        }
        is_done.store(true, Relaxed);
    });
    assert!(engine.statistics().hashes >= 48);
}

#[test]
fn a_crowd_under_other_keys_is_turned_away_while_pinned_keys_are_served() {
    let (engine, start) = (Engine::new(Settings::default()), std::sync::Barrier::new(40));
    engine.pin(&[key(b"a")]);
    let results: Vec<_> = thread::scope(|scope| {
        let hash_under = |bytes: &'static [u8]| {
            let (engine, start) = (&engine, &start);
            scope.spawn(move || {
                start.wait();
                (bytes, engine.hash(Version::V1, key(bytes), Input::new(b"input").unwrap()).err())
            })
        };
        let threads: Vec<_> =
            (0..40).map(|number| hash_under(if number % 10 == 9 { b"a" } else { b"b" })).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let (served, turned_away) = ((&b"b"[..], None), (&b"b"[..], Some(Fault::Busy)));
    assert!(results.contains(&served) && results.contains(&turned_away));
    assert!(results.iter().all(|result| result.1.is_none() || *result == turned_away));
}

#[test]
fn fast_mode_serves_from_the_cache_until_its_dataset_is_ready() {
    let engine = engine_with(|settings| settings.dataset = true);
    let [old, new] = [b"a", b"b"].map(|key| fresh_hash(key, b"input"));
    engine.pin(&[key(b"a"), key(b"b")]);
    thread::scope(|scope| {
        scope.spawn(|| engine.prepare().unwrap());
        assert_eq!((hash(&engine, b"b", b"input"), engine.statistics().dataset_builds), (new, 0));
    });
    assert_eq!([hash(&engine, b"a", b"input"), hash(&engine, b"b", b"input")], [old, new]);
    assert_eq!((engine.statistics().cache_builds, engine.statistics().dataset_builds), (2, 1));
}

#[cfg(target_arch = "x86_64")]
#[test]
#[allow(unsafe_code, deprecated)]
fn the_callers_rounding_mode_neither_changes_nor_matters() {
    use std::arch::x86_64::{_mm_getcsr, _mm_setcsr};
    for engine in [Engine::new(Settings::default()), engine_with(|settings| settings.jit = false)] {
        let expected = hash(&engine, b"a", b"input");
        for rounding in 0..4 {
            // SAFETY: no Rust code does floating-point work before the register is restored.
            let (set, found, result) = unsafe {
                let saved = _mm_getcsr();
                let set = saved & !0x6000 | rounding << 13;
                _mm_setcsr(set);
                let (result, found) = (hash(&engine, b"a", b"input"), _mm_getcsr());
                _mm_setcsr(saved);
                (set, found, result)
            };
            assert_eq!((found, result), (set, expected));
        }
    }
}

vector_tests!(
    fn the_case_on_which_a_jit_can_differ_has_one_hash_in_each_mode() {
        let case =
            vectors("randomx-cases").into_iter().find(|case| case.0["name"] == "test_f").unwrap();
        for change in [
            |it: &mut Settings| it.jit = true,
            |it: &mut Settings| it.jit = false,
            |it: &mut Settings| it.dataset = true,
        ] {
            let (engine, key_bytes) = (engine_with(change), case.bytes("key"));
            engine.pin(&[key(&key_bytes)]);
            engine.prepare().unwrap();
            assert_eq!(hash(&engine, &key_bytes, &case.bytes("input")), case.array("hash"));
        }
    }
);
