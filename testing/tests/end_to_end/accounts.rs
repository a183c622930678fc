//! Everyday work: funding an account, amounts, and finding what is on chain.

use crate::{node_commands::node, raw};
use assay_runtime::config::{EXISTENTIAL_DEPOSIT, UNIT};
use assay_testing::{Client, Node};
use codec::Encode;
use serde_json::json;
use sp_core::bytes::to_hex;
use sp_keyring::{
    Ed25519Keyring,
    Sr25519Keyring::{Alice, Bob},
};
use sp_runtime::generic::Era;
use std::fs;
use tempfile::TempDir;

fn text(client: &Client, arguments: &str) -> String {
    let run = client.run(arguments, &[]);
    assert_eq!(run.code, 0, "{run:?}");
    String::from_utf8(run.output).unwrap()
}

#[test]
fn amounts_are_typed_in_tokens_or_the_smallest_unit() {
    let node = Node::instant();
    let client = node.client();
    for (typed, amount) in [
        ("1.5", 3 * UNIT / 2),
        ("2asy", 2 * UNIT),
        ("0.000000000001", 1),
        ("7000000000", 7_000_000_000),
    ] {
        let before = raw::balances(&node, Bob)[0];
        let sent = client.json(&format!("account transfer //Bob {typed}"));
        assert_eq!(
            (sent.number("amount"), raw::balances(&node, Bob)[0]),
            (amount, before + amount)
        );
    }
    assert!(client.message("account transfer //Bob 7", 2, "InvalidAmount").contains("write 7ASY"));

    let height = node.height();
    for (arguments, exit_code, code) in [
        ("//Bob 2.0", 2, "Usage"),
        ("//Bob 1,5", 2, "Usage"),
        ("//Bob 2DOT", 2, "InvalidAmount"),
        ("//Bob 1e3", 2, "Usage"),
        ("//Bob 0.0000000000001", 2, "InvalidAmount"),
        (&format!("//Bob {}ASY", "9".repeat(30)), 2, "InvalidAmount"),
        ("//Alice 1ASY", 2, "Usage"),
        ("//Bob 999999999999ASY", 1, "InsufficientBalance"),
        ("//Nobody 0.000001", 1, "ExistentialDeposit"),
    ] {
        client.failure(&format!("account transfer {arguments}"), exit_code, code);
    }
    assert_eq!(node.height(), height);
}

#[test]
fn a_tip_is_paid_on_top_of_the_fee() {
    let node = Node::instant();
    let before = raw::balances(&node, Alice)[0];
    let fee: u128 = node.client().json("account transfer //Bob 1ASY --tip 0.25").number("fee");
    assert!((UNIT / 4..UNIT / 3).contains(&fee), "{fee}");
    assert_eq!(raw::balances(&node, Alice)[0], before - UNIT - fee);
}

#[test]
fn tries_and_jobs_are_listed_with_addresses_and_tokens() {
    let node = Node::instant();
    let client = node.client();
    assert!(client.json("trie list").list("tries").is_empty());
    assert!(client.json("job list").list("jobs").is_empty());
    client.json("trie create --plain");
    client.json("trie create --signer //Bob");
    let root = client.json("trie set 1 alice savings 250 --signer //Bob");
    client.json(
        "job create --scheme equihash --params 48,5 --difficulty 1 --reward 0.5 --budget 1ASY",
    );
    client.json("job mine 0 --shares 1 --signer //Bob");

    let bob = Bob.to_account_id();
    assert_eq!(client.json("trie list").list("tries").len(), 3);
    let [trie] = &client.json(&format!("trie list --owner {bob}")).list("tries")[..] else {
        panic!()
    };
    assert_eq!((trie.number("id"), trie.text("root")), (1, root.text("root")));
    assert_eq!(trie.text("owner"), hex::encode(&bob));
    let [job] = &client.json("job list").list("jobs")[..] else { panic!() };
    assert_eq!((job.text("status"), job.number("paid")), ("open", UNIT / 2));

    assert!(text(&client, "trie list").contains(&bob.to_string()));
    let shown = text(&client, "job show 0");
    assert!(shown.contains("0.5 ASY") && shown.contains(&bob.to_string()), "{shown}");
    // What is shown can be typed.
    let proof = client.json("job prove 0 --signer //Bob");
    client.write("proof", proof.0.to_string());
    let root = proof.text("root");
    client.json(&format!(
        "trie verify proof --root {root} --hex --key {bob} --value {bob} --weight 1"
    ));
}

