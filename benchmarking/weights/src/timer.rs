//! Times one point of one benchmark, in this process, so that a yardstick can run right beside it.

use crate::{Result, fit::Benchmark, pallet::Pallet};
use assay_reference::{Blob, code_cache, median};
use codec::{Decode, Encode};
use frame_benchmarking::{BenchmarkBatch, BenchmarkConfig, BenchmarkParameter};
use sc_client_db::BenchmarkingState;
use sc_executor::WasmExecutor;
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
use sp_state_machine::{OverlayedChanges, StateMachine};
use std::time::{Duration, Instant};

type HostFunctions = (
    sp_io::SubstrateHostFunctions,
    frame_benchmarking::benchmarking::HostFunctions,
    assay_host::HostFunctions,
);

/// The first repeat pays for a fresh instance's memory, which a block's calls share.
const REPEATS: u32 = 2;
/// A short benchmark is run again and again for this long, since a single interrupt can double its time.
const LEAST_DURATION: Duration = Duration::from_millis(10);

/// A runtime with benchmarks, on the state that the SDK's command gives them.
pub struct Timer<'a> {
    code: WrappedRuntimeCode<'a>,
    executor: WasmExecutor<HostFunctions>,
    state: BenchmarkingState<BlakeTwo256>,
}

impl<'a> Timer<'a> {
    pub fn new(runtime: &'a Blob) -> Result<Self> {
        let (records_proofs, tracks_keys) = (true, false);
        let genesis = runtime.development_genesis(None)?;
        Ok(Self {
            code: WrappedRuntimeCode(runtime.code().into()),
            executor: code_cache::executor(),
            state: BenchmarkingState::new(genesis, None, records_proofs, tracks_keys)?,
        })
    }

    /// The nanoseconds that `benchmark` takes where its components have the values `at`.
    pub fn time(&self, pallet: &Pallet, benchmark: &Benchmark, at: &[u32]) -> Result<u64> {
        let started = Instant::now();
        let mut times = Vec::new();
        while times.is_empty() || started.elapsed() < LEAST_DURATION {
            times.push(self.time_once(pallet, benchmark, at)? as f64);
        }
        Ok(median(times) as u64)
    }

    fn time_once(&self, pallet: &Pallet, benchmark: &Benchmark, at: &[u32]) -> Result<u64> {
        let mut selected_components = Vec::new();
        for (name, value) in benchmark.components.iter().zip(at) {
            let component: BenchmarkParameter = serde_json::from_value(name.as_str().into())?;
            selected_components.push((component, *value));
        }
        let batches = self.dispatch(&BenchmarkConfig {
            pallet: pallet.path.clone().into(),
            instance: pallet.instance.clone().into(),
            benchmark: benchmark.name.clone().into(),
            selected_components,
            verify: false,
            internal_repeats: REPEATS,
        });
        let name = || format!("{}::{}", pallet.path, benchmark.name);
        let batches = batches.map_err(|cause| format!("{} failed: {cause}", name()))?;
        let last = batches.iter().flat_map(|batch| &batch.results).last();
        let last = last.ok_or_else(|| format!("{} gave no time", name()))?;
        Ok(last.extrinsic_time.try_into()?)
    }

    fn dispatch(&self, config: &BenchmarkConfig) -> Result<Vec<BenchmarkBatch>> {
        let code = RuntimeCode { code_fetcher: &self.code, heap_pages: None, hash: Vec::new() };
        let reply = StateMachine::new(
            &self.state,
            &mut OverlayedChanges::default(),
            &self.executor,
            "Benchmark_dispatch_benchmark",
            &config.encode(),
            &mut self.extensions(),
            &code,
            CallContext::Offchain,
        )
        .execute()
        .map_err(|error| error.to_string())?;
        Ok(std::result::Result::<_, String>::decode(&mut &reply[..])??)
    }

    fn extensions(&self) -> Extensions {
        let (offchain, _) = TestOffchainExt::new();
        let (pool, _) = TestTransactionPoolExt::new();
        let mut extensions = Extensions::new();
        extensions.register(KeystoreExt::new(MemoryKeystore::new()));
        extensions.register(OffchainWorkerExt::new(offchain.clone()));
        extensions.register(OffchainDbExt::new(offchain));
        extensions.register(TransactionPoolExt::new(pool));
        extensions.register(ReadRuntimeVersionExt::new(self.executor.clone()));
        extensions
    }
}
