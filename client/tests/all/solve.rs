//! `assay solve`, as a whole process.

use assay_testing::{Client, Record, program, send_signal, with_peak_memory};
use std::{
    fs,
    io::{self, BufRead, BufReader},
    process::Command,
};

#[test]
fn the_least_budget_is_named_and_the_whole_process_stays_within_each() {
    let refusal = Client::offline().message(
        "solve --input 00 --nonces 1 --memory 20MiB",
        2,
        "TooLittleMemory",
    );
    assert_eq!(refusal, "this needs at least 44 MiB of memory");

    for (mib, flags) in [(44, ""), (48, ""), (64, ""), (64, "--spill /tmp"), (100, "--threads 1")] {
        let solve = format!("solve --json --input 00 --nonces 2 --memory {mib}MiB {flags}");
        let (reply, peak_kib) = with_peak_memory(&Client::offline().command(solve.trim_end()));
        assert!(peak_kib <= mib << 10, "{solve}: {peak_kib} KiB");

        assert_eq!(reply.text("method").contains("spilled"), flags.contains("spill"));
        assert!(!reply.list("solutions").is_empty());
        for found in reply.list("solutions") {
            let (input, solution) = (found.bytes("input"), found.bytes("solution"));
            equihash::is_valid_solution(200, 9, &input, &[], &solution).unwrap();
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_budget_holds_when_the_program_is_cached_in_long_runs() {
    // Linux reads ahead in ever longer runs when a file that is not cached is read from start to end.
    let client = Client::offline();
    let copy = client.folder().join("assay");
    let recache =
        r#"cp "$0" "$1" && sync "$1" && dd if="$1" iflag=nocache count=0 && cat "$1" > /dev/null"#;
    let recached =
        Command::new("sh").args(["-c", recache]).arg(program("assay")).arg(&copy).output();
    assert!(recached.unwrap().status.success());

    let solve = "solve --json --input 00 --nonces 2 --memory 44MiB";
    let (_, peak_kib) = with_peak_memory(Command::new(copy).args(solve.split(' ')));
    assert!(peak_kib <= 44 << 10, "{peak_kib} KiB");
}

#[test]
fn an_interrupt_or_a_full_disk_leaves_no_spill_file() {
    let client = Client::offline();
    let folder = client.folder().display();
    let solve = format!("solve --json --params 96,5 --input 00 --nonces 9999999 --spill {folder}");

    for signal in ["INT", "TERM"] {
        let mut solver = client.command(&solve).spawn().unwrap();
        let mut output = BufReader::new(solver.stdout.take().unwrap());
        // Nothing is printed before the first solution.
        output.fill_buf().unwrap();
        send_signal(&solver, signal);
        let reply = Record::parse(&io::read_to_string(output).unwrap());
        assert_eq!(
            (solver.wait().unwrap().code(), reply.get("error").text("code")),
            (Some(3), "Interrupted")
        );
        assert!(!reply.list("solutions").is_empty());
    }

    // A limit on the size of files fails a write just as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 64; $0 {solve}");
    let run = Command::new("sh").args(["-c", &limited]).arg(program("assay")).output().unwrap();
    let reply = Record::parse(&String::from_utf8_lossy(&run.stdout));
    assert_eq!((run.status.code(), reply.get("error").text("code")), (Some(3), "Spill"));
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
    let run = client.run("solve --input 00 --nonces 0 --json", &[]);
    let reply = Record::parse(&String::from_utf8_lossy(&run.output));
    assert!(reply.list("solutions").is_empty() && run.errors.contains(reply.text("method")));
}
