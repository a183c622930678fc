//! Gives a peer the transparent huge pages that Assay asks for by itself.

use std::{env, process::Command};

/// With this, glibc asks for them for every large allocation.
const VARIABLE: &str = "GLIBC_TUNABLES";
const VALUE: &str = "glibc.malloc.hugetlb=1";

/// Whether this process was started by [`run_again`].
pub fn are_on() -> bool {
    env::var(VARIABLE).is_ok_and(|value| value == VALUE)
}

/// Runs this program once more, since glibc reads its settings only at the start.
pub fn run_again() {
    let program = env::current_exe().expect("this program has a path");
    let status = Command::new(program).env(VARIABLE, VALUE).status();
    assert!(status.is_ok_and(|status| status.success()), "the run on huge pages failed");
}
