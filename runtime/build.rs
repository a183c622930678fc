//! Builds two Wasm blobs: the one that goes on chain, and one with the benchmarks and `try-runtime`.
//!
//! The second lets the ordinary node run `benchmark pallet`, and the tests `try_state`, with no build
//! of their own.

fn main() {
    #[cfg(feature = "std")]
    {
        use substrate_wasm_builder::WasmBuilder;

        // The Wasm build looks for Cargo.lock above the target folder, which under `cargo install` is elsewhere.
        // The path is read now, since a shared target folder may hold this program from another checkout.
        let runtime = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
        tell_the_wasm_build("WASM_BUILD_WORKSPACE_HINT", &format!("{runtime}/.."));
        // A test keeps this file true. Working the hash out here would build the executor and the blob twice.
        tell_the_wasm_build("RUNTIME_METADATA_HASH", include_str!("metadata-hash.txt").trim());
        // One codegen unit and fat LTO: faster code, whose instruction counts depend on the source alone.
        tell_the_wasm_build("WASM_BUILD_TYPE", "production");
        println!("cargo::rerun-if-env-changed=ASSAY_RUNTIME_BLOB");
        match std::env::var("ASSAY_RUNTIME_BLOB") {
            Ok(path) => embed(&path),
            Err(_) => WasmBuilder::build_using_defaults(),
        }
        WasmBuilder::init_with_defaults()
            .enable_feature("runtime-benchmarks")
            .enable_feature("try-runtime")
            .set_file_name("benchmark_wasm_binary.rs")
            .build();
    }
}

/// Takes the blob that `scripts/blob.sh` has built for a release.
#[cfg(feature = "std")]
fn embed(path: &str) {
    let folder = std::env::var("OUT_DIR").expect("Cargo sets it");
    let source = format!("pub const WASM_BINARY: Option<&[u8]> = Some(include_bytes!({path:?}));");
    std::fs::write(format!("{folder}/wasm_binary.rs"), source).expect("the folder can be written");
}

#[cfg(feature = "std")]
#[allow(unsafe_code)]
fn tell_the_wasm_build(variable: &str, value: &str) {
    // SAFETY: this program has no other thread yet.
    unsafe { std::env::set_var(variable, value) };
}
