//! Tells the crate whether the outside test vectors are at hand, and which instructions this processor has.

use assay_cpu::Cpu;
use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=ASSAY_VECTORS");
    let has_vectors = env::var_os("ASSAY_VECTORS").is_some_and(|folder| !folder.is_empty());
    let cpu = Cpu::current();
    for (name, holds) in [
        ("has_vectors", has_vectors),
        ("has_avx2", cpu.has_avx2() && cpu.has_sha()),
        ("has_avx512", cpu.has_avx512()),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
