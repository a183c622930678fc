//! Runs a parachain's `validate_block` as the relay chain's validators do.
//!
//! The limits and the host functions are the defaults of `polkadot-node-core-pvf-common` 29.

use crate::Result;
use assay_reference::{Blob, code_cache};
use assay_weights::chain::Candidate;
use sc_executor::with_externalities_safe;
use sc_executor_wasmtime::{
    Config, DeterministicStackLimit, HeapAllocStrategy, InstantiationStrategy, RuntimeBlob,
    Semantics, WasmModule, WasmtimeRuntime, create_runtime,
};
use sp_core::traits::ReadRuntimeVersionExt;
use sp_state_machine::BasicExternalities;
use std::{thread, time::Instant};

/// 130 MiB, for the runtime's data, its stack and its heap.
const MEMORY: HeapAllocStrategy = HeapAllocStrategy::Dynamic { maximum_pages: Some(2_080) };
const STACK: DeterministicStackLimit =
    DeterministicStackLimit { logical_max: 65_536, native_stack_max: 256 << 20 };
/// The Wasm's stack, and room for the host functions below it.
const THREAD_STACK_LEN: usize = STACK.native_stack_max as usize + (2 << 20);

/// None of these reaches storage, and none is Assay's.
type HostFunctions = (
    sp_io::allocator::HostFunctions,
    sp_io::crypto::HostFunctions,
    sp_io::hashing::HostFunctions,
    sp_io::logging::HostFunctions,
    sp_io::misc::HostFunctions,
    sp_io::trie::HostFunctions,
);

/// A parachain's validation function.
pub struct Pvf(WasmtimeRuntime);

/// What one validation took.
pub struct Validated {
    pub seconds: f64,
    pub heap_bytes: u64,
}

impl Pvf {
    pub fn new(runtime: &Blob) -> Result<Self> {
        let semantics = Semantics {
            heap_alloc_strategy: MEMORY,
            deterministic_stack_limit: Some(STACK),
            instantiation_strategy: InstantiationStrategy::RecreateInstanceCopyOnWrite,
            canonicalize_nans: true,
            parallel_compilation: true,
            wasm_bulk_memory: false,
            wasm_multi_value: false,
            wasm_reference_types: false,
            wasm_simd: false,
        };
        let cache_path = code_cache::folder().map(Into::into);
        let config = Config { allow_missing_func_imports: true, cache_path, semantics };
        let blob = RuntimeBlob::uncompress_if_needed(runtime.code())?;
        Ok(Self(create_runtime::<HostFunctions>(blob, config)?))
    }

    /// Fails unless a validator would accept `candidate`.
    pub fn validate(&self, candidate: &Candidate) -> Result<Validated> {
        thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(THREAD_STACK_LEN);
            let verdict = thread.spawn_scoped(scope, || self.validate_here(candidate))?.join();
            let verdict = verdict.map_err(|_| "validate_block panicked")?;
            Ok(verdict.map_err(|cause| format!("validate_block fails: {cause}"))?)
        })
    }

    fn validate_here(&self, candidate: &Candidate) -> Result<Validated> {
        let params = candidate.validation_params();
        let mut surroundings = BasicExternalities::new_empty();
        let version_reader = code_cache::executor::<HostFunctions>();
        surroundings.register_extension(ReadRuntimeVersionExt::new(version_reader));
        let started = Instant::now();
        let mut instance = self.0.new_instance(MEMORY)?;
        let call = std::panic::AssertUnwindSafe(|| {
            instance.call_with_allocation_stats("validate_block", &params)
        });
        let (reply, heap) = with_externalities_safe(&mut surroundings, call)?;
        let seconds = started.elapsed().as_secs_f64();
        if !candidate.is_accepted_by(&reply?) {
            return Err("it gives another head".into());
        }
        let heap = heap.ok_or("the executor kept no count of its heap")?;
        Ok(Validated { seconds, heap_bytes: heap.address_space_used.into() })
    }
}
