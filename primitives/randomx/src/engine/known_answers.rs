//! Hashes that the algorithm's authors published, which show that an engine works on this machine.

use super::{Cache, Fault, Machine, Memory, Settings};
use crate::{Hash, Input, Key, Version};
use std::sync::Arc;

const KEY: Key<'static> = Key(b"test key 000");
const INPUT: Input<'static> = Input(b"This is a test");
const V1: Hash = *b"\x63\x91\x83\xaa\xe1\xbf\x4c\x9a\x35\x88\x4c\xb4\x6b\x09\xca\xd9\
                    \x17\x5f\x04\xef\xd7\x68\x4e\x72\x62\xa0\xac\x1c\x2f\x0b\x4e\x3f";
const V2: Hash = *b"\x22\xec\x6b\x86\x1b\x3e\xb2\x36\x86\xb2\xef\xba\xd6\x95\x13\xc9\
                    \x67\xec\xfc\xe8\x09\x83\xdf\x66\xc9\xc5\xb4\xfb\xfb\x4c\xdb\x6f";

/// Checks the engines that `settings` choose for both versions.
pub fn check(settings: Settings) -> Result<(), Fault> {
    let machine_for = |version| {
        let cache = Cache::new(KEY, settings, version)?;
        Machine::new(Memory::Light(Arc::new(cache)))
    };
    let mut machine = machine_for(Version::V1)?;
    check_batch(&mut machine, Version::V1, &[V1])?;
    if settings.uses_library(Version::V1) {
        // One cache at a time is enough.
        drop(machine);
        machine = machine_for(Version::V2)?;
    } else {
        // A batch of four runs other compiled code than one hash does.
        check_batch(&mut machine, Version::V1, &[V1; 4])?;
    }
    check_batch(&mut machine, Version::V2, &[V2])
}

fn check_batch(machine: &mut Machine, version: Version, answers: &[Hash]) -> Result<(), Fault> {
    let hashes = machine.hash_batch(version, &vec![INPUT; answers.len()])?;
    (hashes == answers).then_some(()).ok_or(Fault::WrongAnswer)
}

/// Checks a dataset against its cache, since fast mode runs other compiled code again.
pub fn check_agreement(light: Memory, fast: Memory) -> Result<(), Fault> {
    let hash_from = |memory| Machine::new(memory)?.hash_batch(Version::V1, &[INPUT]);
    (hash_from(light)? == hash_from(fast)?).then_some(()).ok_or(Fault::WrongAnswer)
}
