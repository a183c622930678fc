//! The node's commands, on a chain whose blocks have filled a trie.

use crate::{floor::Floor, runner::Runner, tables::write_table};
use assay_testing::Node;

pub fn run(runner: &mut Runner) {
    keys_and_specifications(runner);

    let table = write_table(runner, 1_000 * runner.scale);
    // Only blocks that Aura has sealed can be imported.
    runner.node = Some(Node::start_in(&runner.path("chain"), "--dev"));
    runner.prepare("trie create");
    runner.prepare("trie import 0 table.csv");
    runner.node.take().unwrap().stop("TERM");

    let none = Floor::default();
    let chain = "--dev --base-path chain";
    runner.node_command("chain-info", chain, none);
    runner.node_command("check-block", &format!("{chain} 2"), none);
    runner.node_command("export-state", chain, none);
    runner.node_command("export-blocks", &format!("{chain} --binary"), none);
    runner.keep_output("blocks");
    let blocks = runner.reading("blocks") + table;
    runner.node_command("import-blocks", "--dev --base-path copy --binary blocks", blocks);
    runner.node_command("revert", "--dev --base-path copy 1", none);
    runner.node_command("purge-chain", &format!("{chain} -y"), none);
}

fn keys_and_specifications(runner: &mut Runner) {
    let none = Floor::default();
    runner.node_command("key generate", "", none);
    runner.node_command("key generate-node-key", "--file node-key", none);
    runner.node_command("key inspect-node-key", "--file node-key", none);
    let insert = "--chain dev --base-path keys --key-type aura --scheme sr25519 --suri //Bob";
    runner.node_command("key insert", insert, none);
    runner.node_command("key inspect", "//Bob --scheme ed25519 --output-type json", none);
    let grandpa = runner.reply().text("publicKey").to_owned();

    runner.node_command("build-spec", "--dev --base-path keys --raw", none);
    runner.node_command("export-chain-spec", "--chain dev --raw", none);
    let aura = sp_keyring::Sr25519Keyring::Bob.to_account_id();
    let mut chain = format!("--name Ours --id ours --local --validator {aura},{grandpa}");
    chain += &format!(" --sudo {aura} --balance {aura}=1000");
    for _ in 0..500 * runner.scale {
        chain += &format!(" --balance {}=1", runner.random_hex(32));
    }
    runner.node_command("new-chain-spec", &chain, none);
}
