//! What an operator sees: real slots, peers and crashes, on loopback. These take some minutes.

mod finality;
mod flood;
mod operator;
mod released;
mod signing;
mod validators;

use assay_testing::{Node, program};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use std::{fs, process::Command};
use tempfile::TempDir;

/// Writes the specification of a chain with so many development `validators`, and returns its path.
fn new_chain(folder: &TempDir, validators: usize) -> String {
    let mut command = Command::new(program("assay-node"));
    command.args(["new-chain-spec", "--local", "--name=Ours", "--id=ours"]);
    for (aura, grandpa) in Sr25519Keyring::iter().zip(Ed25519Keyring::iter()).take(validators) {
        command.arg(format!("--validator={},{}", aura.to_account_id(), grandpa.to_account_id()));
    }
    command.arg(format!("--sudo={}", Sr25519Keyring::Alice.to_account_id()));
    for funded in [Sr25519Keyring::Alice, Sr25519Keyring::Dave] {
        command.arg(format!("--balance={}=1000", funded.to_account_id()));
    }
    let spec = folder.path().join("ours.json");
    fs::write(&spec, command.output().unwrap().stdout).unwrap();
    spec.display().to_string()
}

/// Starts a node of the chain of three validators.
fn join(flags: &str, peers: &[&Node]) -> Node {
    join_chain("local", flags, peers)
}

fn join_chain(chain: &str, flags: &str, peers: &[&Node]) -> Node {
    let boot_nodes: String =
        peers.iter().map(|peer| format!(" --bootnodes {}", peer.address())).collect();
    Node::start(&format!(
        "--chain {chain} --no-hardware-benchmarks --unsafe-force-node-key-generation {flags}{boot_nodes}"
    ))
}
