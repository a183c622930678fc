//! Counts what a runtime does. The counts are the same on every machine, under any load.

mod fingerprint;
mod instrument;

use crate::{
    Result,
    chain::BlockState,
    executor::{Clock, Executor, Outcome, Tally},
};
use assay_reference::Blob;
pub(crate) use fingerprint::of_database;
pub use fingerprint::{Fingerprints, fingerprints};
use serde::{Deserialize, Serialize};
use sp_core::traits::CallContext;
use sp_runtime::traits::BlakeTwo256;
use sp_state_machine::TrieBackendStorage;
use std::collections::BTreeMap;

/// The work of one piece of a runtime's code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Wasm instructions.
    pub instructions: u64,
    /// How often each host function was called, and the bytes that it was given.
    pub host_calls: BTreeMap<String, (u64, u64)>,
}

impl Counts {
    /// Whether other threads do part of the work, which only a batch of RandomX hashes has them do.
    pub(crate) fn uses_threads(&self) -> bool {
        self.host_calls.keys().any(|name| name.starts_with("ext_assay_randomx_host_hash_batch"))
    }
}

/// A runtime that was rewritten to count.
pub struct Counter {
    pub(crate) executor: Executor,
    host_functions: Vec<String>,
}

impl Counter {
    /// Rewrites `runtime`, whose calls then get the heap of `context`.
    pub fn new(runtime: &Blob, context: CallContext) -> Result<Self> {
        let (code, host_functions) = instrument::instrument(&runtime.wasm()?)?;
        Ok(Self { executor: Executor::new(code, context), host_functions })
    }

    /// Counts a call of the runtime's `method`, up to its last host call.
    pub fn count_call(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        method: &str,
        arguments: &[u8],
    ) -> Result<Counts> {
        let outcome = self.executor.call_in_block(state, Clock::Instructions, method, arguments)?;
        Ok(self.between(&Tally::default(), &outcome.total))
    }

    /// Counts the part of a benchmark that FRAME times, for which it reported so many `instructions`.
    pub(crate) fn timed_part(&self, outcome: &Outcome, instructions: u64) -> Counts {
        let counts = || {
            // After the stop, FRAME reads the clock twice more to time the storage root.
            let [earlier @ .., stop, _, _] = outcome.readings.as_slice() else { return None };
            let at_start = stop.instructions.checked_sub(instructions)?;
            let start = earlier.iter().rfind(|reading| reading.instructions == at_start)?;
            Some(self.between(start, stop))
        };
        // A benchmark that is weightless, or that overrides its result, states a time without measuring.
        counts().unwrap_or(Counts { instructions, ..Counts::default() })
    }

    fn between(&self, start: &Tally, stop: &Tally) -> Counts {
        let mut host_calls = BTreeMap::new();
        for (index, (calls, bytes)) in stop.imports.iter().enumerate() {
            let (calls_before, bytes_before) = start.imports.get(index).unwrap_or(&(0, 0));
            if calls > calls_before {
                let name = self.host_functions[index].clone();
                host_calls.insert(name, (calls - calls_before, bytes - bytes_before));
            }
        }
        Counts { instructions: stop.instructions - start.instructions, host_calls }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chain::Recording;
    use sp_state_machine::InMemoryBackend;
    use wasm_encoder::{ValType::*, *};

    const HOST_FUNCTION: &str = "ext_misc_print_utf8_version_1";

    /// A runtime whose `run` passes 7 bytes to the host, once for each byte of its input.
    fn looping_runtime() -> Vec<u8> {
        let mut types = TypeSection::new();
        types.ty().function([I64], []);
        types.ty().function([I32, I32], [I64]);
        let mut imports = ImportSection::new();
        imports.import("env", HOST_FUNCTION, EntityType::Function(0));
        let memory = MemoryType {
            minimum: 1,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        };
        imports.import("env", "memory", memory);
        let mut functions = FunctionSection::new();
        functions.function(1);
        let mut globals = GlobalSection::new();
        let heap_base = GlobalType { val_type: I32, mutable: false, shared: false };
        globals.global(heap_base, &ConstExpr::i32_const(1024));
        let mut exports = ExportSection::new();
        exports.export("__heap_base", ExportKind::Global, 0).export("run", ExportKind::Func, 1);

        let mut run = Function::new([]);
        let mut body = run.instructions();
        body.loop_(BlockType::Empty).i64_const(7 << 32).call(0);
        body.local_get(1).i32_const(1).i32_sub().local_tee(1).br_if(0).end();
        body.i64_const(0).end();
        let mut code = CodeSection::new();
        code.function(&run);

        let mut module = Module::new();
        module.section(&types).section(&imports).section(&functions).section(&globals);
        module.section(&exports).section(&code);
        module.finish()
    }

    #[test]
    fn each_turn_of_a_loop_counts_its_instructions_and_its_host_call() {
        let (code, host_functions) = instrument::instrument(&looping_runtime()).unwrap();
        let counter =
            Counter { executor: Executor::new(code, CallContext::Offchain), host_functions };
        let state = InMemoryBackend::<BlakeTwo256>::default();
        for turns in [1, 2, 100] {
            let state = &mut BlockState::new(&state, Recording::Off);
            let counts = counter.count_call(state, "run", &vec![0; turns as usize]).unwrap();
            // The last turn's five instructions come after the last host call.
            assert_eq!(counts.instructions, 7 * turns - 5);
            assert_eq!(counts.host_calls, [(HOST_FUNCTION.into(), (turns, 7 * turns))].into());
        }
    }

    #[test]
    fn a_module_without_imports_is_no_runtime() {
        let error = instrument::instrument(&Module::new().finish()).unwrap_err();
        assert_eq!(error.to_string(), "this Wasm module is not a runtime");
    }
}
