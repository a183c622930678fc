//! The real client against the real node.

mod accounts;
mod caches;
mod calibration;
#[path = "../support/calls.rs"]
mod calls;
mod case_files;
mod compatibility;
mod everyday;
mod imports;
mod instant_seal;
mod jobs;
mod manual;
mod network;
mod new_chain;
mod node_commands;
mod pool;
mod randomx;
#[path = "../support/raw.rs"]
mod raw;
mod relays;
mod released_proofs;
mod sending;
mod snapshots;
mod squatting;
mod start_up;
mod stopping;
mod tries;
mod upgrade;
#[path = "../support/wasm.rs"]
mod wasm;
mod weights;
mod witnessed;
mod work;

use assay_testing::Record;

/// Checks that a transaction reached a block and paid for its weight, and returns that weight.
#[track_caller]
fn paid_time(reply: &Record) -> u128 {
    assert!(reply.0["block"].as_u64().is_some_and(|block| block > 0), "{reply:?}");
    let [fee, time] = ["fee", "ref_time"].map(|field| reply.text(field).parse::<u128>().unwrap());
    assert!(fee >= time && time > 0, "{reply:?}");
    time
}
