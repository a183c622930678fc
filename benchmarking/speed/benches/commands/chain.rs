//! The commands for accounts and validators, none of which has an input that grows.

use crate::{floor::Floor, runner::Runner};

pub fn run(runner: &mut Runner) {
    let none = Floor::default();
    runner.client("completions", "bash", none);
    runner.client("account new", "secret", none);
    runner.client("account address", "//Bob", none);

    runner.start_node();
    runner.client("account balance", "//Bob", none);
    runner.client("account transfer", "//Bob 1ASY", none);
    runner.client("call", "System.remark{remark:0x00}", none);
    runner.client("validator list", "", none);
    runner.client("validator register-keys", "--signer //Bob", none);
    runner.client("validator add", "//Bob", none);
    runner.rejected("validator remove", "//Dave");
    runner.rejected("validator rotate-keys", "--signer //Bob");
    runner.rejected("validator force-change", "--add //Dave");
}
