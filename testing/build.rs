//! Tells the crate whether the outside test vectors are at hand.

fn main() {
    println!("cargo::rerun-if-env-changed=ASSAY_VECTORS");
    println!("cargo::rustc-check-cfg=cfg(has_vectors)");
    if std::env::var_os("ASSAY_VECTORS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=has_vectors");
    }
}
