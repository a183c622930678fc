//! The commands that the README and the walkthroughs show.

use assay_testing::{free_port, program};
use std::{
    env, fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::Command,
};
use tempfile::TempDir;

const README: &str = include_str!("../../../README.md");
const WALKTHROUGHS: &str = include_str!("../../../docs/walkthroughs.md");
const CI: &str = include_str!("../../../.ci/run");

fn commands_in(page: &str) -> impl Iterator<Item = &str> {
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.flat_map(str::lines)
}

/// Puts the programs in `folder`, wrapped so that they keep to loopback and to a port of their own.
fn install_programs(folder: &Path) {
    let port = free_port();
    let node = format!(
        "case $1 in --*) set -- \"$@\" --rpc-port {port} --no-telemetry --no-mdns --no-prometheus \
         --no-hardware-benchmarks --listen-addr /ip4/127.0.0.1/tcp/0;; esac"
    );
    let client = format!("set -- \"$@\" --url ws://127.0.0.1:{port}");
    fs::create_dir_all(folder).unwrap();
    for (name, add_flags) in [("assay-node", node), ("assay", client)] {
        let path = folder.join(name);
        let script = format!("#!/bin/sh\n{add_flags}\nexec {:?} \"$@\"\n", program(name));
        fs::write(&path, script).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

/// Runs `commands` in a stand-in for a built clone, and returns what they print.
#[track_caller]
fn run<'a>(commands: impl IntoIterator<Item = &'a str>) -> String {
    let clone = TempDir::new().unwrap();
    let programs = clone.path().join("target/release");
    install_programs(&programs);
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    symlink(examples, clone.path().join("examples")).unwrap();

    let commands = Vec::from_iter(commands).join("\n");
    let commands = commands.replace("127.0.0.1:3333", &format!("127.0.0.1:{}", free_port()));
    let script = format!("set -eo pipefail\ntrap 'kill $(jobs -p); wait' EXIT\n{commands}");
    let run = Command::new("timeout")
        .args(["300", "bash", "-c", &script])
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
        .env("TMPDIR", clone.path())
        .current_dir(clone.path())
        .output()
        .unwrap();
    assert!(run.status.success(), "{run:?}");
    String::from_utf8(run.stdout).unwrap()
}

#[track_caller]
fn assert_walkthrough_prints(heading: &str, expected: &str) {
    let section = WALKTHROUGHS.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let output = run(commands_in(section));
    assert!(output.contains(expected), "{output}");
}

#[test]
fn every_command_in_the_readme_runs() {
    let (scripts, commands): (Vec<_>, Vec<_>) =
        commands_in(README).partition(|line| line.starts_with("scripts/"));
    // These build the project and run this very test, so it is CI that runs them.
    for script in scripts.iter().filter_map(|line| line.split(' ').next()) {
        assert!(CI.lines().any(|line| line.starts_with(script)), "{script}");
    }
    let output = run(commands);
    for expected in ["runtime_version", "9df42020b0fdb9c7", "valid", "verify_chain"] {
        assert!(README.contains(expected) && output.contains(expected), "{expected}: {output}");
    }
}

#[test]
fn a_developer_confirms_a_payment() {
    assert_walkthrough_prints("Confirm a Zcash payment", "150000000");
}

#[test]
fn a_publisher_proves_a_balance() {
    assert_walkthrough_prints("Publish balances", "1.25");
}

#[test]
fn a_miner_is_paid() {
    assert_walkthrough_prints("Be paid for work", "earned");
}

#[test]
fn a_rig_is_paid() {
    assert_walkthrough_prints("Mine with many rigs", "attic");
}

#[test]
fn an_operator_starts_a_network() {
    assert_walkthrough_prints("Start a network", "finalized");
}
