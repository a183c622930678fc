//! Builds the blob just as a runtime is built.

fn main() {
    #[cfg(feature = "std")]
    point_to_the_workspace();
    #[cfg(feature = "std")]
    substrate_wasm_builder::WasmBuilder::init_with_defaults()
        .disable_runtime_version_section_check()
        .build();
}

/// The Wasm build looks for Cargo.lock above the target folder, which under `cargo install` is elsewhere.
#[cfg(feature = "std")]
#[allow(unsafe_code)]
fn point_to_the_workspace() {
    // The path is read now, since a shared target folder may hold this program from another checkout.
    let guest = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
    // SAFETY: this program has no other thread yet.
    unsafe { std::env::set_var("WASM_BUILD_WORKSPACE_HINT", format!("{guest}/../..")) };
}
