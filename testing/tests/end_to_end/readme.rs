//! The commands that the README shows.

use assay_testing::{Client, free_port, program};
use std::{fs, os::unix::fs::PermissionsExt, process::Command};

const README: &str = include_str!("../../../README.md");
const CI: &str = include_str!("../../../.ci/run");

#[test]
fn every_command_in_the_readme_runs() {
    let blocks = README.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let (scripts, commands): (Vec<_>, Vec<_>) =
        blocks.flat_map(str::lines).partition(|line| line.starts_with("scripts/"));
    // These build the project and run this very test, so it is CI that runs them.
    for script in scripts.iter().filter_map(|line| line.split(' ').next()) {
        assert!(CI.lines().any(|line| line.starts_with(script)), "{script}");
    }

    // The programs are where the README says, and keep to loopback and to a port of their own.
    let (client, port) = (Client::offline(), free_port());
    let node_flags = format!(
        "--rpc-port {port} --base-path chain --no-telemetry --no-mdns --no-prometheus --listen-addr /ip4/127.0.0.1/tcp/0"
    );
    fs::create_dir_all(client.folder().join("target/release")).unwrap();
    for (name, flags) in
        [("assay-node", node_flags), ("assay", format!("--url ws://127.0.0.1:{port}"))]
    {
        let path = client.folder().join("target/release").join(name);
        fs::write(&path, format!("#!/bin/sh\nexec {:?} \"$@\" {flags}\n", program(name))).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let script =
        format!("set -eo pipefail\ntrap 'kill $(jobs -p); wait' EXIT\n{}", commands.join("\n"));
    let mut shell = Command::new("timeout");
    let run =
        shell.args(["300", "bash", "-c", &script]).current_dir(client.folder()).output().unwrap();
    let output = String::from_utf8_lossy(&run.stdout);
    assert!(
        run.status.success() && output.contains("member") && output.contains("earned"),
        "{run:?}"
    );
}
