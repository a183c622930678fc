//! Runs a runtime on a clock of the caller's choice, and keeps the tally of a runtime that counts.

// The generated bindings are `extern` calls, and only Wasm makes them.
#![allow(unsafe_code, dead_code)]

use crate::{Result, chain::BlockState};
use assay_reference::{code_cache, thread_time};
use sc_executor::{WasmExecutor, sp_wasm_interface::ExtendedHostFunctions};
use sp_core::{
    offchain::{
        OffchainDbExt, OffchainWorkerExt, TransactionPoolExt,
        testing::{TestOffchainExt, TestTransactionPoolExt},
    },
    traits::{CallContext, ReadRuntimeVersionExt, RuntimeCode, WrappedRuntimeCode},
};
use sp_externalities::Extensions;
use sp_keystore::{KeystoreExt, testing::MemoryKeystore};
use sp_runtime::traits::BlakeTwo256;
use sp_runtime_interface::{
    pass_by::{AllocateAndReturnPointer, PassFatPointerAndRead},
    runtime_interface,
};
use sp_state_machine::{Backend, OverlayedChanges, StateMachine, TrieBackendStorage};
use std::{
    cell::{Cell, RefCell},
    sync::LazyLock,
    time::Instant,
};

/// The import through which a counting runtime reports each host call.
pub const REPORT_IMPORT: &str = "ext_benchmarking_count_host_call_version_1";

type HostFunctions = ExtendedHostFunctions<
    (assay_reference::HostFunctions, frame_benchmarking::benchmarking::HostFunctions),
    (benchmarking::HostFunctions, logging::HostFunctions),
>;

/// What a benchmark reads as the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The thread's CPU time, which stands still while other programs have the core.
    Thread,
    /// Real time, for work that other threads share.
    Wall,
    /// The instructions so far, which only a counting runtime reports.
    Instructions,
}

/// What a counting runtime has done since the call began.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub instructions: u64,
    /// The calls and the bytes of each imported function, by its index.
    pub imports: Vec<(u64, u64)>,
}

/// What a call gave, and what it did if the runtime counts.
pub struct Outcome {
    pub reply: Vec<u8>,
    pub total: Tally,
    /// The tally at each reading of the clock.
    pub readings: Vec<Tally>,
}

thread_local! {
    static CLOCK: Cell<Clock> = const { Cell::new(Clock::Thread) };
    static TALLY: RefCell<Tally> = RefCell::default();
    static READINGS: RefCell<Vec<Tally>> = RefCell::default();
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// It has the name of FRAME's interface, so that its clock takes the place of FRAME's.
#[runtime_interface]
trait Benchmarking {
    fn current_time() -> AllocateAndReturnPointer<[u8; 16], 16> {
        let now = match CLOCK.get() {
            Clock::Thread => thread_time().as_nanos(),
            Clock::Wall => EPOCH.elapsed().as_nanos(),
            Clock::Instructions => TALLY.with_borrow(|tally| {
                READINGS.with_borrow_mut(|readings| readings.push(tally.clone()));
                tally.instructions.into()
            }),
        };
        now.to_le_bytes()
    }

    fn count_host_call(import: u32, bytes: u64, instructions: u64) {
        TALLY.with_borrow_mut(|tally| {
            let import = import as usize;
            if tally.imports.len() <= import {
                tally.imports.resize(import + 1, (0, 0));
            }
            let (calls_so_far, bytes_so_far) = &mut tally.imports[import];
            *calls_so_far += 1;
            *bytes_so_far += bytes;
            tally.instructions = instructions;
        });
    }
}

/// It takes the place of the SDK's, to which a runtime hands the message of a panic before it traps.
#[runtime_interface]
trait Logging {
    fn log(
        _level: u8,
        _target: PassFatPointerAndRead<&str>,
        message: PassFatPointerAndRead<&[u8]>,
    ) {
        if message.starts_with(b"panicked at") {
            PANIC.set(Some(String::from_utf8_lossy(message).replace(char::is_control, " ")));
        }
    }
}

/// A state, the changes to it, and what else the runtime may use.
type Surroundings<'a, State> = (&'a State, &'a mut OverlayedChanges<BlakeTwo256>, Extensions);

/// A runtime, which is compiled on its first call.
pub struct Executor {
    code: WrappedRuntimeCode<'static>,
    executor: WasmExecutor<HostFunctions>,
    context: CallContext,
}

impl Executor {
    pub fn new(code: Vec<u8>, context: CallContext) -> Self {
        Self { code: WrappedRuntimeCode(code.into()), executor: code_cache::executor(), context }
    }

    /// Calls `method` in a fresh instance.
    pub fn call(
        &self,
        state: &impl Backend<BlakeTwo256>,
        clock: Clock,
        method: &str,
        arguments: &[u8],
    ) -> Result<Outcome> {
        let changes = &mut OverlayedChanges::default();
        self.run((state, changes, Extensions::new()), clock, method, arguments)
    }

    /// Calls `method` in a fresh instance, and adds its changes to `state`.
    pub fn call_in_block(
        &self,
        state: &mut BlockState<'_, impl TrieBackendStorage<BlakeTwo256>>,
        clock: Clock,
        method: &str,
        arguments: &[u8],
    ) -> Result<Outcome> {
        let extensions = state.extensions();
        self.run((&state.backend, &mut state.changes, extensions), clock, method, arguments)
    }

    fn run(
        &self,
        (state, changes, mut extensions): Surroundings<'_, impl Backend<BlakeTwo256>>,
        clock: Clock,
        method: &str,
        arguments: &[u8],
    ) -> Result<Outcome> {
        CLOCK.set(clock);
        self.register(&mut extensions);
        let code = RuntimeCode { code_fetcher: &self.code, heap_pages: None, hash: Vec::new() };
        let reply = StateMachine::new(
            state,
            changes,
            &self.executor,
            method,
            arguments,
            &mut extensions,
            &code,
            self.context,
        )
        .execute();
        let (total, readings) = (TALLY.take(), READINGS.take());
        let reply = reply.map_err(|trap| PANIC.take().unwrap_or_else(|| trap.to_string()))?;
        Ok(Outcome { reply, total, readings })
    }

    fn register(&self, extensions: &mut Extensions) {
        let (offchain, _) = TestOffchainExt::new();
        let (pool, _) = TestTransactionPoolExt::new();
        extensions.register(KeystoreExt::new(MemoryKeystore::new()));
        extensions.register(OffchainWorkerExt::new(offchain.clone()));
        extensions.register(OffchainDbExt::new(offchain));
        extensions.register(TransactionPoolExt::new(pool));
        extensions.register(ReadRuntimeVersionExt::new(self.executor.clone()));
    }
}
