//! A runtime's benchmarks: lists them, runs one, and counts them all.

use crate::{
    Result,
    benchmark::{Benchmark, Point},
    calibration::Run,
    count::{Counter, fingerprints},
    executor::{Clock, Executor, Outcome},
    kinds::kind_of,
    overhead::Overhead,
    storage_use::StorageUse,
};
use assay_reference::{Blob, Kind, Profile};
use codec::{Decode, Encode};
use frame_benchmarking::{
    BenchmarkBatch, BenchmarkConfig, BenchmarkList, BenchmarkMetadata, BenchmarkResult,
};
use frame_support::traits::StorageInfo;
use heck::ToSnakeCase;
use sc_client_db::BenchmarkingState;
use sp_core::{storage::Storage, traits::CallContext};
use sp_runtime::traits::BlakeTwo256;
use std::{
    collections::{BTreeMap, BTreeSet},
    iter::zip,
};

/// How many values of each component are measured.
const STEPS: u64 = 6;

pub type State = BenchmarkingState<BlakeTwo256>;

/// One instance of a pallet.
pub struct Pallet {
    /// What its files are called.
    pub name: String,
    /// Its path in the runtime, such as `pallet_jobs` or `crate::gate`.
    pub path: String,
    list: BenchmarkList,
}

/// One benchmark of a pallet, as the runtime lists it.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub pallet: &'a Pallet,
    metadata: &'a BenchmarkMetadata,
}

/// How to run a benchmark.
#[derive(Clone, Copy)]
pub struct Settings {
    pub clock: Clock,
    pub repeats: u32,
    /// Whether to run the checks that follow the measured code.
    pub verify: bool,
}

pub struct Suite {
    pub pallets: Vec<Pallet>,
    storage_items: Vec<StorageInfo>,
    genesis: Storage,
    counter: Counter,
}

impl Suite {
    pub fn new(runtime: &Blob) -> Result<Self> {
        if !runtime.has_api("Benchmark") {
            return Err("the runtime has no benchmarks; build it with `runtime-benchmarks`".into());
        }
        let counter = Counter::new(runtime, CallContext::Offchain)?;
        let genesis = runtime.development_genesis(None)?;
        let state = State::new(genesis.clone(), None, false, false)?;
        let with_extra = false.encode();
        let method = "Benchmark_benchmark_metadata";
        let listed = counter.executor.call(&state, Clock::Instructions, method, &with_extra)?;
        let (lists, storage_items): (Vec<BenchmarkList>, _) = Decode::decode(&mut &*listed.reply)?;

        let has_benchmarks = |list: &&BenchmarkList| !list.benchmarks.is_empty();
        let pallets = lists.iter().filter(has_benchmarks).map(|list| Pallet::new(list, &lists));
        Ok(Self { pallets: pallets.collect(), storage_items, genesis, counter })
    }

    /// The state that the SDK's command gives benchmarks. Tracking keys takes time, so timing goes without.
    pub fn state(&self, tracks_keys: bool) -> Result<State> {
        let records_proofs = true;
        Ok(State::new(self.genesis.clone(), None, records_proofs, tracks_keys)?)
    }

    /// Makes and counts the blocks that show the overheads of `runtime`.
    pub fn count_overhead(&self, runtime: &Blob, profile: &Profile) -> Result<(Overhead, Run)> {
        let overhead = Overhead::new(runtime, self.genesis.clone())?;
        let run = overhead.count(&self.counter, profile)?;
        Ok((overhead, run))
    }

