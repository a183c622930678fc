//! Tells the crate whether the outside test vectors are at hand, and which instructions this processor has.

use assay_cpu::Cpu;
use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=ASSAY_VECTORS");
    let has_vectors = env::var_os("ASSAY_VECTORS").is_some_and(|folder| !folder.is_empty());
    let cpu = Cpu::current();
    let is_arm = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "aarch64");
    // An emulator has the SHA instructions, and a test checks that they are found.
    let is_emulated = env::var_os("HOST") != env::var_os("TARGET");
    for (name, holds) in [
        ("has_vectors", has_vectors),
        ("has_avx2", is_arm || (cpu.has_avx2() && cpu.has_aes())),
        ("has_sha", cpu.has_sha() || (is_arm && is_emulated)),
        ("has_avx512", cpu.has_avx512() && !is_arm),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
