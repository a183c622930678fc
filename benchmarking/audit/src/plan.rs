//! Sets up an audit's chain, and takes it through the cases.

use crate::{
    bench::{Bench, Timer},
    case_file::CaseFile,
    database::{Database, Node},
    disk::Disk,
    error::Result,
    load::Load,
    pallets::{cases_for, populate},
    population::Population,
    verdict::Findings,
};
use assay_randomx::engine::Engine;
use assay_reference::{
    Blob, Machine, Profile,
    audit::{Audit, Notes},
};
use assay_runtime::{OpaqueBlock, VERSION};
use sc_block_builder::BlockBuilderApi;
use sp_api::{Metadata, RuntimeApiInfo};
use sp_core::storage::Storage;
use std::path::Path;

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
    /// The runtime.
    pub runtime: &'a Blob,
    /// Its cases. Without them it must be Assay's, which has its own, and a populated chain for them.
    pub cases: Option<&'a CaseFile>,
    /// The calls, such as `RandomX.verify`. None means all.
    pub calls: &'a [String],
    /// Imports a few calls of each case, once, on a small state. This finds errors, but no true ratios.
    pub is_short: bool,
    /// A folder on the disk that the nodes' databases are on.
    pub folder: &'a Path,
}

impl Plan<'_> {
    /// Audits on nodes that `start_node` starts from a genesis state.
    pub fn run<N: Node>(
        &self,
        mut start_node: impl FnMut(Storage, TrieCache) -> Result<N>,
    ) -> Result<Findings> {
        let machine = Machine::this();
        if !self.is_short {
            machine.ensure_release_build()?;
        }
        self.check_runtime()?;
        let own_cases = if self.cases.is_none() { cases_for(self.calls)? } else { Vec::new() };
        let genesis = self.genesis()?;
        let state_items = genesis.top.len() as u64;
        let state_bytes =
            genesis.top.iter().map(|(key, value)| (key.len() + value.len()) as u64).sum();

        let cached = Database::new(start_node(genesis.clone(), TrieCache::On)?);
        let interface = cached.interface(self.runtime.version())?;
        let loads = match self.cases {
            Some(file) => file.loads(&interface, self.calls)?,
            None => own_cases
                .into_iter()
                .map(|case| case.into_load(self.population(), &interface))
                .collect(),
        };
        let mut bench = Bench {
            slot_milliseconds: cached.slot_milliseconds(self.runtime.version())?,
            cached,
            uncached: Database::new(start_node(genesis, TrieCache::Off)?),
            interface: &interface,
            disk: Disk::of(self.folder)?,
            timer: Timer::new(self.profile),
            is_short: self.is_short,
        };
        Engine::global().prepare()?;
        bench.warm_up()?;

        let by_call = loads.chunk_by(|a, b| a.call == b.call);
        let calls = by_call.map(|loads| bench.measure_call(loads)).collect::<Result<_>>()?;
        let mut notes = self.notes(interface.calls(), &loads);
        for load in &loads {
            if let Some(len) = load.resident_batch_len {
                notes.without_dataset.push(bench.measure_without_dataset(load, len)?);
            }
        }
        for load in loads.iter().filter(|load| load.is_sustained && !self.is_short) {
            notes.disk.extend(bench.sustain(load)?);
        }
        let reference = self.profile.name.clone();
        let measured_on_reference = self.profile.is_measured_on(&machine);
        let audit =
            Audit { reference, measured_on_reference, machine, state_items, state_bytes, calls };
        Ok(Findings { audit, notes })
    }

    fn check_runtime(&self) -> Result<()> {
        let version = self.runtime.version();
        let needed = [
            ("BlockBuilder", <dyn BlockBuilderApi<OpaqueBlock>>::ID),
            ("Metadata", <dyn Metadata<OpaqueBlock>>::ID),
        ];
        if let Some((api, _)) = needed.iter().find(|(_, id)| version.api_version(id).is_none()) {
            return Err(format!("the runtime lacks the {api} API, which an audit needs").into());
        }
        if self.cases.is_none() && version.spec_name != VERSION.spec_name {
            return Err(format!(
                "{:?} is not Assay's runtime, so it needs a file of cases",
                version.spec_name
            )
            .into());
        }
        Ok(())
    }

    fn population(&self) -> Population {
        if self.is_short { Population::SMALL } else { Population::FULL }
    }

    fn genesis(&self) -> Result<Storage> {
        if let Some(file) = self.cases {
            return Ok(self.runtime.development_genesis(file.genesis_patch()?)?);
        }
        let mut genesis = self.runtime.development_genesis(None)?;
        populate(&mut genesis, self.population())?;
        Ok(genesis)
    }

    fn notes(&self, mut calls: Vec<String>, loads: &[Load<'_>]) -> Notes {
        let is_asked_for = |call: &String| self.calls.is_empty() || self.calls.contains(call);
        calls.retain(|call| is_asked_for(call) && loads.iter().all(|load| load.call != *call));
        let mut notes = Notes::default();
        notes.runtime = Some(self.runtime.id());
        notes.is_short = self.is_short;
        notes.is_partial = !self.calls.is_empty();
        notes.calls_without_cases = calls;
        notes
    }
}