    /// Counts a benchmark at each of its points. `None` if it skips itself on this runtime.
    pub fn count(&self, listed: Listed<'_>, profile: &Profile) -> Result<Option<Benchmark>> {
        let state = self.state(true)?;
        let settings = Settings { clock: Clock::Instructions, repeats: 1, verify: false };
        let mut points = Vec::new();
        let mut results = BTreeMap::new();
        for at in listed.points() {
            let (result, outcome) = listed.run(&self.counter.executor, &state, &at, settings)?;
            let Some(result) = result else { return Ok(None) };
            let counts = self.counter.timed_part(&outcome, result.extrinsic_time.try_into()?);
            points.push(Point { at: at.clone(), counts, ..Point::default() });
            results.insert(at, result);
        }

        let name = listed.name();
        let kind = kind_of(&listed.pallet.path, &name).unwrap_or(Kind::Wasm);
        let components = listed.metadata.components.iter().map(|(name, ..)| name.to_string());
        let mut benchmark = Benchmark::new(&name, kind, components.collect(), points);
        let storage_at = |at: &[u32]| StorageUse {
            result: &results[at],
            items: &self.storage_items,
            modes: &listed.metadata.pov_modes,
        };
        benchmark.reads = benchmark.cover(|point| results[&point.at].reads.into());
        benchmark.writes = benchmark.cover(|point| results[&point.at].writes.into());
        benchmark.proof_size = benchmark.cover(|point| storage_at(&point.at).proof_size());
        benchmark.storage = storage_at(&benchmark.largest()).lines();
        let counts = benchmark.points.iter().map(|point| &point.counts);
        benchmark.fingerprints = fingerprints(counts, profile);
        Ok(Some(benchmark))
    }
}

impl Pallet {
    /// Its name is that of the file which the SDK's command would write, without a leading `crate_`.
    fn new(list: &BenchmarkList, all: &[BenchmarkList]) -> Self {
        let path = String::from_utf8_lossy(&list.pallet).into_owned();
        let mut name = path.replace(' ', "").trim_start_matches("crate::").replace("::", "_");
        if all.iter().any(|other| other.pallet == list.pallet && other.instance != list.instance) {
            name += &format!("_{}", String::from_utf8_lossy(&list.instance).to_snake_case());
        }
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        Self { name, path, list: list.clone() }
    }

    pub fn benchmarks(&self) -> impl Iterator<Item = Listed<'_>> {
        self.list.benchmarks.iter().map(|metadata| Listed { pallet: self, metadata })
    }
}

impl Listed<'_> {
    pub fn name(&self) -> String {
        String::from_utf8_lossy(&self.metadata.name).into()
    }

    /// Each component goes through its range, while the others are at their largest. One point has all at
    /// their smallest, since a base that is found only at large values can be too low.
    fn points(&self) -> BTreeSet<Vec<u32>> {
        let components = &self.metadata.components;
        let largest: Vec<u32> = components.iter().map(|(.., high)| *high).collect();
        let smallest = components.iter().map(|(_, low, high)| *low.min(high)).collect();
        let mut points = BTreeSet::from([smallest, largest.clone()]);
        for (index, &(_, low, high)) in components.iter().enumerate() {
            for step in 0..STEPS {
                let above_low = u64::from(high.saturating_sub(low)) * step / (STEPS - 1);
                let mut at = largest.clone();
                at[index] = high.min(low + above_low as u32);
                points.insert(at);
            }
        }
        points
    }

    /// Runs it where its components have the values `at`, and returns the last repeat's result.
    pub fn run(
        &self,
        executor: &Executor,
        state: &State,
        at: &[u32],
        settings: Settings,
    ) -> Result<(Option<BenchmarkResult>, Outcome)> {
        let components = zip(&self.metadata.components, at);
        let config = BenchmarkConfig {
            pallet: self.pallet.list.pallet.clone(),
            instance: self.pallet.list.instance.clone(),
            benchmark: self.metadata.name.clone(),
            selected_components: components.map(|((name, ..), value)| (*name, *value)).collect(),
            verify: settings.verify,
            internal_repeats: settings.repeats,
        };
        let dispatch = || -> Result<_> {
            let method = "Benchmark_dispatch_benchmark";
            let outcome = executor.call(state, settings.clock, method, &config.encode())?;
            let reply: std::result::Result<Vec<BenchmarkBatch>, String> =
                Decode::decode(&mut &*outcome.reply)?;
            let last = reply?.into_iter().flat_map(|batch| batch.results).next_back();
            Ok((last, outcome))
        };
        let failure = |cause| format!("{}::{} failed: {cause}", self.pallet.path, self.name());
        Ok(dispatch().map_err(failure)?)
    }
}
