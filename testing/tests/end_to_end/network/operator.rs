//! An operator's whole life, with Assay's two programs alone.

use super::{join_chain, new_chain};
use crate::calls::next_runtime;
use assay_testing::Node;
use sp_keyring::Sr25519Keyring::{Alice, Bob, Charlie, Dave};
use tempfile::TempDir;

fn finalized(node: &Node) -> u64 {
    node.client().json("status").number("finalized")
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn an_operator_replaces_a_lost_validator_upgrades_and_finds_a_failed_extrinsic() {
    let folder = TempDir::new().unwrap();
    let chain = &new_chain(&folder, 3);
    let alice = join_chain(chain, "--alice", &[]);
    let bob = join_chain(chain, "--bob", &[&alice]);
    let mut charlie = join_chain(chain, "--charlie", &[&alice, &bob]);
    let dave = join_chain(chain, "--validator", &[&alice, &bob]);
    dave.wait_until(|node| finalized(node) > 0);
    let client = alice.client();
    assert!(!client.json("validator list").has("missing"));

    charlie.stop("KILL");
    dave.client().json("validator register-keys --signer //Dave");
    alice.wait_until(|node| node.client().json("status").flag("stalled"));
    let missing = client.json("validator list").byte_strings("missing");
    assert_eq!(missing, [Charlie.to_raw_public()]);
    let lost = hex::encode(&missing[0]);
    let forced =
        client.json(&format!("validator force-change --remove {lost} --add //Dave --delay 2"));
    alice.wait_until(|node| finalized(node) > forced.number::<u64>("block"));
    let listed = client.json("validator list");
    assert_eq!(listed.byte_strings("validators"), [Alice, Bob, Dave].map(|it| it.to_raw_public()));

    let failed = client.failure("randomx remove-key 0a", 1, "UnknownKey");
    client.write("next.wasm", next_runtime());
    let set_in: u64 = client.json("upgrade next.wasm").number("block");
    assert!(client.json("status").number::<u64>("best") > set_in);
    dave.wait_until(|node| finalized(node) > set_in);
    let at_dave = dave.client();
    at_dave.write("next.wasm", next_runtime());
    at_dave.failure("upgrade next.wasm --dry-run", 1, "NotNewer");

    let found = at_dave.json(&format!("tx {}", failed.text("transaction")));
    assert_eq!((found.text("outcome"), found.text("code")), ("failed", "UnknownKey"));
}
