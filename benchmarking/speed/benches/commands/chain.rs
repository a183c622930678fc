//! The commands for accounts, blocks and validators, none of which has an input that grows.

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
    let transaction = runner.reply().text("transaction").to_owned();
    runner.client("tx", &transaction, none);
    runner.client("block", "", none);
    runner.client("status", "", none);
    runner.write("runtime.wasm", assay_runtime::WASM_BINARY.unwrap());
    runner.rejected("upgrade", "runtime.wasm");
    runner.client("validator list", "", none);
    runner.client("validator register-keys", "--signer //Bob", none);
    runner.client("validator add", "//Bob", none);
    runner.rejected("validator remove", "//Dave");
    runner.rejected("validator rotate-keys", "--signer //Bob");
    runner.rejected("validator force-change", "--add //Dave");
}
