//! Real wallets' proofs of real payments.

use crate::program::{Program, wallet};
use assay_formats::relay_proof::ProofFile;
use assay_monero::{PaymentProof, Proof, synthetic::Wallet};
use assay_runtime::{Runtime, RuntimeCall};
use assay_testing::{Client, Node, assert_loopback_alone, free_port, program};
use codec::Encode;
use frame_support::instances::Instance1;
use serde_json::{Value, json};
use std::{fs, process::Command, time::UNIX_EPOCH};

const XMR: u64 = 1_000_000_000_000;
const ON_REGTEST: &str = "--network regtest --max-age 200000 --confirmations 3";
const MESSAGE: &str = "order-1042";

/// Each kind of transaction that a wallet makes, and what it pays to the first address.
fn kinds_of_transfer([main, first, second]: &[String; 3]) -> [Vec<(&String, u64)>; 5] {
    [
        vec![(first, 5 * XMR / 4)],
        vec![(main, 7)],
        vec![(second, XMR), (first, 20), (main, 300), (second, 4_000)],
        vec![(main, 11), (first, 20), (main, 500)],
        vec![(first, 9); 15],
    ]
}

fn wallet_proof(wallet: &Program, txid: &str, address: &str) -> String {
    let request = json!({"txid": txid, "address": address, "message": MESSAGE});
    wallet.call("get_tx_proof", request).text("signature").into()
}

/// The one-time keys of the outputs that a wallet has found in a transaction, with their amounts.
fn found_by(wallet: &Program, txid: &str) -> Vec<(String, u64)> {
    let transfers =
        wallet.call("incoming_transfers", json!({"transfer_type": "all"})).list("transfers");
    let of_transaction = transfers.iter().filter(|it| it.text("tx_hash") == txid);
    of_transaction.map(|it| (it.text("pubkey").into(), it.number("amount"))).collect()
}

#[test]
#[ignore = "needs monerod, and a network namespace"]
fn the_chain_gives_the_exact_amount_from_the_senders_proof_and_from_the_recipients() {
    assert_loopback_alone();
    let node = Node::instant();
    let client = node.client();
    let daemon = Program::daemon(client.folder(), free_port(), " --rpc-ssl=disabled");
    let [(customer, miner), (shop, main)] = ["customer", "shop"].map(|name| {
        fs::create_dir(client.folder().join(name)).unwrap();
        wallet(&client.folder().join(name), &daemon)
    });
    let subaddress =
        || shop.call("create_address", json!({"account_index": 0})).text("address").into();
    let addresses = [main, subaddress(), subaddress()];

    let mut time = UNIX_EPOCH.elapsed().unwrap().as_secs() - 100_000;
    let mut mine = |count| {
        for _ in 0..count {
            time += 120;
            daemon.mine(&miner, time);
        }
    };
    mine(100);
    customer.call("refresh", json!({}));
    let transfers = kinds_of_transfer(&addresses);
    let txids = transfers.each_ref().map(|payments| {
        let destinations =
            payments.iter().map(|(to, amount)| json!({"address": to, "amount": amount}));
        let transfer = json!({"destinations": destinations.collect::<Value>()});
        customer.call("transfer", transfer).text("tx_hash").to_owned()
    });
    mine(10);
    for wallet in [&customer, &shop] {
        wallet.call("refresh", json!({}));
    }
    let monerod = format!("http://127.0.0.1:{}", daemon.port);
    let from = format!("monero --from {monerod}");
    client.write("monero_tx_proof", wallet_proof(&customer, &txids[0], &addresses[1]));
    let variables = [
        ("monerod", &monerod[..]),
        ("height", "100"),
        ("txid", &txids[0]),
        ("address", &addresses[1]),
    ];
    assert!(follow_the_walkthrough(&client, &node, &variables).contains("1250000000000"));

    for (payments, txid) in transfers.iter().zip(&txids).rev() {
        let address = payments[0].0;
        let amounts: Vec<_> =
            payments.iter().filter(|(to, _)| *to == address).map(|it| it.1).collect();
        for wallet in [&shop, &customer] {
            client.write("wallet.txt", wallet_proof(wallet, txid, address));
            let proof = client.run(&proving(&from, txid, address, MESSAGE), &[]);
            assert_eq!(proof.code, 0, "{payments:?}: {}", proof.errors);
            client.write("proof.json", proof.output);
            let checked = client.json(&checking(address, "--submit"));
            assert_eq!(
                checked.number::<u64>("amount"),
                amounts.iter().sum::<u64>(),
                "{payments:?}"
            );
            assert_eq!(checked.list("outputs").len(), amounts.len());
            let found = found_by(&shop, txid);
            for output in checked.list("outputs") {
                assert!(found.contains(&(output.text("key").into(), output.number("amount"))));
            }
        }
    }

    // The files are now those of the customer's 1.25 XMR.
    let [_, paid, other] = &addresses;
    let integrated = shop.call("make_integrated_address", json!({}));
    client.failure(
        &proving(&from, &txids[0], integrated.text("integrated_address"), MESSAGE),
        2,
        "IntegratedAddress",
    );
    client.failure(&proving(&from, &txids[0], other, MESSAGE), 1, "WrongSignature");
    client.failure(&proving(&from, &txids[0], paid, "order-1043"), 1, "WrongSignature");
    client.failure(&proving(&from, &txids[1], paid, MESSAGE), 1, "WrongSignature");
    assert_only_the_true_claim_passes(&client, paid, other);
    assert_the_chain_refuses_changed_proofs(&client);
}

