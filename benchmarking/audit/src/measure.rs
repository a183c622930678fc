//! Times the import of each case's block.

use crate::{
    case::Case,
    database::{Database, FullBlock, Node},
    error::Result,
    pallets::{cases_for, populate},
    population::Population,
};
use assay_randomx::engine::Engine;
use assay_reference::{
    Kind, Machine, Probes, Profile,
    audit::{self, CaseWithHeap},
    median,
};
use sp_core::storage::{Storage, well_known_keys::CODE};

/// An audit's results.
pub type Audit = audit::Audit<CaseWithHeap>;

/// Whether a node keeps the state in memory, as weights assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrieCache {
    /// It does.
    On,
    /// It reads everything from its database.
    Off,
}

/// What to audit.
pub struct Plan<'a> {
    /// The reference machine.
    pub profile: &'a Profile,
    /// The calls, such as `RandomX.verify`. None means all.
    pub calls: &'a [String],
    /// A Wasm blob to take the place of the chain's.
    pub runtime: Option<Vec<u8>>,
    /// Imports a few calls of each case, once, on a small state. This finds errors, but no true ratios.
    pub is_short: bool,
}

impl Plan<'_> {
    /// Populates a development chain's `genesis`, and audits on nodes that `start_node` starts from it.
    pub fn run<N: Node>(
        self,
        mut genesis: Storage,
        mut start_node: impl FnMut(Storage, TrieCache) -> Result<N>,
    ) -> Result<Audit> {
        let machine = Machine::this();
        if !self.is_short {
            machine.ensure_release_build()?;
        }
        let cases = cases_for(self.calls)?;
        let population = if self.is_short { Population::SMALL } else { Population::FULL };
        populate(&mut genesis, population)?;
        if let Some(code) = self.runtime {
            genesis.top.insert(CODE.into(), code);
        }
        let state_items = genesis.top.len() as u64;
        let state_bytes =
            genesis.top.iter().map(|(key, value)| (key.len() + value.len()) as u64).sum();

        let mut bench = Bench {
            cached: Database::new(start_node(genesis.clone(), TrieCache::On)?),
            uncached: Database::new(start_node(genesis, TrieCache::Off)?),
            timer: Timer { probes: Probes::new(self.profile.cap()), profile: self.profile },
            population,
            is_short: self.is_short,
            is_warm: false,
        };
        Engine::global().prepare()?;
        let mut calls = Vec::new();
        for same_call in cases.chunk_by(|a, b| a.call == b.call) {
            calls.push(bench.measure_call(same_call)?);
        }
        Ok(Audit {
            reference: self.profile.name.clone(),
            measured_on_reference: self.profile.is_measured_on(&machine),
            machine,
            state_items,
            state_bytes,
            calls,
        })
    }
}

struct Bench<'a, N> {
    cached: Database<N>,
    uncached: Database<N>,
    timer: Timer<'a>,
    population: Population,
    is_short: bool,
    is_warm: bool,
}

impl<N: Node> Bench<'_, N> {
    fn measure_call(&mut self, cases: &[Case]) -> Result<audit::Call<CaseWithHeap>> {
        let mut results = Vec::new();
        for case in cases {
            let result = self.measure(case);
            results.push(result.map_err(|error| format!("{}, {}: {error}", case.call, case.name))?);
        }
        let ratio = results.iter().map(|case| case.times.ratio).fold(0.0, f64::max);
        Ok(audit::Call { call: cases[0].call.into(), ratio, cases: results })
    }

    fn measure(&mut self, case: &Case) -> Result<CaseWithHeap> {
        let imports = if self.is_short { 1 } else { 5 };
        let most_calls = if self.is_short { 4 } else { u32::MAX };
        let transaction = (case.transactions)(self.population, self.cached.genesis());
        let block = self.cached.fill((0..most_calls).map(transaction))?;

        // The first full block after genesis takes several times as long as any other.
        if !self.is_warm {
            self.cached.import(&block)?;
            self.uncached.import(&block)?;
            self.is_warm = true;
        }
        let cached = self.timer.time(&mut self.cached, &block, case.kind, imports)?;
        // This one is only reported, so a single import will do.
        let uncached = self.timer.time(&mut self.uncached, &block, case.kind, 1)?;
        let weight_seconds = self.cached.check_outcomes(&block)?;

        let ratio = cached.on_reference / weight_seconds;
        let heap_bytes = self.cached.heap_for(&block)?;
        log::info!("{}, {}: {ratio:.2}, in {} MiB", case.call, case.name, heap_bytes >> 20);
        let times = audit::Case {
            case: case.name.into(),
            kind: case.kind,
            extrinsics: block.calls() as u64,
            seconds: cached.here,
            reference_seconds: cached.on_reference,
            weight_seconds,
            ratio,
            ratio_without_trie_cache: uncached.on_reference / weight_seconds,
        };
        Ok(CaseWithHeap { times, heap_bytes })
    }
}

struct Seconds {
    here: f64,
    on_reference: f64,
}

struct Timer<'a> {
    probes: Probes,
    profile: &'a Profile,
}

impl Timer<'_> {
    /// The median of so many imports. A machine's speed changes by the second, so each import is scaled
    /// by the probes beside it.
    fn time(
        &mut self,
        database: &mut Database<impl Node>,
        block: &FullBlock,
        kind: Kind,
        imports: usize,
    ) -> Result<Seconds> {
        let mut times = Vec::new();
        let mut before = self.probes.now(kind)?;
        for _ in 0..imports {
            let here = database.import(block)?;
            let after = self.probes.now(kind)?;
            let scale = self.profile.scale(kind, (before + after) / 2.0);
            times.push(Seconds { here, on_reference: here * scale });
            before = after;
        }
        Ok(Seconds {
            here: median(times.iter().map(|time| time.here)),
            on_reference: median(times.iter().map(|time| time.on_reference)),
        })
    }
}
