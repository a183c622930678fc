//! What an operator sees: real slots, peers and crashes, on loopback. These take some minutes.

mod finality;
mod flood;
mod operator;
mod released;
mod signing;
mod validators;

use assay_testing::Node;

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
