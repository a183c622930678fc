//! What a node does before its first block: the cache of compiled runtimes, and its log.

use assay_testing::{Node, program};
use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;

/// Has a node build the development genesis, with its caches in `home`. Returns the state and the log.
fn export_genesis(home: &Path) -> (Vec<u8>, String) {
    let database = TempDir::new().unwrap();
    let mut command = Command::new(program("assay-node"));
    command.env("XDG_CACHE_HOME", home).args(["export-state", "--dev", "--base-path"]);
    let run = command.arg(database.path()).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    (run.stdout, String::from_utf8(run.stderr).unwrap())
}

fn private_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o700)).unwrap();
    folder
}

fn compiled_runtimes(home: &Path) -> Vec<PathBuf> {
    let children = |folder| fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let files = children(home.join("assay-node/modules")).flat_map(children);
    files.filter(|file| file.extension().is_none()).collect()
}

#[test]
fn the_runtime_is_compiled_once_and_a_damaged_cache_costs_only_time() {
    let home = private_folder();
    let (state, _) = export_genesis(home.path());
    let [entry] = &compiled_runtimes(home.path())[..] else { panic!("not one entry") };
    assert_eq!(home.path().join("assay-node").metadata().unwrap().mode() & 0o777, 0o700);

    // An entry that is written again is another file.
    let first = fs::File::open(entry).unwrap();
    assert!(export_genesis(home.path()).0 == state);
    assert_eq!(entry.metadata().unwrap().ino(), first.metadata().unwrap().ino());

    let mut damaged = fs::read(entry).unwrap();
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    fs::write(entry, &damaged).unwrap();
    assert!(export_genesis(home.path()).0 == state);
    assert!(fs::read(entry).unwrap() != damaged);
}

#[test]
fn a_node_goes_without_a_cache_that_others_can_write_or_that_cannot_be_made() {
    let [shared, blocked] = [(); 2].map(|()| private_folder());
    let folder = shared.path().join("assay-node");
    fs::create_dir(&folder).unwrap();
    fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
    fs::write(blocked.path().join("assay-node"), "a file").unwrap();

    for home in [shared, blocked] {
        let (_, log) = export_genesis(home.path());
        assert!(log.contains("Compiled runtimes are not cached"), "{log}");
        assert!(compiled_runtimes(home.path()).is_empty());
    }
}

#[test]
fn a_validator_announces_each_slow_step_before_it_takes_it() {
    let node = Node::start("--chain local --alice --unsafe-force-node-key-generation");
    let log = node.log();
    let steps = ["Timing this validator", "Loading the runtime", "Initializing Genesis"];
    assert!(steps.map(|step| log.find(step).expect(step)).is_sorted(), "{log}");
}

#[test]
fn the_sdk_still_names_its_rpc_threads_as_the_executor_expects() {
    assert!(Node::instant().thread_names().contains(&"rpc".into()));
}
