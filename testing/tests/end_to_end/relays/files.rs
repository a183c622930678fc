//! Headers and proofs from files, and the demo's.

use super::zcash_daemon::{Block, Miner, lines, txid};
use assay_formats::relay_proof::ProofFile;
use assay_testing::{Client, Node};
use assay_zcash::{Proof, Transaction, merkle, synthetic::payment};
use std::{env, fs, path::Path};

fn start(client: &Client, history: &[Block]) {
    client.write("history.txt", lines(history));
    client.json("relay start zcash --headers history.txt --network regtest --height 111 --replace");
}

#[test]
fn a_file_may_have_blocks_forks_and_old_headers_however_it_was_saved() {
    let node = Node::instant();
    let client = node.client();
    let mut miner = Miner::new();
    let history = miner.mine(11, 0, &[]);
    let fork = miner.clone().mine(4, 1, &[]);
    let best = miner.mine(3, 0, &[]);
    let whole_block = [&fork[3].header[..], &[1], &fork[3].transactions[0]].concat();
    let clean =
        [lines(&history), lines(&best), lines(&fork[..3]), hex::encode(whole_block)].concat();

    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 7] = [
        clean.clone().into(),
        format!("\u{feff}0x{}", clean.to_uppercase().replace('\n', " \r\n\r\n")).into(),
        clean.replace('\n', "\r").into(),
        clean.lines().map(|line| format!("{{\"result\":\"{line}\"}}\n")).collect::<String>().into(),
        clean
            .lines()
            .map(|line| format!("{{\n  \"result\": \"{line}\"\n}}"))
            .collect::<String>()
            .into(),
        clean.lines().map(|line| format!("{line}\n{line}\n")).collect::<String>().into(),
        utf16,
    ];
    for contents in saved {
        start(&client, &history);
        client.write("headers.txt", contents);
        let blocks_before = node.height();
        let submitted = client.json("relay submit zcash headers.txt");
        assert_eq!(node.height(), blocks_before + 2, "one transaction for each branch");
        assert_eq!((submitted.text("hash"), submitted.number("sent")), (&fork[3].hash[..], 7));
    }
    assert_eq!(client.json("relay submit zcash headers.txt").text("fees"), "0");
}

#[test]
fn a_line_that_is_refused_is_named() {
    let node = Node::instant();
    let client = node.client();
    let mut miner = Miner::new();
    let early = miner.mine(10, 0, &[]);
    let deep_fork = miner.clone().mine(5, 1, &[]);
    start(&client, &[early, miner.mine(1, 0, &[])].concat());
    let mut best = miner.mine(4, 0, &[]);
    best[3].header[104] ^= 1;

    let first = lines(&best[..1]);
    for (contents, exit_code, code, place) in [
        (format!("{first}\nheader\n"), 2, "InvalidHex", "line 3"),
        (format!("{first}{}\n", &first[..300]), 1, "WrongHeaderLength", "line 2"),
        (" \n".into(), 2, "UnreadableInput", "no header"),
        (lines(&best[1..]), 1, "UnknownParent", "line 1"),
        (lines(&best), 1, "WrongTarget", "line 4"),
        (first.clone() + &lines(&deep_fork), 1, "ForkTooDeep", "line 2"),
    ] {
        client.write("headers.txt", contents);
        let message = client.message("relay submit zcash headers.txt", exit_code, code);
        assert!(message.contains(place), "{message}");
    }
    assert_eq!(client.json("relay status zcash").0["height"], 114);
}

/// A checkpoint's history, six more headers, and the proof of a payment in the first of those.
fn demo_files() -> [(&'static str, String); 3] {
    let mut miner = Miner::new();
    let history = miner.mine(11, 0, &[]);
    let script = [&[0x76, 0xa9, 20][..], &[0x11; 20], &[0x88, 0xac]].concat();
    let paid = payment(&[(150_000_000, &script)]);
    let blocks = [miner.mine(1, 0, std::slice::from_ref(&paid)), miner.mine(5, 0, &[])].concat();

    let txids: Vec<_> = blocks[0].transactions.iter().map(|it| txid(it)).collect();
    let proof = Proof {
        height: blocks[0].height,
        block: hex::decode(&blocks[0].hash).unwrap().try_into().unwrap(),
        index: 1,
        siblings: merkle::branch(&txids, 1).unwrap().try_into().unwrap(),
        transaction: Transaction::parse(&paid).unwrap(),
        output: Some(0),
    };
    let proof = serde_json::to_string_pretty(&proof.to_json().unwrap()).unwrap() + "\n";
    [("checkpoint.txt", lines(&history)), ("headers.txt", lines(&blocks)), ("payment.json", proof)]
}

#[test]
fn the_demos_files_are_these() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/relay");
    for (name, contents) in demo_files() {
        if env::var_os("ASSAY_RECORD").is_some() {
            fs::write(folder.join(name), &contents).unwrap();
        }
        assert_eq!(
            fs::read_to_string(folder.join(name)).unwrap(),
            contents,
            "run this with ASSAY_RECORD=1"
        );
    }
}

#[test]
fn a_proof_file_that_has_been_changed_is_refused() {
    let node = Node::instant();
    let client = node.client();
    let [(_, history), (_, headers), (_, proof)] = demo_files();
    client.write("history.txt", history);
    client.json("relay start zcash --headers history.txt --network regtest --height 111");
    assert_eq!(client.run("relay submit zcash -", headers.as_bytes()).code, 0);
    client.write("proof.json", format!("\u{feff}{}", proof.replace('\n', "\r\n")));
    let check =
        "relay check zcash proof.json --network regtest --confirmations 6 --max-age 1000000000";
    assert_eq!(client.json(check).text("amount"), "150000000");

    let amount = hex::encode(150_000_000_u64.to_le_bytes());
    for (old, new, exit_code, code) in [
        (&amount[..], "ffffffffff000000", 1, "Malformed"),
        ("\"index\": 1", "\"index\": 0", 1, "WrongBranch"),
        ("\"height\": 112", "\"height\": 113", 1, "NotInBestChain"),
        ("\"height\": 112", "\"height\": 110", 1, "TooOld"),
        ("\"output\"", "\"amount\": 5, \"output\"", 1, "Malformed"),
        ("\"version\": 1", "\"version\": 2", 2, "UnknownVersion"),
        ("}\n", "", 2, "InvalidJson"),
    ] {
        client.write("proof.json", proof.replace(old, new));
        client.failure(check, exit_code, code);
    }
}

#[test]
fn a_checkpoint_is_the_files_last_header_even_if_that_came_before() {
    let node = Node::instant();
    let client = node.client();
    let blocks = Miner::new().mine(13, 0, &[]);
    client.write("history.txt", lines(&blocks) + &lines(&blocks[10..11]));
    let start = "relay start zcash --headers history.txt --network regtest --height 111";
    client.failure(start, 1, "NotConsecutive");
}
