//! A thousand bad proofs, and a hundred dry runs at once.

use crate::{calls::sign, raw};
use assay_cpu::Cpu;
use assay_runtime::{RuntimeCall, RuntimeEvent};
use assay_testing::Node;
use codec::Encode;
use frame_support::{dispatch::GetDispatchInfo, storage::storage_prefix};
use pallet_hash_chain::Segment;
use serde_json::json;
use sp_core::bytes::to_hex;
use sp_keyring::Sr25519Keyring::{Bob, One};
use std::thread;

const PROOFS: u32 = 1_000;
const HASHES: &str = "assay_randomx_hashes_total";
/// What docs/node.md states for a validator with one key.
const MEMORY_BOUND_MIB: u64 = 1_024;

fn bad_proof(number: u32) -> RuntimeCall {
    let (key, input) =
        (vec![0x0a].try_into().unwrap(), number.to_le_bytes().to_vec().try_into().unwrap());
    pallet_randomx::Call::verify {
        version: pallet_randomx::Version::V1,
        key,
        input,
        difficulty: u128::MAX,
    }
    .into()
}

#[track_caller]
fn assert_took_next_slot(node: &Node, number: u64) {
    let slot = |number| raw::read::<u64>(node, &storage_prefix(b"Aura", b"CurrentSlot"), number);
    assert_eq!(slot(number), slot(number - 1) + 1, "a slot before block {number} has no block");
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn bad_proofs_cause_no_hash_unless_they_pay_in_full_and_hold_up_no_block() {
    let node = Node::start("--dev");
    node.client().json("randomx add-key 0a");
    for number in 0..PROOFS {
        let reply = raw::send(&node, One, 0, bad_proof(number));
        assert!(reply.get("error").text("data").contains("Inability to pay"), "{reply:?}");
    }
    let first = node.height() + 1;
    node.wait_until(|node| node.height() >= first);
    assert_eq!(node.metric(HASHES), 0.0);

    let funds = raw::balances(&node, Bob)[0];
    for number in 0..PROOFS {
        assert!(raw::send(&node, Bob, number, bad_proof(number)).has("result"));
    }
    let (full_weight, mut refused, mut number) =
        (bad_proof(0).get_dispatch_info().call_weight, 0, first);
    while refused < PROOFS {
        number += 1;
        assert!(number < first + 100, "only {refused} proofs were taken");
        node.wait_until(|node| node.height() >= number);
        assert_took_next_slot(&node, number);
        for event in raw::events(&node, number) {
            if let RuntimeEvent::System(frame_system::Event::ExtrinsicFailed {
                dispatch_info,
                ..
            }) = event
            {
                assert!(dispatch_info.weight.all_gte(full_weight));
                refused += 1;
            }
        }
    }
    assert!(
        funds - raw::balances(&node, Bob)[0]
            >= u128::from(full_weight.ref_time()) * u128::from(PROOFS)
    );
    assert!(node.metric(HASHES) >= f64::from(PROOFS));
    println!("{} blocks, and a peak of {} MiB", number - first, node.peak_memory());
    assert!(node.peak_memory() <= MEMORY_BOUND_MIB);
}

#[test]
fn dry_runs_by_rpc_hold_up_no_block() {
    let node = Node::start("--dev --rpc-max-connections 200");
    // Block 1 is made at any point of its slot, so block 2 may miss the next one.
    node.wait_until(|node| node.height() > 2);
    // Either way, the hundred runs take several slots.
    let iterations = if Cpu::current().has_sha() { 8_000_000 } else { 1_000_000 };
    let segments = vec![Segment { iterations, checkpoint: [0; 32] }].try_into().unwrap();
    let call = pallet_hash_chain::Call::verify { start: [0; 32], segments };
    let transaction =
        sign(raw::hash_at(&node, 0), raw::spec_version(&node), Bob, 0, call.into(), None);
    let dry_run = json!(["BlockBuilder_apply_extrinsic", to_hex(&transaction.encode(), false)]);

    let first = node.height();
    thread::scope(|scope| {
        for _ in 0..100 {
            scope.spawn(|| {
                let reply = node.rpc("state_call", dry_run.clone());
                // Included, and rejected by its pallet after all the hashing.
                assert!(reply.text("result").starts_with("0x0001"), "{reply:?}");
            });
        }
    });
    let last = node.height() + 1;
    node.wait_until(|node| node.height() >= last);
    (first..=last).for_each(|number| assert_took_next_slot(&node, number));
}
