//! The commands that make and check proofs of work.

use crate::{floor::Floor, runner::Runner};
use assay_equihash::Params;
use assay_zcash::synthetic::{ZCASH_HEADER, header_proof};

pub fn run(runner: &mut Runner) {
    runner.start_node();
    equihash(runner);
    hash_chain(runner);
    randomx(runner);
    jobs(runner);
}

/// Checks a proof on this machine, and then on chain.
fn verify_and_submit(runner: &mut Runner, kind: &str, arguments: &str, floor: Floor) {
    runner.client(&format!("verify {kind}"), arguments, floor);
    runner.client(&format!("submit {kind}"), arguments, Floor::default());
}

fn equihash(runner: &mut Runner) {
    let nonces = runner.scale;
    let solve = format!("--input {} --nonces {nonces}", runner.random_hex(108));
    runner.client("solve", &solve, Floor::equihash(Params::N200K9, nonces));

    let proof = header_proof();
    runner.write("input", hex::encode(proof.input));
    runner.write("solution", hex::encode(proof.solution));
    runner.write("header", hex::encode(ZCASH_HEADER));
    let floor = Floor { blake2b_blocks: 512, ..Floor::default() };
    verify_and_submit(runner, "equihash", "--input input --solution solution", floor);
    verify_and_submit(runner, "zcash", "header --network testnet", floor);
}

fn hash_chain(runner: &mut Runner) {
    let iterations = 200_000 * runner.scale;
    let chain =
        format!("--start {} --iterations {iterations} --every 10000", runner.random_hex(32));
    runner.client("hash-chain run", &chain, Floor::sha256(iterations));
    runner.keep_output("chain.json");
    verify_and_submit(runner, "hash-chain", "chain.json", Floor::sha256(iterations));
}

fn randomx(runner: &mut Runner) {
    let none = Floor::default();
    let key = runner.random_hex(32);
    runner.client("randomx add-key", &key, none);
    let input = format!("--key {key} --input {}", runner.random_hex(76));
    runner.client("randomx hash", &input, Floor::randomx(1));
    let easiest = format!("{input} --difficulty 1");
    runner.client("randomx mine", &easiest, Floor::randomx(1));
    verify_and_submit(runner, "randomx", &easiest, Floor::randomx(1));
    // Versions, a time, a parent with a nonce and a root, and one transaction.
    let blob = format!("1010{}{}01", "8080808006", runner.random_hex(68));
    let block = format!("{blob} --seed {key} --difficulty 1");
    verify_and_submit(runner, "monero", &block, Floor::randomx(1));

    runner.client("randomx keys", "", none);
    runner.client("randomx enable-v2", "", none);
    runner.client("randomx remove-key", &key, none);
    runner.prepare(&format!("randomx add-key {key}"));
    runner.client("randomx retire-key", &key, none);
    // An active key would have the node build a dataset beside the commands that follow.
    runner.rejected("randomx set-resident", &key);
    runner.rejected("randomx clear-resident", "");
}

fn jobs(runner: &mut Runner) {
    let none = Floor::default();
    let shares = 20 * runner.scale;
    let job = "--scheme equihash --params 96,5 --difficulty 1 --reward 1ASY";
    let job = format!("{job} --budget {shares}ASY");
    runner.client("job create", &job, none);
    runner.client("job add-places", "0 10", none);
    // A nonce has two solutions on average.
    let search = Floor::equihash(Params::N96K5, shares / 2);
    runner.client("job mine", &format!("0 --shares {shares} --signer //Bob"), search);
    runner.client("job show", "0", none);
    runner.client("job close", "0", none);
    runner.client("job prove", "0 --signer //Bob", none);
    runner.rejected("job clear", "0");
    for _ in 0..10 * runner.scale {
        runner.prepare(&format!("job create {job}"));
    }
    runner.client("job list", "", none);
}
