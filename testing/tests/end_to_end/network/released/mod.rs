//! The database that each release left opens, takes today's runtime, and keeps all that it held.

mod version_1;
mod version_2;

use crate::{raw, wasm::Chain};
use assay_runtime::{VERSION, WASM_BINARY, with_benchmarks};
use assay_testing::{Client, Node, Record, released};
use frame_support::{storage::storage_prefix, weights::Weight};
use serde_json::{Map, Value};
use sp_io::hashing::twox_128;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const DEV: &str = "--dev --no-resident-dataset";
const DATABASE: &str = "chains/dev/paritydb";
/// `UpgradeCheckSelect::All`, which FRAME exports only in a `try-runtime` build.
const ALL_CHECKS: u8 = 1;

struct Release {
    commit: &'static str,
    /// Commands whose JSON was recorded, and must keep each field's value.
    questions: &'static [&'static str],
    /// The pallets whose storage the upgrade must leave as it is.
    pallets: &'static [&'static str],
}

impl Release {
    fn fixture(&self, name: &str) -> PathBuf {
        released(self.commit).join(name)
    }

    fn tar(&self, archive: &str, folder: &Path, arguments: &[&str]) {
        let mut command = Command::new("tar");
        command.arg("-C").arg(folder).arg("-f").arg(self.fixture(archive)).args(arguments);
        assert!(command.status().unwrap().success());
    }

    fn unpack(&self, archive: &str, folder: &Path) {
        self.tar(archive, folder, &["-xz", "--no-same-owner"]);
    }

    fn pack(&self, archive: &str, folder: &Path, files: &[&str]) {
        self.tar(archive, folder, &[&["-cz", "--sparse", "--numeric-owner"], files].concat());
    }

    fn start_node(&self, folder: &Path) -> Node {
        self.unpack("database.tar.gz", folder);
        let node = Node::start_in(folder, DEV);
        assert!(code_of(&node) == fs::read(self.fixture("runtime.wasm")).unwrap());
        node
    }

    #[track_caller]
    fn assert_same_answers(&self, client: &Client) {
        let answers = Record::parse(&fs::read_to_string(self.fixture("answers.json")).unwrap());
        for question in self.questions {
            let today = answer(client, question);
            for (field, value) in answers.0[question].as_object().unwrap() {
                assert_eq!(today[field], *value, "{question}: {field}");
            }
        }
    }

    /// All that the pallets store, and every hold, byte for byte.
    fn stored(&self, node: &Node) -> Vec<(Vec<u8>, Vec<u8>)> {
        let pallets = self.pallets.iter().map(|name| twox_128(name.as_bytes()).to_vec());
        let holds = storage_prefix(b"Balances", b"Holds").to_vec();
        pallets.chain([holds]).flat_map(|prefix| raw::pairs(node, &prefix)).collect()
    }

    fn upgrade(&self, node: &Node) {
        try_upgrade(node);
        let before = self.stored(node);
        let client = node.client();
        client.write("today.wasm", WASM_BINARY.unwrap());
        let migrated = client.json("upgrade today.wasm").number::<u64>("block") + 1;
        node.wait_until(|node| node.finalized_height() >= migrated);
        assert_eq!(raw::spec_version(node), VERSION.spec_version);
        assert_eq!(client.json("status").number::<u32>("runtime_version"), VERSION.spec_version);
        assert!(self.stored(node) == before);
    }

    fn record(&self, mut node: Node, client: &Client) {
        let last = node.height();
        node.wait_until(|node| node.finalized_height() >= last);
        let ask = |question: &&str| (question.to_string(), answer(client, question));
        let answers: Map<_, _> = self.questions.iter().map(ask).collect();
        fs::write(self.fixture("answers.json"), format!("{:#}\n", Value::from(answers))).unwrap();
        fs::write(self.fixture("runtime.wasm"), code_of(&node)).unwrap();
        node.stop("TERM");
        self.pack("database.tar.gz", node.base_path(), &[DATABASE]);
    }
}

fn code_of(node: &Node) -> Vec<u8> {
    raw::pairs(node, b":code").remove(0).1
}

fn answer(client: &Client, question: &str) -> Value {
    serde_json::from_slice(&client.run(&format!("--json {question}"), &[]).output).unwrap()
}

/// Runs the migrations on a copy of the state, then decodes all of it and runs every `try_state`.
fn try_upgrade(node: &Node) {
    let mut copy = Chain::with_state(with_benchmarks::WASM_BINARY.unwrap(), raw::pairs(node, &[]));
    let (used, limit): (Weight, Weight) =
        copy.call("TryRuntime_on_runtime_upgrade", ALL_CHECKS).unwrap();
    assert!(used.all_lte(limit));
}

fn set_id(node: &Node) -> u64 {
    raw::read(node, &storage_prefix(b"Grandpa", b"CurrentSetId"), node.height())
}

/// A table of 300 rows, whose weights add up to 44,850.
fn write_rows(client: &Client) {
    let rows: String = (0..300).map(|row| format!("key-{row},value,{row}\n")).collect();
    client.write("rows.csv", format!("key,value,weight\n{rows}"));
}
