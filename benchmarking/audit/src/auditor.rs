//! Sets up an audit's chain, and takes it through the cases.

use crate::{
    Result,
    bench::Bench,
    case_file::CaseFile,
    database::{Database, Node},
    disk::Disk,
    load::Load,
    pallets::{cases_for, pin_randomx_keys, populate},
    population::Population,
    pvf::Pvf,
    results::Audit,
    survey::Survey,
    timer::Timer,
};
use assay_randomx::engine::Engine;
use assay_reference::{Blob, Machine, Profile};
use assay_runtime::VERSION;
use assay_weights::chain::{Author, Interface};
use sp_core::storage::Storage;
use std::path::Path;

/// What a node is for. Each has a database of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Counting short blocks.
    Survey,
    /// Timing blocks with the state in memory, as weights assume.
    Cached,
    /// Timing blocks with no trie cache.
    Uncached,
}

/// What to audit.
pub struct Auditor<'a> {
    /// The reference machine.
    pub profile: &'a Profile,
    /// The runtime.
    pub runtime: &'a Blob,
    /// Its cases. Without them it must be Assay's, which has its own, and a populated chain for them.
    pub cases: Option<&'a CaseFile>,
    /// The calls, such as `RandomX.verify`. None means all.
    pub calls: &'a [String],
    /// An audit whose results stand for the calls that have not changed since.
    pub earlier: Option<&'a Audit>,
    /// Imports a few calls of each case, once, on a small state. This finds errors, but no true ratios.
    pub is_short: bool,
    /// A folder on the disk that the nodes' databases are on.
    pub folder: &'a Path,
}

