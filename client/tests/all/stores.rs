//! A store through the command, with no node.

use assay_store::{Link, Store};
use assay_sum_trie::{Batch, Change, Leaf};
use assay_testing::{Client, Record, program};
use fastrand::Rng;
use std::{fs, ops::Range, process::Command, thread, time::Instant};

fn table(rows: Range<u64>, weight: u64) -> String {
    rows.fold("key,value,weight\n".into(), |text, row| {
        text + &format!("key-{row},value,{weight}\n")
    })
}

fn root(reply: Record) -> String {
    reply.text("root").into()
}

#[test]
fn a_store_is_built_changed_and_proven_like_a_file() {
    let client = Client::offline();
    client.write("old.csv", table(0..300, 1));
    client.write("new.csv", table(100..400, 2));
    assert_eq!(client.json("trie build old.csv --store s"), client.json("trie build old.csv"));
    client.json("trie build old.csv --store s");
    client.failure("trie build new.csv --store s", 2, "FileExists");
    client.failure("trie build old.csv --plain --store s", 2, "OtherStore");
    client.failure("trie root --store old.csv", 2, "UnreadableInput");
    for read in ["trie root local --store s", "trie prove --id local --store s --key alice"] {
        assert!(client.message(read, 2, "Usage").contains("give --store PATH and no id"));
    }

    client.json("trie set local alice savings 250 --store s");
    assert_eq!(client.json("trie get alice --store s").text("weight"), "250");
    client.json("trie remove local alice --store s");
    client.failure("trie remove local alice --store s", 1, "LeafNotFound");
    assert!(!client.json("trie get alice --store s").flag("member"));
    assert_eq!(client.json("trie import local new.csv --store s --dry-run").text("kept"), "100");
    assert_eq!(client.json("trie root --store s"), client.json("trie build old.csv"));
    assert_eq!(client.json("trie import local new.csv --store s --replace").text("removed"), "100");

    let closest = format!("--closest {}", "ab".repeat(32));
    for question in ["--key key-200", "--key key-0 --compact", "--at-weight 77", &closest] {
        let from_file = client.json(&format!("trie prove --file new.csv {question}"));
        assert_eq!(client.json(&format!("trie prove --store s {question}")), from_file);
    }
}

