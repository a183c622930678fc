//! The relays and the relayer, against stand-ins for the other chains' nodes, and against a real Zebra.

mod defaults;
mod files;
mod follower;
mod monero;
mod server;
mod sources;
mod zcash;
mod zcash_daemon;
mod zebra;

use assay_testing::Client;

/// Runs `relay prove` with `arguments`, and keeps the proof as `proof.json`.
#[track_caller]
fn prove(client: &Client, arguments: &str) {
    let run = client.run(&format!("relay prove {arguments}"), &[]);
    assert_eq!(run.code, 0, "{}", run.errors);
    client.write("proof.json", run.output);
}
