//! Every command, flag and JSON field of the release is still there.
//!
//! The record has a line for each command: its name, a tab, and its flags or its fields with their types.

use crate::{node_commands::run, raw};
use assay_equihash::{Params, samples};
use assay_testing::{Node, released};
use hex::encode;
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

type Facts = BTreeMap<String, BTreeSet<String>>;

/// Notes the flags that a command's help lists, and those of all the commands below it.
fn note_flags(facts: &mut Facts, program: &str, command: &str) {
    let help = run(program, Path::new("."), format!("{command} --help").trim()).unwrap();
    let options =
        help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let names =
        options.flat_map(|line| line.split_whitespace().take_while(|it| it.starts_with('-')));
    let flags = names.map(|name| name.trim_end_matches([',', '.']).into()).collect();
    facts.insert(format!("{program}{command}"), flags);

    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for line in listed.take_while(|line| !line.is_empty()) {
        let name = line[2..].split(' ').next().unwrap();
        if !["", "help"].contains(&name) {
            note_flags(facts, program, &format!("{command} {name}"));
        }
    }
}

fn fields_of(path: &str, value: &Value) -> BTreeSet<String> {
    let kind = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .flat_map(|(name, it)| fields_of(&format!("{path}.{name}"), it))
                .collect();
        }
        Value::Array(items) => {
            let fields = items.iter().flat_map(|item| fields_of(&format!("{path}[]"), item));
            return fields.chain([format!("{path}:list")]).collect();
        }
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    [format!("{path}:{kind}")].into()
}

/// Runs each of the client's commands, and notes its exit code and its fields.
fn note_client_fields(facts: &mut Facts) {
    let node = Node::instant();
    let client = node.client();
    let proof = samples::proof(Params::N48K5);
    client.write("input", encode(proof.input));
    client.write("solution", encode(proof.solution));
    client.write("header", encode(samples::ZCASH_HEADER));
    client.write("blob", encode([&[16, 16, 1][..], &[5; 68], &[1]].concat()));
    client.write("rows.csv", "key,value,weight\nalice,savings,250\nbob,checking,750\n");
    let chain = format!("hash-chain run --start {} --iterations 10 --every 5", encode([7; 32]));
    client.write("hash-chain.json", client.run(&chain, &[]).output);
    client.write("proof.json", client.run("trie prove --file rows.csv --key bob", &[]).output);
    let root = client.json("trie build rows.csv");

    let mut note = |command: &str| {
        let arguments =
            command.replace("SEED", &encode([7; 32])).replace("ROOT", root.text("root"));
        let run = client.run(&format!("--json {arguments}"), &[]);
        let mut fields = fields_of("", &serde_json::from_slice(&run.output).expect(command));
        fields.insert(format!("exit:{}", run.code));
        facts.insert(format!("assay --json {command}"), fields);
    };
    note("randomx add-key SEED");
    for proof in [
        "zcash header --network testnet",
        "zcash header",
        "monero blob --seed SEED --difficulty 1",
        "equihash --params 48,5 --input input --solution solution",
        "randomx --key SEED --input 00",
        "hash-chain hash-chain.json",
    ] {
        note(&format!("verify {proof}"));
        note(&format!("submit {proof}"));
    }
    [
        "solve --params 48,5 --input 00 --nonces 4",
        "hash-chain run --start SEED --iterations 10 --every 5",
        "randomx mine --key 00 --input 00 --difficulty 1",
        "randomx keys",
        "trie build rows.csv",
        "trie build missing.csv",
        "trie create",
        "trie import 0 rows.csv --dry-run",
        "trie import 0 rows.csv",
        "trie set 0 carol savings 1",
        "trie remove 0 carol",
        "trie root 0",
        "trie prove --id 0 --key bob",
        "trie verify proof.json --root ROOT --key bob --value checking --weight 750",
        "trie verify proof.json --root ROOT --key bob --value checking --weight 750 --submit",
        "trie seal 0",
        "trie destroy 0",
        "job create --scheme equihash --params 48,5 --difficulty 1 --reward 5 --budget 5",
        "job mine 0 --signer //Bob",
        "job show 0",
        "job close 0",
        "job prove 0 --signer //Bob",
        "randomx remove-key SEED",
    ]
    .into_iter()
    .for_each(&mut note);
    raw::end_retention(&node, 0);
    note("job clear 0");
}

fn facts() -> Facts {
    let mut facts = Facts::new();
    for program in ["assay", "assay-node", "assay-weights"] {
        note_flags(&mut facts, program, "");
    }
    note_client_fields(&mut facts);
    let audit = "benchmark audit --short --json --call SumTrie.seal";
    let printed = run("assay-node", Path::new("."), audit).unwrap();
    let fields = fields_of("", &serde_json::from_str(&printed).unwrap());
    // Whether a machine has these differs from one to the next.
    let fields = fields.into_iter().filter(|field| !field.starts_with(".machine."));
    facts.insert(format!("assay-node {audit}"), fields.collect());
    facts
}

#[test]
fn no_released_command_flag_or_field_is_gone() {
    let today = facts();
    let record = fs::read_to_string(released("commands.tsv")).unwrap();
    assert!(record.lines().count() > 80);
    for (command, facts) in record.lines().map(|line| line.split_once('\t').unwrap()) {
        let kept = today.get(command).unwrap_or_else(|| panic!("`{command}` is gone"));
        let lost: Vec<_> = facts.split(' ').filter(|fact| !kept.contains(*fact)).collect();
        assert!(lost.is_empty(), "`{command}` has lost {lost:?}");
    }
}

#[test]
#[ignore = "writes the fixtures, with the release's programs in ASSAY_PROGRAMS"]
fn record_the_commands() {
    let line = |(command, facts): (String, BTreeSet<String>)| {
        format!("{command}\t{}\n", Vec::from_iter(facts).join(" "))
    };
    fs::write(released("commands.tsv"), facts().into_iter().map(line).collect::<String>()).unwrap();
}
