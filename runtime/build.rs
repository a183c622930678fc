//! Builds two Wasm blobs: the one that goes on chain, and one with the benchmarks.
//!
//! The second lets the ordinary node run `benchmark pallet`, with no build of its own.

fn main() {
    #[cfg(feature = "std")]
    {
        use substrate_wasm_builder::WasmBuilder;

        point_to_the_workspace();
        WasmBuilder::build_using_defaults();
        WasmBuilder::init_with_defaults()
            .enable_feature("runtime-benchmarks")
            .set_file_name("benchmark_wasm_binary.rs")
            .build();
    }
}

/// The Wasm build looks for Cargo.lock above the target folder, which under `cargo install` is elsewhere.
#[cfg(feature = "std")]
#[allow(unsafe_code)]
fn point_to_the_workspace() {
    // SAFETY: this program has no other thread yet.
    unsafe {
        std::env::set_var("WASM_BUILD_WORKSPACE_HINT", concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
    };
}
