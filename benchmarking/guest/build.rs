//! Builds the blob just as a runtime is built.

fn main() {
    #[cfg(feature = "std")]
    substrate_wasm_builder::WasmBuilder::init_with_defaults()
        .disable_runtime_version_section_check()
        .build();
}
