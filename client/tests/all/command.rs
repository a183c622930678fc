//! The `assay` command, without a node.

use assay_testing::{Client, Record, vector_tests, vectors};
use assay_zcash::synthetic::ZCASH_HEADER;
use serde_json::json;
use std::net::TcpListener;

#[test]
fn data_is_taken_as_users_have_it() {
    let (client, hex) = (Client::offline(), hex::encode(ZCASH_HEADER));
    let expected = client.json(&format!("verify zcash --network testnet 0x{hex}"));
    let spaced: String =
        ZCASH_HEADER.chunks(20).map(|line| hex::encode_upper(line) + " \r\n").collect();
    let coinbase = [&[1, 0, 0, 0, 1][..], &[0; 32], &[0xff; 4], &[0; 20]].concat();
    for contents in [
        ZCASH_HEADER.to_vec(),
        format!("\u{feff}{spaced}").into(),
        format!("\u{feff}{hex}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        json!({"result": hex, "error": null, "id": 1}).to_string().into(),
        json!(hex).to_string().into(),
        [&ZCASH_HEADER[..], &[1], &coinbase].concat(),
    ] {
        client.write("header", &contents);
        assert_eq!(client.json("verify zcash --network testnet header"), expected);
        let piped = client.run("--json verify zcash --network testnet -", &contents);
        assert_eq!(Record::parse(&String::from_utf8_lossy(&piped.output)), expected);
    }
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    let client = Client::offline();
    client.write("verbose.json", json!({"result": {"hash": "00"}}).to_string());
    client.write("huge", vec![b'0'; (8 << 20) + 1]);
    client.write("padded", [&ZCASH_HEADER[..], &[1; 100]].concat());
    let (long_key, long_input) = ("00".repeat(61), "00".repeat(1025));
    for (arguments, exit_code, error_code) in [
        ("verify zcash 00", 1, "WrongHeaderLength"),
        ("verify zcash padded --network testnet", 1, "WrongHeaderLength"),
        ("verify equihash --input 00 --solution 00", 1, "WrongSolutionLength"),
        (&format!("verify monero 1010 --seed {} --difficulty 1", "00".repeat(32)), 1, "Truncated"),
        ("verify zcash 0", 2, "InvalidHex"),
        ("verify zcash missing.hex", 2, "InvalidHex"),
        ("verify zcash verbose.json", 2, "InvalidJson"),
        ("verify zcash huge", 2, "InputTooLarge"),
        ("verify zcash /dev/zero", 2, "InputTooLarge"),
        ("verify equihash --params 24,3 --input 00 --solution 00", 2, "UnsupportedParams"),
        (&format!("verify equihash --input {long_input} --solution 00"), 2, "InputTooLong"),
        (
            &format!("verify randomx --key {long_key} --input 00 --difficulty 1"),
            2,
            "InvalidKeyLength",
        ),
        (
            &format!("verify randomx --key 00 --input {long_input} --difficulty 1"),
            2,
            "InvalidInputLength",
        ),
        ("verify randomx --key 00 --input deadbeef", 2, "Usage"),
        ("submit randomx --key 00 --input deadbeef", 2, "Usage"),
        ("verify randomx --key 00 --input 00 --difficulty 0", 2, "Usage"),
        ("trie build missing.csv", 2, "UnreadableInput"),
        ("no-such-command", 2, "Usage"),
    ] {
        client.failure(arguments, exit_code, error_code);
        let for_people = client.run(arguments, &[]);
        assert!(
            for_people.code == exit_code
                && for_people.output.is_empty()
                && for_people.errors.starts_with("error: ")
        );
    }
}

#[test]
fn a_node_that_does_not_answer_is_a_local_fault() {
    let [silent, rude] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let client_of = |node: &TcpListener| Client::at(format!("ws://{}", node.local_addr().unwrap()));
    client_of(&silent).failure("randomx keys --timeout 0.2", 3, "Timeout");
    let client = client_of(&rude);
    let hanging_up = std::thread::spawn(move || drop(rude.accept()));
    client.failure("randomx keys", 3, "NodeUnreachable");
    hanging_up.join().unwrap();
}

#[test]
fn a_password_or_a_key_in_the_nodes_url_is_not_repeated() {
    let closed = format!("127.0.0.1:{}", assay_testing::free_port());
    for (url, exit_code, code) in [
        (format!("ws://user:hunter2@{closed}"), 3, "NodeUnreachable"),
        (format!("ws://{closed}/v1/hunter2?key=hunter2"), 3, "NodeUnreachable"),
        (format!("http://user:hunter2@{closed}"), 2, "InvalidUrl"),
        (format!("user:hunter2@{closed}"), 2, "InvalidUrl"),
    ] {
        let message = Client::at(url).message("randomx keys", exit_code, code);
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_closed_pipe_causes_no_panic() {
    let client = Client::offline();
    for (arguments, code) in [
        ("completions zsh", 3),
        ("solve --params 96,5 --input 00 --nonces 9", 3),
        ("verify zcash 00", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = client.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{arguments}");
    }
}

#[test]
fn a_secret_is_neither_taken_as_an_argument_nor_printed() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let (client, seed) = (
        Client::at(format!("ws://{}", silent.local_addr().unwrap())),
        format!("0x{}", "5e".repeat(32)),
    );
    client.write_secret("secret", format!("{seed}5e"));
    for flags in
        [format!("--signer {seed}"), format!("--signer-file {seed}"), "--signer-file secret".into()]
    {
        assert!(
            !client.message(&format!("trie create {flags}"), 2, "InvalidSigner").contains("5e5e")
        );
    }
}

#[test]
fn every_row_gets_a_proof_that_fits_nobody_else() {
    let client = Client::offline();
    client.write("rows.csv", "key,value,weight\ncarol,c,3\nalice,a,1\nbob,b,2\n");
    let root = client.json("trie build rows.csv").text("root").to_owned();
    for flags in ["", " --compact", " --format gob"] {
        let lines = String::from_utf8(
            client.run(&format!("trie prove --file rows.csv --all{flags}"), &[]).output,
        )
        .unwrap();
        let keys: Vec<_> =
            lines.lines().map(|line| Record::parse(line).text("key").to_owned()).collect();
        assert_eq!(keys, ["carol", "alice", "bob"]);

        client.write("bob", lines.lines().last().unwrap());
        let verify = |claim: &str| format!("trie verify bob --root {root} {claim}");
        assert_eq!(client.json(&verify("--key bob --value b --weight 2")).text("weight"), "2");
        for claim in [
            "--key alice --value a --weight 1",
            "--key bob --value a --weight 2",
            "--key bob --value b --weight 3",
            "--key bob --absent",
        ] {
            assert_eq!(client.run(&verify(claim), &[]).code, 1, "{claim}");
        }
        client.failure(&verify("--key bob"), 2, "Usage");
    }
}

vector_tests!(
    fn whole_real_blocks_are_read() {
        let client = Client::offline();
        for record in vectors("zcash-blocks") {
            client.write("block", record.bytes("block"));
            assert_eq!(
                client
                    .json(&format!("verify zcash block --network {}", record.text("network")))
                    .text("hash"),
                record.text("hash")
            );
        }
        let record =
            vectors("monero-blocks").into_iter().find(|record| record.has("blob")).unwrap();
        client.write(
            "reply.json",
            json!({"id": "0", "result": {"blob": record.text("blob"), "status": "OK"}}).to_string(),
        );
        let claim = format!(
            "--seed {} --difficulty {}",
            record.text("seed_hash"),
            record.text("achieved_difficulty")
        );
        let reply = client.json(&format!("verify monero reply.json {claim}"));
        assert_eq!(
            [reply.text("block_id"), reply.text("pow_hash")],
            [record.text("block_id"), record.text("pow_hash")]
        );
    }
);

#[test]
fn help_has_examples_and_completions_know_every_command() {
    let text = |arguments| String::from_utf8(Client::offline().run(arguments, &[]).output).unwrap();
    for help in ["--help", "solve --help", "job --help", "trie --help", "verify --help"] {
        assert!(text(help).contains("Examples:\n  assay "), "{help}");
    }
    for shell in ["completions bash", "completions zsh", "completions fish"] {
        assert!(
            ["hash-chain", "max-workers", "spill"].iter().all(|word| text(shell).contains(word))
        );
    }
}

#[test]
fn a_key_cannot_steer_the_terminal_or_reorder_the_output() {
    let client = Client::offline();
    let key = "ada\u{202e}\u{9b}2J";
    client.write("rows.csv", format!("key,value,weight\n{key},v,1\n"));
    client.write("proof.json", format!("{{\"version\":1,\"{key}\":1}}"));
    let root = client.json("trie build rows.csv").text("root").to_owned();
    let build = "snapshot build rows.csv --salt-file salt --out out --label";
    for command in [
        "trie prove --file rows.csv --all".into(),
        format!("{build} {key}"),
        format!("{build} {key} --json"),
        format!("trie verify proof.json --root {root} --key a --absent --json"),
    ] {
        let run = client.run(&command, &[]);
        let printed = String::from_utf8(run.output).unwrap() + &run.errors;
        assert!(!printed.contains(['\u{202e}', '\u{9b}']), "{command}: {printed:?}");
    }
    let proof = client.run("trie prove --file rows.csv --all", &[]).output;
    assert_eq!(Record::parse(&String::from_utf8(proof).unwrap()).text("key"), key);
}
