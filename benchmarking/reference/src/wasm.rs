//! Wasm, run as the node runs it.

use crate::{HostFunctions, code_cache};
use sc_executor::WasmExecutor;
use sp_core::traits::{CallContext, CodeExecutor, RuntimeCode, WrappedRuntimeCode};
use sp_io::TestExternalities;

/// A blob, which is compiled on its first call.
pub struct Wasm {
    code: WrappedRuntimeCode<'static>,
    executor: WasmExecutor<HostFunctions>,
}

impl Wasm {
    /// Takes a `WASM_BINARY` constant.
    pub fn new(blob: Option<&'static [u8]>) -> Self {
        let code = WrappedRuntimeCode(blob.expect("the Wasm build is not skipped").into());
        Self { code, executor: code_cache::executor() }
    }

    /// Calls an export in a fresh instance.
    pub fn call(&self, state: &mut TestExternalities, export: &str, input: &[u8]) -> Vec<u8> {
        let code = RuntimeCode { code_fetcher: &self.code, heap_pages: None, hash: Vec::new() };
        let context = CallContext::Onchain { import: true };
        self.executor
            .call(&mut state.ext(), &code, export, input, context)
            .0
            .expect("the call succeeds")
    }
}