#[test]
fn a_real_secret_goes_from_an_empty_account_to_a_proof_on_a_live_chain() {
    let [root, user] = ["root", "user"].map(|_| TempDir::new().unwrap());
    let secret = |folder: &TempDir| folder.path().join("secret").display().to_string();
    let [root_address, address] = [&root, &user].map(|folder| {
        let made = Client::offline().json(&format!("account new {}", secret(folder)));
        made.text("address").to_owned()
    });
    let validator = format!("{},{}", Alice.to_account_id(), Ed25519Keyring::Alice.to_account_id());
    let lists =
        format!("--validator {validator} --sudo {root_address} --balance {root_address}=100");
    let spec = root.path().join("live.json");
    // The development keys can validate a live chain only if its file is edited.
    let local = node(&root, &format!("new-chain-spec --local --name Live --id live {lists}"));
    fs::write(&spec, local.unwrap().replace("\"Local\"", "\"Live\"")).unwrap();
    let flags =
        "--alice --force-authoring --no-hardware-benchmarks --unsafe-force-node-key-generation";
    let node = Node::start(&format!("--chain {} {flags}", spec.display()));
    let client = node.client();
    let signed = |folder, command: &str| format!("{command} --signer-file {}", secret(folder));

    client.failure("trie create", 2, "InvalidSigner");
    client.failure("account balance", 2, "Usage");
    let bob = Bob.to_account_id();
    for spelling in ["//Bob".into(), bob.to_string(), hex::encode(&bob)] {
        client.failure(&signed(&root, &format!("account transfer {spelling} 1ASY")), 2, "Usage");
    }
    assert_eq!(client.json(&signed(&user, "account balance")).text("free"), "0");
    client.failure(&signed(&user, "trie create"), 1, "CannotPayFee");
    client.json(&signed(&root, &format!("account transfer {address} 5ASY")));
    assert_eq!(client.json(&format!("account balance {address}")).number::<u128>("free"), 5 * UNIT);

    client.json(&signed(&user, "trie create"));
    client.write("list.csv", "address,amount\nann,1.25\nbo,20\n");
    let import = "trie import 0 list.csv --key-column address --weight-column amount --decimals 2";
    let imported = client.json(&signed(&user, &format!("{import} --wait finalized")));
    client.write("proof", client.run("trie prove --id 0 --key ann", &[]).output);
    let trusted = imported.text("root");
    client.json(&format!("trie verify proof --root {trusted} --key ann --value= --weight 125"));
    assert!(client.json(&format!("account balance {address}")).number::<u128>("held") > 0);
}

#[test]
fn sending_everything_cannot_be_replayed_against_later_funds() {
    let node = Node::instant();
    let client = node.client();
    client.json("account transfer //Guest 5ASY");
    let block = client.json("account transfer //Bob --all --signer //Guest").number("block");
    let left = client.json("account balance //Guest");
    assert!(left.number::<u128>("free") >= EXISTENTIAL_DEPOSIT && left.number::<u32>("nonce") == 1);

    client.json("account transfer //Guest 5ASY");
    let sent = raw::block_at(&node, block).extrinsics.pop().unwrap().encode();
    let reply = node.rpc("author_submitExtrinsic", json!([to_hex(&sent, false)]));
    assert!(reply.has("error"), "{reply:?}");

    client.failure("account transfer //Bob 1ASY --close --signer //Guest", 2, "Usage");
    let closed = client.json("account transfer //Bob --all --close --signer //Guest");
    assert!(matches!(raw::era_of_last(&node, closed.number("block")), Era::Mortal(16, _)));
    assert_eq!(client.json("account balance //Guest").number::<u32>("nonce"), 0);
}
