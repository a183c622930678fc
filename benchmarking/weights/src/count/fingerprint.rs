//! Names the native code that a benchmark's time depends on, which counting cannot see into.

use super::Counts;
use assay_cpu::Cap;
use assay_reference::Profile;
use std::collections::BTreeMap;

/// Each piece of native code by its name, with a text that changes when it does.
pub type Fingerprints = BTreeMap<String, String>;

/// The fingerprints of the executor, and of each of Assay's host functions that `counts` has calls of.
pub fn fingerprints<'a>(
    counts: impl IntoIterator<Item = &'a Counts>,
    profile: &Profile,
) -> Fingerprints {
    let randomx = format!("{} on {} threads", env!("RANDOMX_FINGERPRINT"), profile.threads());
    let host_code = [
        ("ext_assay_equihash_", "native Equihash", env!("EQUIHASH_FINGERPRINT")),
        ("ext_assay_hash_chain_", "native hash chains", env!("HASH_CHAIN_FINGERPRINT")),
        ("ext_assay_randomx_", "native RandomX", &randomx),
    ];
    let executor = ("executor".into(), env!("EXECUTOR_FINGERPRINT").into());
    let mut fingerprints = Fingerprints::from([executor]);
    for function in counts.into_iter().flat_map(|counts| counts.host_calls.keys()) {
        for (prefix, name, code) in host_code {
            if function.starts_with(prefix) {
                fingerprints.insert(name.into(), format!("{code} under {}", Cap::current()));
            }
        }
    }
    fingerprints
}

/// The fingerprints of the benchmarks of storage.
pub fn of_database() -> Fingerprints {
    [("database".into(), env!("DATABASE_FINGERPRINT").into())].into()
}