impl Auditor<'_> {
    /// Checks that the audit can be made, and counts its cases on a node that `start_node` starts.
    ///
    /// An audit that is short or partial is never kept, so it needs no counts.
    pub fn survey<N: Node>(
        &self,
        start_node: impl FnOnce(Storage, Role) -> Result<N>,
    ) -> Result<Survey> {
        if !self.is_short {
            Machine::this().ensure_release_build()?;
        }
        self.check_runtime()?;
        if self.cases.is_none() {
            cases_for(self.calls)?;
            pin_randomx_keys();
        }
        if self.is_short || !self.calls.is_empty() {
            return Ok(Survey::default());
        }
        log::info!("Counting a short block of each case");
        let node = start_node(self.genesis(Population::SMALL)?, Role::Survey)?;
        let database = Database::new(node)?;
        let author = self.author(&database)?;
        let loads = self.loads(author.interface(), Population::SMALL)?;
        let mut survey = Survey::take(&database, &author, &loads, self.runtime, self.profile)?;
        survey.calls_without_cases = self.calls_without_cases(author.interface(), &loads);
        Ok(survey)
    }

    /// Audits on nodes that `start_node` starts from a genesis state.
    pub fn run<N: Node>(
        &self,
        survey: &Survey,
        start_node: impl FnMut(Storage, Role) -> Result<N>,
    ) -> Result<Audit> {
        let mut audit = self.still_valid(survey);
        if audit.calls.is_empty() || audit.calls.len() < survey.calls() {
            self.time_other_calls(&mut audit, survey, start_node)?;
        }
        audit.calls.sort_by(|a, b| a.call.cmp(&b.call));
        Ok(audit)
    }

    /// An audit with the part of the earlier one that need not be repeated.
    fn still_valid(&self, survey: &Survey) -> Audit {
        let machine = Machine::this();
        let mut audit = Audit {
            reference: self.profile.name.clone(),
            measured_on_reference: self.profile.is_measured_on(&machine),
            machine,
            runtime: Some(self.runtime.id()),
            is_short: self.is_short,
            is_partial: !self.calls.is_empty(),
            calls_without_cases: survey.calls_without_cases.clone(),
            ..Audit::default()
        };
        let is_alike = |earlier: &&Audit| {
            earlier.reference == audit.reference
                && earlier.measured_on_reference == audit.measured_on_reference
        };
        let Some(earlier) = self.earlier.filter(is_alike) else { return audit };

        let unchanged = survey.unchanged_calls(earlier);
        log::info!("{} of {} calls are as in the last audit", unchanged.len(), survey.calls());
        for call in unchanged {
            let loads = earlier.disk.iter().filter(|load| load.call == call.call);
            let imports = earlier.without_dataset.iter().filter(|import| import.call == call.call);
            audit.disk.extend(loads.cloned());
            audit.without_dataset.extend(imports.cloned());
            audit.calls.push(call.clone());
        }
        Audit { state_items: earlier.state_items, state_bytes: earlier.state_bytes, ..audit }
    }

    fn time_other_calls<N: Node>(
        &self,
        audit: &mut Audit,
        survey: &Survey,
        mut start_node: impl FnMut(Storage, Role) -> Result<N>,
    ) -> Result<()> {
        log::info!("Building the state");
        let population = if self.is_short { Population::SMALL } else { Population::FULL };
        let genesis = self.genesis(population)?;
        audit.state_items = genesis.top.len() as u64;
        audit.state_bytes = genesis.top.iter().map(|(key, it)| (key.len() + it.len()) as u64).sum();

        let cached = Database::new(start_node(genesis.clone(), Role::Cached)?)?;
        let author = self.author(&cached)?;
        let mut loads = self.loads(author.interface(), population)?;
        audit.calls_without_cases = self.calls_without_cases(author.interface(), &loads);
        loads.retain(|load| audit.calls.iter().all(|kept| kept.call != load.call));
        let mut bench = Bench {
            cached,
            uncached: Database::new(start_node(genesis, Role::Uncached)?)?,
            author: &author,
            pvf: self.runtime.is_parachain().then(|| Pvf::new(self.runtime)).transpose()?,
            disk: Disk::of(self.folder)?,
            timer: Timer::new(self.profile),
            is_short: self.is_short,
        };
        if !self.is_short && Engine::global().has_resident_key() {
            log::info!("Building RandomX's caches and dataset");
            Engine::global().prepare()?;
        }
        bench.warm_up()?;

        let machine = &audit.machine;
        let timed_on = format!("{}, {}, {}", machine.summary(), machine.date, self.runtime.id());
        let by_call: Vec<_> = loads.chunk_by(|a, b| a.call == b.call).collect();
        for (number, loads) in (1..).zip(&by_call) {
            log::info!("Call {number} of {}: {}", by_call.len(), loads[0].call);
            let mut call = bench.measure_call(loads, &timed_on)?;
            survey.stamp(&mut call);
            audit.calls.push(call);
        }
        for load in &loads {
            if let Some(len) = load.resident_batch_len {
                log::info!("Without the dataset: {load}");
                audit.without_dataset.push(bench.measure_without_dataset(load, len)?);
            }
        }
        for load in loads.iter().filter(|load| load.is_sustained && !self.is_short) {
            log::info!("Counting the disk's writes: {load}");
            audit.disk.extend(bench.sustain(load)?);
        }
        Ok(())
    }

    fn check_runtime(&self) -> Result<()> {
        Author::check_apis(self.runtime)?;
        if self.runtime.has_api("Benchmark") {
            return Err("this runtime has benchmarks; audit the one that goes on chain".into());
        }
        let name = &self.runtime.version().spec_name;
        if self.cases.is_none() && *name != VERSION.spec_name {
            return Err(
                format!("{name:?} is not Assay's runtime, so it needs a file of cases").into()
            );
        }
        Ok(())
    }

    fn author(&self, database: &Database<impl Node>) -> Result<Author> {
        Ok(database.author(self.runtime)?.starting_at(self.cases.map_or(0, |file| file.time)))
    }

    fn genesis(&self, population: Population) -> Result<Storage> {
        if let Some(file) = self.cases {
            let mut genesis = self.runtime.development_genesis(file.genesis_patch()?)?;
            file.fund_signers(&mut genesis)?;
            return Ok(genesis);
        }
        let mut genesis = self.runtime.development_genesis(None)?;
        populate(&mut genesis, population)?;
        Ok(genesis)
    }

    /// The cases of each call stand together.
    fn loads<'a>(
        &'a self,
        interface: &'a Interface,
        population: Population,
    ) -> Result<Vec<Load<'a>>> {
        if let Some(file) = self.cases {
            return file.loads(interface, self.calls);
        }
        let mut cases = cases_for(self.calls)?;
        cases.sort_by_key(|case| case.call);
        Ok(cases.into_iter().map(|case| case.into_load(population, interface)).collect())
    }

    fn calls_without_cases(&self, interface: &Interface, loads: &[Load<'_>]) -> Vec<String> {
        let is_asked_for = |call: &String| self.calls.is_empty() || self.calls.contains(call);
        let mut calls = interface.calls();
        calls.retain(|call| is_asked_for(call) && loads.iter().all(|load| load.call != *call));
        calls
    }
}