#[test]
fn after_a_kill_at_any_point_a_store_has_the_old_root_or_the_new() {
    let client = Client::offline();
    let files = ["0.csv", "1.csv"];
    client.write(files[0], table(0..20_000, 1));
    client.write(files[1], table(10_000..30_000, 2));
    let roots = files.map(|file| root(client.json(&format!("trie build {file}"))));
    client.json("trie build 1.csv --store s");
    let import = |file: usize| format!("trie import local {} --replace --store s", files[file]);
    let started = Instant::now();
    client.json(&import(0));
    let whole = started.elapsed();

    let mut rng = Rng::with_seed(1);
    let mut held = 0;
    for _ in 0..15 {
        let mut child = client.command(&import(1 - held)).spawn().unwrap();
        thread::sleep(whole.mul_f64(1.2 * rng.f64()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let found = root(client.json("trie root --store s"));
        held = roots.iter().position(|root| *root == found).unwrap();
        // This reads every page.
        assert_eq!(client.json(&import(held)).text("skipped"), "20000");
    }
}

#[test]
fn a_disk_that_takes_no_more_is_a_local_fault_and_loses_no_commit() {
    let client = Client::offline();
    client.write("small.csv", table(0..100, 1));
    client.write("large.csv", table(0..50_000, 2));
    let committed = client.json("trie build small.csv --store s");

    // With the signal ignored, a write past the limit fails as one to a full disk does.
    let blocks = fs::metadata(client.folder().join("s")).unwrap().len() / 512 + 64;
    let script = format!(
        "trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" --json trie import local large.csv --store s"
    );
    let mut limited = Command::new("sh");
    let run = limited
        .args(["-c", &script])
        .arg(program("assay"))
        .current_dir(client.folder())
        .output()
        .unwrap();
    let error = Record::parse(&String::from_utf8_lossy(&run.stdout)).get("error");
    assert_eq!((run.status.code(), error.text("code")), (Some(3), "DiskError"));

    assert_eq!(client.json("trie root --store s"), committed);
    let imported = client.json("trie import local large.csv --store s");
    assert_eq!(root(imported), root(client.json("trie build large.csv")));
}

#[test]
fn a_change_that_would_drop_a_weight_or_every_leaf_is_refused() {
    let client = Client::offline();
    client.write("rows.csv", table(0..3, 250));
    client.write("header.csv", table(0..0, 1));
    let built = client.json("trie build rows.csv --store s");
    assert!(client.message("trie set local key-0 new --store s", 2, "Usage").contains("WEIGHT"));
    let replace = "trie import local header.csv --replace --store s";
    assert!(client.message(replace, 2, "InvalidTable").contains("--replace"));
    assert_eq!(client.json("trie import local header.csv --store s").text("kept"), "3");
    assert_eq!(client.json("trie root --store s"), built);
    assert_eq!(client.json("trie set local key-0 new 0 --store s").text("sum"), "500");

    client.json("trie build rows.csv --plain --store plain");
    client.json("trie set local alice savings --store plain");
    assert!(client.json("trie get alice --store plain").flag("member"));
}

#[test]
fn changes_that_the_chain_may_lack_are_read_only_on_request() {
    let client = Client::offline();
    client.write("rows.csv", table(0..3, 1));
    client.json("trie build rows.csv --store s");
    let mut store = Store::open(&client.folder().join("s")).unwrap();
    store.set_link(Link { genesis: [1; 32], id: 4, root: store.root(), block: 9 });
    store.apply_with_undo(&Batch::single(Change::Set(Leaf::hashed(b"alice", b"", 7)))).unwrap();
    store.commit().unwrap();
    drop(store);

    for (command, field, value) in
        [("get alice", "weight", "7"), ("root", "sum", "10"), ("prove --key alice", "weight", "7")]
    {
        let command = format!("trie {command} --store s");
        assert!(client.message(&command, 3, "OutOfStep").contains("trie sync 4"));
        assert_eq!(client.json(&format!("{command} --unconfirmed")).text(field), value);
    }
}

#[test]
fn a_fifo_is_no_store() {
    let client = Client::offline();
    client.write("rows.csv", table(0..3, 1));
    assert!(Command::new("mkfifo").arg(client.folder().join("s")).status().unwrap().success());
    for command in ["root", "set local a b 1", "build rows.csv"] {
        client.failure(&format!("trie {command} --store s"), 2, "UnreadableInput");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_that_is_killed_leaves_a_whole_store_or_nothing() {
    let client = Client::offline();
    client.write("rows.csv", table(0..20_000, 1));
    let store = client.folder().join("s");
    let started = Instant::now();
    let built = client.json("trie build rows.csv --store s");
    let whole = started.elapsed();
    fs::remove_file(&store).unwrap();

    let mut rng = Rng::with_seed(1);
    for _ in 0..14 {
        let mut child = client.command("trie build rows.csv --store s").spawn().unwrap();
        thread::sleep(whole.mul_f64(1.1 * rng.f64()));
        child.kill().and_then(|()| child.wait()).unwrap();
        if store.exists() {
            assert_eq!(client.json("trie root --store s"), built);
            fs::remove_file(&store).unwrap();
        }
        assert_eq!(fs::read_dir(client.folder()).unwrap().count(), 1);
    }
}

#[test]
fn a_damaged_store_gives_the_right_answer_or_one_error_and_no_panic() {
    let client = Client::offline();
    client.write("rows.csv", table(0..300, 1));
    client.json("trie build rows.csv --store s");
    client.json("trie set local key-7 old 2 --store s");
    let whole = fs::read(client.folder().join("s")).unwrap();
    let commands = ["prove --key key-7", "set local key-7 new 5"];
    let commands = commands.map(|command| format!("--json trie {command} --store s"));
    let right = commands.each_ref().map(|command| client.run(command, &[]).output);

    let is_used = |start: &usize| whole[*start..].iter().take(16).any(|byte| *byte != 0);
    let starts = (0..whole.len()).step_by(4096).filter(is_used);
    let mut rng = Rng::with_seed(1);
    let mut refusals = 0;
    // The database keeps its counts and offsets at the start of a block, and trusts them.
    for case in starts.flat_map(|start| [2, 5, rng.usize(..32)].map(|offset| start + offset)) {
        let mut bytes = whole.clone();
        bytes[case] ^= 0xff;
        client.write("s", bytes);
        for (command, right) in commands.iter().zip(&right) {
            let run = client.run(command, &[]);
            assert_eq!(run.errors, "", "case {case}");
            if run.code == 0 {
                assert_eq!(run.output, *right, "case {case}");
                continue;
            }
            let error = Record::parse(&String::from_utf8_lossy(&run.output)).get("error");
            assert_eq!((run.code, error.text("code")), (3, "DamagedStore"), "{case}: {error:?}");
            refusals += 1;
        }
    }
    assert!(refusals > 20, "{refusals}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_that_runs_out_of_memory_says_so_and_loses_no_commit() {
    let client = Client::offline();
    client.write("many.csv", table(0..150_000, 1));
    client.write("one.csv", table(0..1, 1));
    let committed = client.json("trie build many.csv --store s");

    // The table is tiny and passes its own check. Listing the leaves to remove takes the memory.
    let within_16_mib = |flags: &str| {
        let script = format!(
            "ulimit -d 16384; exec \"$0\" trie import local one.csv --replace --store s {flags}"
        );
        let mut limited = Command::new("sh");
        limited.args(["-c", &script]).arg(program("assay")).current_dir(client.folder());
        let run = limited.output().unwrap();
        assert_eq!(run.status.code(), Some(3), "{run:?}");
        [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [output, errors] = within_16_mib("--json");
    assert_eq!((Record::parse(&output).get("error").text("code"), &*errors), ("OutOfMemory", ""));
    let [output, errors] = within_16_mib("");
    assert!(output.is_empty() && errors.ends_with("(OutOfMemory)\n"), "{errors}");
    assert_eq!(client.json("trie root --store s"), committed);
}
