//! `assay solve`, as a whole process.

use assay_testing::{Client, Record, program};
use std::{fs, process::Command};

/// Runs a shell line in which `$0` is the program, and gives its exit code, output and errors.
fn shell(line: &str) -> (Option<i32>, String, String) {
    let run = Command::new("sh").args(["-c", line]).arg(program("assay")).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (run.status.code(), text(run.stdout), text(run.stderr))
}

#[test]
fn the_least_budget_is_named_and_the_whole_process_stays_within_each() {
    let refusal = Client::offline().message(
        "solve --input 00 --nonces 1 --memory 20MiB",
        2,
        "TooLittleMemory",
    );
    assert_eq!(refusal, "this needs at least 48 MiB of memory");

    for (mib, flags) in [(48, ""), (64, ""), (64, "--spill /tmp"), (100, "--threads 1")] {
        let solve = format!("solve --json --input 00 --nonces 2 --memory {mib}MiB {flags}");
        let (code, output, errors) = shell(&format!("/usr/bin/time -f %M $0 {solve}"));
        assert_eq!(code, Some(0), "{errors}");
        let peak_kib: u64 = errors.lines().last().unwrap().parse().unwrap();
        assert!(peak_kib <= mib << 10, "{solve}: {peak_kib} KiB");

        let reply = Record::parse(&output);
        assert!(errors.contains(reply.text("method")), "{errors}");
        assert_eq!(reply.text("method").contains("spilled"), flags.contains("spill"));
        assert!(!reply.list("solutions").is_empty());
        for found in reply.list("solutions") {
            let (input, solution) = (found.bytes("input"), found.bytes("solution"));
            equihash::is_valid_solution(200, 9, &input, &[], &solution).unwrap();
        }
    }
}

#[test]
fn an_interrupt_or_a_full_disk_leaves_no_spill_file() {
    let client = Client::offline();
    let folder = client.folder().display();
    let solve =
        format!("$0 solve --json --params 96,5 --input 00 --nonces 9999999 --spill {folder}");

    let (code, output, _) = shell(&format!("timeout --foreground -s INT 2 {solve}"));
    let reply = Record::parse(&output);
    assert_eq!((code, reply.get("error").text("code")), (Some(124), "Interrupted"));
    assert!(!reply.list("solutions").is_empty());

    // A limit on the size of files fails a write just as a full disk does.
    let (code, output, _) = shell(&format!("trap '' XFSZ; ulimit -f 64; {solve}"));
    assert_eq!((code, Record::parse(&output).get("error").text("code")), (Some(3), "Spill"));
    assert_eq!(fs::read_dir(client.folder()).unwrap().count(), 0);
}

#[test]
fn wrong_flags_are_named_and_no_nonces_give_no_solutions() {
    let client = Client::offline();
    for (flags, cause) in [
        ("--spill nowhere", "is not a folder"),
        ("--memory lots", "an amount of memory"),
        ("--threads 0", "--threads"),
    ] {
        let message = client.message(&format!("solve --input 00 --nonces 1 {flags}"), 2, "Usage");
        assert!(message.contains(cause), "{message}");
    }
    assert!(client.json("solve --input 00 --nonces 0").list("solutions").is_empty());
}
