//! A chain of one's own, without editing JSON.

use crate::{node_commands::node, raw};
use assay_monero::{Network as MoneroNetwork, synthetic::Builder as MoneroBuilder};
use assay_runtime::config::UNIT;
use assay_testing::{Client, Node, Record};
use sp_core::{Pair, sr25519};
use sp_keyring::{
    Ed25519Keyring,
    Sr25519Keyring::{Alice, Bob, Charlie},
};
use std::fs;
use tempfile::TempDir;

const ALONE: &str =
    "--alice --force-authoring --no-hardware-benchmarks --unsafe-force-node-key-generation";

/// Runs the command with ALICE and BOB as accounts, and ALICE_ED as a GRANDPA key in hex.
fn new_chain_spec(arguments: &str) -> Result<String, String> {
    let arguments = arguments
        .replace("ALICE_ED", &hex::encode(Ed25519Keyring::Alice.to_raw_public()))
        .replace("ALICE", &Alice.to_account_id().to_string())
        .replace("BOB", &Bob.to_account_id().to_string());
    node(&TempDir::new().unwrap(), &format!("new-chain-spec --name Ours {arguments}"))
}

#[test]
fn a_new_chain_has_its_validator_balances_and_sudo_key() {
    let charlie = Charlie.to_account_id();
    let spec = new_chain_spec(&format!(
        "--id ours --local --validator ALICE,ALICE_ED --sudo BOB --balance BOB=5 --balance {charlie}=1000000000.000000000001"
    ));
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("ours.json");
    fs::write(&path, spec.unwrap()).unwrap();

    let node = Node::start(&format!("--chain {} {ALONE}", path.display()));
    node.client().json("randomx add-key 0a --signer //Bob --wait finalized");
    assert_eq!(raw::balances(&node, Charlie)[0], 1_000_000_000 * UNIT + 1);
}

#[test]
fn a_specification_is_raw_and_live_and_a_wrong_list_is_named() {
    let root = hex::encode([7; 32]);
    let aura = sr25519::Pair::from_seed(&[1; 32]).public();
    let grandpa = hex::encode([2; 32]);
    let live = format!("--id ours --validator {aura},{grandpa} --sudo {root} --balance {root}=5");
    for known in ["--balance BOB=5", "--balance ALICE_ED=5", "--validator ALICE,ALICE_ED"] {
        let error = new_chain_spec(&format!("{live} {known}")).unwrap_err();
        assert!(error.contains("everyone knows the secret"), "{error}");
    }
    let spec = new_chain_spec(&live);
    let spec = Record::parse(&spec.unwrap());
    assert!(spec.get("genesis").has("raw") && spec.text("chainType") == "Live");

    let half = u128::MAX / UNIT / 2 + 1;
    for (more, cause) in [
        ("--validator ALICE,ALICE_ED", "is given twice"),
        ("--validator BOB,ALICE_ED", "the GRANDPA key"),
        ("--validator ALICE_ED,ALICE", "swapped"),
        ("--validator BOB,BOB", "ed25519"),
        ("--validator BOB", "a comma"),
        ("--balance BOB=1", "is given twice"),
        ("--balance ALICE=1e21", "in digits"),
        ("--balance ALICE=1,000", "in digits"),
        ("--balance ALICE=0.0001", "minimum balance"),
        ("--balance ALICE=1.0000000000001", "more decimals"),
        ("--balance ALICEx=1", "SS58"),
        (&format!("--balance ALICE={half} --balance ALICE_ED={half}"), "add up"),
    ] {
        let arguments =
            format!("--id ours --validator ALICE,ALICE_ED --sudo BOB --balance BOB=5 {more}");
        let error = new_chain_spec(&arguments).unwrap_err();
        assert!(error.contains(cause), "{more}: {error}");
    }
    for (arguments, cause) in [("--id ours", "needs funds"), ("--id ../up", "letters")] {
        let error = new_chain_spec(&format!("{arguments} --validator ALICE,ALICE_ED --sudo BOB"));
        assert!(error.unwrap_err().contains(cause));
    }
}

#[test]
fn a_new_chain_starts_with_its_randomx_keys_and_its_checkpoint() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/relay");
    let source = format!("--headers {examples}/checkpoint.txt --network regtest --height 111");
    let printed = Client::offline().json(&format!("relay start zcash {source} --for-genesis"));
    let folder = TempDir::new().unwrap();
    let save = |name: &str, json: String| {
        fs::write(folder.path().join(name), json).unwrap();
        folder.path().join(name).display().to_string()
    };
    let checkpoint = save("zcash.json", format!("\u{feff}{}\r\n", printed.0));
    let monero = MoneroBuilder::new(3_000_000, 1_700_000_000).checkpoint(MoneroNetwork::mainnet());
    let monero = serde_json::json!({"checkpoint": hex::encode(codec::Encode::encode(&monero))});
    let monero = save("monero.json", monero.to_string());
    let chain = "--id ours --local --validator ALICE,ALICE_ED --sudo ALICE --balance ALICE=5";
    for (flags, cause) in [
        (format!("--monero-checkpoint {checkpoint}"), "no checkpoint of that chain"),
        (format!("--zcash-checkpoint {monero}"), "no checkpoint of that chain"),
        ("--randomx-key 0a --randomx-key 0x0A".into(), "given twice"),
        ("--randomx-key zz".into(), "expected hex"),
    ] {
        let error = new_chain_spec(&format!("{chain} {flags}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }

    let flags = format!("--randomx-key 0a --randomx-key 0b --zcash-checkpoint {checkpoint}");
    let spec = new_chain_spec(&format!("{chain} {flags} --monero-checkpoint {monero}")).unwrap();
    let node = Node::start(&format!("--chain {} {ALONE}", save("ours.json", spec)));
    let client = node.client();
    assert_eq!(client.json("randomx keys").get("keys").0, serde_json::json!(["0a", "0b"]));
    client.json("submit randomx --key 0b --input 00 --difficulty 1");
    assert_eq!(client.json("relay status monero").number::<u32>("height"), 3_000_000);
    let relayed = client.json(&format!("relay submit zcash {examples}/headers.txt"));
    assert_eq!(relayed.number::<u32>("height"), 117);
}
