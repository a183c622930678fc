//! A store through the command, with no node.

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
