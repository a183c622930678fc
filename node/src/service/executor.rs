//! The Wasm executor, at which calls by RPC take turns.
//!
//! The SDK runs 64 instances at once, for whoever comes first. A hundred dry runs, which are free,
//! would leave authoring and import none.

use super::rpc_cores;
use assay_reference::{HostFunctions, code_cache};
use futures::executor::block_on;
use sc_executor::{
    DEFAULT_HEAP_ALLOC_STRATEGY, HeapAllocStrategy, RuntimeVersion, RuntimeVersionOf, WasmExecutor,
    error,
};
use sc_service::config::ExecutorConfiguration;
use sp_core::traits::{CallContext, CodeExecutor, Externalities, ReadRuntimeVersion, RuntimeCode};
use std::{sync::Arc, thread};
use tokio::sync::Semaphore;

/// The SDK's name for each thread of its RPC server. Nothing else tells their calls from the node's own.
const RPC_THREAD: &str = "rpc";
/// Half of the SDK's instances.
const MAX_RPC_CALLS: usize = 32;

#[derive(Clone)]
pub struct Executor {
    wasm: WasmExecutor<HostFunctions>,
    rpc_turns: Arc<Semaphore>,
}

impl Executor {
    pub fn new(config: &ExecutorConfiguration) -> Self {
        let rpc_turns = Arc::new(Semaphore::new(rpc_cores::count().min(MAX_RPC_CALLS)));
        let heap = match config.default_heap_pages {
            Some(pages) => HeapAllocStrategy::Static { extra_pages: pages as u32 },
            None => DEFAULT_HEAP_ALLOC_STRATEGY,
        };
        let mut builder = WasmExecutor::builder()
            .with_execution_method(config.wasm_method)
            .with_onchain_heap_alloc_strategy(heap)
            .with_offchain_heap_alloc_strategy(heap)
            .with_max_runtime_instances(config.max_runtime_instances)
            .with_runtime_cache_size(config.runtime_cache_size);
        if let Some(folder) = code_cache::folder() {
            builder = builder.with_cache_path(folder);
        }
        Self { wasm: builder.build(), rpc_turns }
    }

    /// The SDK's executor inside, which shares its compiled runtimes with this one.
    pub fn wasm(&self) -> WasmExecutor<HostFunctions> {
        self.wasm.clone()
    }
}

impl CodeExecutor for Executor {
    type Error = error::Error;

    fn call(
        &self,
        state: &mut dyn Externalities,
        code: &RuntimeCode<'_>,
        method: &str,
        arguments: &[u8],
        context: CallContext,
    ) -> (error::Result<Vec<u8>>, bool) {
        let is_by_rpc = thread::current().name() == Some(RPC_THREAD);
        // Outside Tokio's budget, which a thread that blocks here would never get back.
        let turn = || block_on(tokio::task::unconstrained(self.rpc_turns.acquire()));
        let _turn = is_by_rpc.then(turn);
        self.wasm.call(state, code, method, arguments, context)
    }
}

impl ReadRuntimeVersion for Executor {
    fn read_runtime_version(
        &self,
        code: &[u8],
        state: &mut dyn Externalities,
    ) -> Result<Vec<u8>, String> {
        self.wasm.read_runtime_version(code, state)
    }
}

impl RuntimeVersionOf for Executor {
    fn runtime_version(
        &self,
        state: &mut dyn Externalities,
        code: &RuntimeCode<'_>,
    ) -> error::Result<RuntimeVersion> {
        self.wasm.runtime_version(state, code)
    }
}
