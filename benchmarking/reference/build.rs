//! Records how the crate is built, since timings hold for that build alone.

use std::{env, process::Command};

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let version =
        Command::new(variable("RUSTC")).arg("--version").output().expect("rustc runs").stdout;
    let is_debug =
        env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() || variable("OPT_LEVEL") == "0";
    println!("cargo::rustc-env=ASSAY_COMPILER={}", String::from_utf8_lossy(&version).trim());
    println!(
        "cargo::rustc-env=ASSAY_BUILD_PROFILE={}",
        if is_debug { "debug".into() } else { variable("PROFILE") }
    );
    println!("cargo::rerun-if-changed=build.rs");
}
