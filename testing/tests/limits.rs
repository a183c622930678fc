//! The programs on a machine whose disk fills up, that limits memory, or that forbids generated code.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use assay_testing::{Node, Record, program};
use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, ExitStatus},
    thread,
};
use tempfile::TempDir;

/// Runs the calling test again where `test` gets an empty disk of 320 MiB, and ports, that nothing else sees.
fn on_small_disk(test: impl FnOnce(&Path)) {
    if let Some(disk) = env::var_os("ASSAY_TEST_DISK") {
        return test(disk.as_ref());
    }
    let disk = TempDir::new().unwrap();
    let mount_and_run = r#"
        ip link set lo up && mount -t tmpfs -o size=320m tmpfs "$ASSAY_TEST_DISK" || exit
        exec "$@""#;
    let child = Command::new("unshare")
        .args(["--user", "--map-root-user", "--mount", "--net", "sh", "-c", mount_and_run, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--exact", thread::current().name().unwrap()])
        .env("ASSAY_TEST_DISK", disk.path())
        .output()
        .unwrap();
    let [output, errors] = [&child.stdout, &child.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(child.status.success() && output.contains("1 passed"), "{output}{errors}");
}

/// Has `fill` write a file on a node's disk. The node must stop, lose no block that it reported, and go on
/// once the file is gone. Returns how it ended, and its log.
fn stop_for_lack_of_room(disk: &Path, fill: impl FnOnce(File)) -> (ExitStatus, String) {
    let mut node = Node::start_in(disk, "--dev --instant-seal");
    let client = node.client();
    client.json("trie create");
    let kept = client.json("trie set 0 alice savings 1 --wait finalized");
    // The database writes in the background, and this test is of the blocks that come later.
    node.restart("TERM");

    let filler = disk.join("filler");
    fill(File::create(&filler).unwrap());
    let lost = client.run("trie set 0 bob checking 2 --wait finalized --timeout 10", &[]);
    assert_eq!(lost.code, 3, "{lost:?}");
    let status = node.wait_for_exit();
    let log = node.log();

    fs::remove_file(filler).unwrap();
    node.resume();
    assert_eq!(client.json("trie root 0 --wait finalized").text("root"), kept.text("root"));
    client.json("trie set 0 bob checking 2");
    (status, log)
}

#[test]
#[ignore = "needs a mount namespace; scripts/test.sh runs it where one is allowed"]
fn a_nearly_full_disk_stops_the_node_with_an_error_that_names_it() {
    on_small_disk(|disk| {
        let (status, log) = stop_for_lack_of_room(disk, |mut filler| {
            io::copy(&mut io::repeat(1).take(128 << 20), &mut filler).unwrap();
        });
        assert_eq!(status.code(), Some(1), "{log}");
        let error = log.lines().find(|line| line.starts_with("error: the disk under"));
        assert!(error.is_some_and(|line| line.contains("is full")), "{log}");
    });
}

#[test]
#[ignore = "needs a mount namespace; scripts/test.sh runs it where one is allowed"]
fn a_full_disk_stops_the_node_before_it_reports_a_block_that_it_cannot_keep() {
    on_small_disk(|disk| {
        let (status, log) = stop_for_lack_of_room(disk, |mut filler| {
            let filled = io::copy(&mut io::repeat(1), &mut filler);
            assert_eq!(filled.unwrap_err().kind(), io::ErrorKind::StorageFull);
        });
        // Closing the database may end in SIGBUS, so the cause must be in the log before that.
        assert!(!status.success());
        let reason = log.lines().find(|line| line.contains("Stopping, because the disk under"));
        assert!(reason.is_some_and(|line| line.contains("is full")), "{log}");
    });
}

#[test]
#[ignore = "needs Linux 6.3; scripts/test.sh runs it there"]
fn where_generated_code_is_forbidden_the_node_says_that_no_mode_helps() {
    let mut node = Command::new(program("assay-node"));
    node.args(["--chain", "local", "--tmp", "--randomx-mode", "interpreted", "--rpc-port", "0"]);
    node.args(["--no-telemetry", "--no-mdns", "--no-prometheus"]);
    node.args(["--listen-addr", "/ip4/127.0.0.1/tcp/0"]);
    let forbid = || {
        let (refuse_exec_gain, unused) =
            (libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN), 0_u64);
        // SAFETY: this only keeps the process from making memory executable.
        match unsafe { libc::prctl(libc::PR_SET_MDWE, refuse_exec_gain, unused, unused, unused) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // SAFETY: between the fork and the exec, `forbid` makes one system call and allocates nothing.
    let ended = unsafe { node.pre_exec(forbid) }.output().unwrap();
    let errors = String::from_utf8_lossy(&ended.stderr);
    assert!(errors.contains("Wasm executor needs in every RandomX mode"), "{errors}");
}

#[test]
#[ignore = "needs a mount namespace; scripts/test.sh runs it where one is allowed"]
fn the_client_keeps_to_the_memory_of_its_own_cgroup() {
    // A made-up hierarchy, in which the limit is on the process's own group and not on the root.
    let in_group = r#"
        mount -t tmpfs tmpfs /sys/fs/cgroup && mkdir /sys/fs/cgroup/own && cd /sys/fs/cgroup || exit
        echo 0::/own > membership && mount --bind membership /proc/$$/cgroup || exit
        echo 33554432 > own/memory.max && echo 0 > own/memory.current && echo anon 0 > own/memory.stat
        exec "$0" solve --json --input 00 --nonces 1"#;
    let run = Command::new("unshare")
        .args(["--user", "--map-root-user", "--mount", "sh", "-c", in_group])
        .arg(program("assay"))
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(3), "{run:?}");
    let error = Record::parse(&String::from_utf8_lossy(&run.stdout)).get("error");
    assert!(error.text("message").ends_with("this machine has 32 MiB free"), "{error:?}");
}
