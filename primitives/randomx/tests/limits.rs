//! The engine on a machine that is short of memory or forbids a JIT compiler.
//!
//! Such limits bind a whole process, so each test runs again in one of its own.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use assay_randomx::{
    Hasher, Input, Key, Version,
    engine::{Engine, Fault, Settings},
};
use std::{env, fs, panic, process::Command, thread};

fn in_own_process(test: impl FnOnce()) {
    if env::var_os("ASSAY_TEST_CHILD").is_some() {
        return test();
    }
    let name = thread::current().name().unwrap().to_owned();
    let child = Command::new(env::current_exe().unwrap())
        .args(["--include-ignored", "--exact", &name])
        .env("ASSAY_TEST_CHILD", "1")
        .output()
        .unwrap();
    let output = String::from_utf8_lossy(&child.stdout);
    assert!(child.status.success() && output.contains("1 passed"), "{}\n{output}", child.status);
}

/// A figure from `/proc/self/status`, in MiB.
fn memory(name: &str) -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() >> 10
}

fn allow_further_address_space(mebibytes: u64) {
    let limit = libc::rlimit {
        rlim_cur: (memory("VmSize") + mebibytes) << 20,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: the pointer is to a live `rlimit`.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
}

#[test]
fn a_failed_allocation_is_a_local_fault_and_passes() {
    in_own_process(|| {
        let (key, input) = (Key::new(b"key").unwrap(), Input::new(b"input").unwrap());
        allow_further_address_space(100);
        assert_eq!(Engine::global().hash(Version::V1, key, input), Err(Fault::OutOfMemory));
        // A verifier gets no hash to judge: it traps.
        panic::set_hook(Box::new(|_| {}));
        let trapped = panic::catch_unwind(|| <Engine as Hasher>::hash(Version::V1, key, input));
        drop(panic::take_hook());
        assert!(trapped.is_err());

        allow_further_address_space(900);
        let hash = Engine::global().hash(Version::V1, key, input).unwrap();
        let mut settings = Settings::default();
        settings.dataset = true;
        let fast = Engine::new(settings);
        fast.pin(&[key]);
        assert_eq!(
            (fast.prepare(), fast.hash(Version::V1, key, input)),
            (Err(Fault::OutOfMemory), Ok(hash))
        );
    });
}

#[test]
fn any_number_of_keys_and_threads_takes_one_scratch_cache() {
    in_own_process(|| {
        thread::scope(|scope| {
            for number in 0..6 {
                let hash = move |_| {
                    Engine::global().hash(
                        Version::V1,
                        Key::new(&[number]).unwrap(),
                        Input::new(b"input").unwrap(),
                    )
                };
                scope.spawn(move || assert_eq!(hash(0).unwrap(), hash(1).unwrap()));
            }
        });
        assert!((256..350).contains(&memory("VmHWM")), "{} MiB", memory("VmHWM"));
    });
}

#[test]
fn no_page_is_writable_and_executable_at_once() {
    in_own_process(|| {
        // The engine keeps the key's cache and its machine, each with the code compiled for it.
        Engine::global()
            .hash(Version::V1, Key::new(b"key").unwrap(), Input::new(b"input").unwrap())
            .unwrap();
        let maps = fs::read_to_string("/proc/self/maps").unwrap();
        assert!(maps.contains(" r-xp ") && !maps.contains(" rwx"), "{maps}");
    });
}

#[test]
#[ignore = "needs Linux 6.3; scripts/test.sh runs it there"]
fn where_a_jit_is_forbidden_that_is_said_and_the_interpreter_works() {
    in_own_process(|| {
        assert_eq!(Settings::allowed_here(), Settings::default());
        let (refuse_exec_gain, unused) =
            (libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN), 0_u64);
        // SAFETY: this only keeps the process from making memory executable.
        let status =
            unsafe { libc::prctl(libc::PR_SET_MDWE, refuse_exec_gain, unused, unused, unused) };
        assert_eq!(status, 0);
        assert_eq!(Engine::new(Settings::default()).self_test(), Err(Fault::JitForbidden));
        assert_eq!(Engine::new(Settings::allowed_here()).self_test(), Ok(()));
    });
}
