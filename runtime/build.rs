//! Builds two Wasm blobs: the one that goes on chain, and one with the benchmarks.
//!
//! The second lets the ordinary node run `benchmark pallet`, with no build of its own.

fn main() {
    #[cfg(feature = "std")]
    {
        use substrate_wasm_builder::WasmBuilder;

        WasmBuilder::build_using_defaults();
        WasmBuilder::init_with_defaults()
            .enable_feature("runtime-benchmarks")
            .set_file_name("benchmark_wasm_binary.rs")
            .build();
    }
}
