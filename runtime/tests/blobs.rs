//! What the two Wasm blobs hold.

use sc_executor_common::runtime_blob::RuntimeBlob;

/// Whether the blob names `symbol`: as an export, an import or a function.
fn names(blob: Option<&[u8]>, symbol: &str) -> bool {
    let code = RuntimeBlob::uncompress_if_needed(blob.expect("the Wasm build is not skipped"))
        .unwrap()
        .serialize();
    code.windows(symbol.len()).any(|window| window == symbol.as_bytes())
}

#[test]
fn the_runtime_on_chain_has_no_benchmarking_code() {
    for symbol in [
        "Benchmark_dispatch_benchmark",
        "Benchmark_benchmark_metadata",
        "ext_benchmarking_",
        "frame_benchmarking",
        "TryRuntime_on_runtime_upgrade",
    ] {
        assert!(names(assay_runtime::with_benchmarks::WASM_BINARY, symbol), "{symbol}");
        assert!(!names(assay_runtime::WASM_BINARY, symbol), "{symbol}");
    }
}

#[test]
fn the_runtime_on_chain_imports_the_versioned_host_functions() {
    for symbol in [
        "ext_assay_equihash_host_verify_version_1",
        "ext_assay_hash_chain_host_first_wrong_segment_version_1",
        "ext_assay_randomx_host_hash_v1_version_1",
        "ext_assay_randomx_host_hash_batch_v1_version_1",
        "ext_assay_randomx_host_hash_batch_v2_version_1",
    ] {
        assert!(names(assay_runtime::WASM_BINARY, symbol), "{symbol}");
    }
}

/// The node offers this for the audit of parachains. Its own import records no proof, and instant sealing does.
#[test]
fn the_runtime_on_chain_never_asks_for_the_size_of_its_proof() {
    assert!(!names(assay_runtime::WASM_BINARY, "ext_storage_proof_size"));
}
