//! Headers, forks and logins.

use crate::program::{Program, wallet};
use assay_testing::{Client, Node, Record, assert_loopback_alone, free_port, http};
use serde_json::json;
use std::{path::Path, process::Command, time::UNIX_EPOCH};

/// Follows over TLS, with a Digest login.
fn follow_securely(client: &Client, port: u16, login: &str, trusted: &str) -> Record {
    let mut command = client
        .command(&format!("--json relay follow monero --from https://127.0.0.1:{port} --once"));
    command
        .env("ASSAY_SOURCE_LOGIN", login)
        .env("SSL_CERT_FILE", trusted)
        .env_remove("SSL_CERT_DIR");
    Record::parse(&String::from_utf8_lossy(&command.output().unwrap().stdout))
}

fn make_certificate(folder: &Path, name: &str) {
    let arguments = format!(
        "req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    );
    let made = Command::new("openssl").args(arguments.split(' ')).current_dir(folder).output();
    assert!(made.unwrap().status.success());
}

#[test]
#[ignore = "needs monerod, and a network namespace"]
fn a_real_transaction_is_confirmed_across_a_seed_change_until_its_block_is_orphaned() {
    assert_loopback_alone();
    let node = Node::instant();
    let client = node.client();
    let port = free_port();
    let daemon = Program::daemon(client.folder(), port, " --rpc-ssl=disabled");
    let (wallet, address) = wallet(client.folder(), &daemon);
    let from = format!("monero --from http://127.0.0.1:{port}");
    let follow = || client.json(&format!("relay follow {from} --once"));

    // Blocks a little faster than they should be keep the difficulty above 1, and rising.
    let mut time = UNIX_EPOCH.elapsed().unwrap().as_secs() - 100_000;
    let mut mine = |daemon: &Program, count| {
        for _ in 0..count {
            time += if daemon.tip().number::<u32>("height") < 75 { 120 } else { 10 };
            daemon.mine(&address, time);
        }
    };
    mine(&daemon, 90);
    client.json(&format!("relay start {from} --height 0 --seed-epoch 64 --seed-lag 16"));
    assert_eq!(follow().text("hash"), daemon.tip().text("hash"));
    assert!(daemon.tip().number::<u64>("difficulty") > 1);
    assert_eq!(node.metric("assay_randomx_cache_builds_total"), 2.0);

    wallet.call("refresh", json!({}));
    let destinations = json!([{"address": address, "amount": 1_000_000_000_000_u64}]);
    let txid =
        wallet.call("transfer", json!({"destinations": destinations})).text("tx_hash").to_owned();
    let proving = format!("relay prove {from} --txid {txid}");
    client.failure(&proving, 1, "NotMined");
    mine(&daemon, 2);
    client.write("proof.json", client.run(&proving, &[]).output);
    follow();
    let check = "relay check monero proof.json --network regtest --max-age 200000";
    client.failure(check, 1, "NotFinal");
    let checked = client.json(&format!("{check} --confirmations 2 --submit"));
    assert_eq!(
        (checked.text("txid"), checked.number("height"), checked.number("confirmations")),
        (&txid[..], 91, 2)
    );

    http(port, "/pop_blocks", Some(json!({"nblocks": 2}))).unwrap();
    daemon.call("flush_txpool", json!({}));
    mine(&daemon, 3);
    assert_eq!(follow().text("hash"), daemon.tip().text("hash"));
    client.failure(check, 1, "NotInBestChain");

    // A checkpoint can be anywhere, and proves its own coinbase.
    let tip = daemon.tip();
    client.json(&format!("relay start {from} --height 93 --seed-epoch 64 --seed-lag 16 --replace"));
    let proving = format!("relay prove {from} --txid {}", tip.text("miner_tx_hash"));
    client.write("proof.json", client.run(&proving, &[]).output);
    assert_eq!(client.json(check).0["confirmations"], 1);
    let genesis =
        daemon.call("get_block_header_by_height", json!({"height": 0})).get("block_header");
    let proving = format!("relay prove {from} --txid {}", genesis.text("miner_tx_hash"));
    client.failure(&proving, 1, "UnsupportedTransaction");

    mine(&daemon, 3);
    drop((wallet, daemon));
    ["own", "other"].into_iter().for_each(|name| make_certificate(client.folder(), name));
    let with_its_own_certificate = Program::daemon(client.folder(), port, "");
    let error = follow_securely(&client, port, "user:secret", "own.pem").get("error");
    assert!(error.text("message").contains("--rpc-ssl-certificate"), "{error:?}");
    drop(with_its_own_certificate);

    let secure = " --restricted-rpc --rpc-login=user:secret --rpc-ssl-private-key=own.key --rpc-ssl-certificate=own.pem";
    let _daemon = Program::daemon(client.folder(), port, secure);
    let code =
        |login, trusted| follow_securely(&client, port, login, trusted).get("error").get("code").0;
    assert_eq!(code("user:wrong", "own.pem"), "LoginRefused");
    assert_eq!(code("user:secret", "other.pem"), "UntrustedCertificate");
    assert_eq!(follow_securely(&client, port, "user:secret", "own.pem").0["height"], 96);
}