fn proving(from: &str, txid: &str, address: &str, message: &str) -> String {
    format!(
        "relay prove {from} --txid {txid} --address {address} --wallet-proof wallet.txt --message {message}"
    )
}

fn checking(address: &str, flags: &str) -> String {
    format!("relay check monero proof.json {ON_REGTEST} --address {address} {flags}")
}

fn assert_only_the_true_claim_passes(client: &Client, paid: &str, other: &str) {
    let checked = client.json(&checking(paid, &format!("--amount 1.25XMR --message {MESSAGE}")));
    assert_eq!((checked.text("amount"), checked.text("message")), ("1250000000000", MESSAGE));
    for (address, flags) in
        [(other, "--wait-for"), (paid, "--amount 1.250000000001"), (paid, "--message order")]
    {
        client.failure(&checking(address, flags), 1, "ClaimMismatch");
    }
    client.failure(&format!("relay check monero proof.json {ON_REGTEST}"), 2, "Usage");
}

/// These go to the chain as they are, since `relay check` would refuse them itself.
fn assert_the_chain_refuses_changed_proofs(client: &Client) {
    type Change = fn(&mut PaymentProof);
    let changes: [(Change, &str); 3] = [
        (|it| it.address = Wallet::new(1, true).address, "WrongSignature"),
        (|it| it.message[0] ^= 1, "WrongSignature"),
        // The base ends with two encrypted amounts, and then two commitments.
        (
            |it| it.base.iter_mut().rev().skip(64).take(16).for_each(|byte| *byte ^= 1),
            "OtherTransaction",
        ),
    ];
    for (change, code) in changes {
        let mut proof = Proof::read(&client.folder().join("proof.json")).unwrap();
        change(proof.payment.as_mut().unwrap());
        let call = pallet_monero_relay::Call::<Runtime, Instance1>::confirm {
            proof: proof.into(),
            confirmations: 1,
        };
        let call = hex::encode(RuntimeCall::from(call).encode());
        assert!(client.failure(&format!("call 0x{call}"), 1, code).has("block"));
    }
}

/// Runs the manual's commands, with the flags that a private network needs.
fn follow_the_walkthrough(client: &Client, node: &Node, variables: &[(&str, &str)]) -> String {
    let walkthroughs = include_str!("../../../docs/walkthroughs.md");
    let section = walkthroughs.split("## Confirm a Monero payment").nth(1).unwrap();
    let commands = section.split("```sh").nth(1).unwrap().split("```").next().unwrap();
    let wrapper = format!(
        "#!/bin/sh\ncase $2 in start) flags='--seed-epoch 64 --seed-lag 16';;\n\
         check) flags='--network regtest --max-age 200000';; esac\nexec {:?} \"$@\" $flags --url {}\n",
        program("assay"),
        node.url()
    );
    client.write("assay", wrapper);
    let script = format!(
        "set -e; chmod +x assay; PATH=.:$PATH; trap 'kill $(jobs -p); wait' EXIT{commands}"
    );
    let mut shell = Command::new("timeout");
    shell.args(["120", "bash", "-c", &script]).envs(variables.iter().copied());
    let run = shell.current_dir(client.folder()).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    String::from_utf8(run.stdout).unwrap()
}
