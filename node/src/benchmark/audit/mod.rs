//! Holds each call's weight against the time that a real block full of it takes to import, and that
//! block's heap against the limit.
//!
//! This tests the benchmarks. It cannot test the profile, since both sides are scaled by it.

mod balance_cases;
mod block;
mod case;
mod cases;
mod job_cases;
mod system_cases;
mod trie_cases;
mod validator_cases;
mod wrapper_cases;

use super::populated::Population;
use crate::chain_spec;
use assay_randomx::engine::Engine;
use assay_reference::{
    Machine, Probes, Profile,
    audit::{self, CaseWithHeap},
    median, readable,
};
use block::Database;
use case::Case;
use sc_cli::{CliConfiguration, ImportParams, Result, SharedParams};
use sc_service::{BasePath, Configuration};
use sp_core::storage::well_known_keys::CODE;
use std::{fs, mem, path::PathBuf};

type Audit = audit::Audit<CaseWithHeap>;

/// Half of what an importer has, since an audit tries one kind of call at a time and a block can mix them.
const MAX_HEAP_MIB: u64 = 128;

#[derive(Debug, clap::Parser)]
pub struct AuditCmd {
    /// Print the results as one JSON object.
    #[arg(long)]
    json: bool,

    /// Audit only these calls, such as RandomX.verify.
    #[arg(long = "call", value_name = "PALLET.CALL")]
    calls: Vec<String>,

    /// Audit this Wasm blob, such as an upgrade with new weights, and not the built-in one.
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// Import a few calls of each case, once, on a small state. This finds errors, and ignores ratios.
    #[arg(long)]
    short: bool,

    #[command(flatten)]
    shared_params: SharedParams,
    #[command(flatten)]
    import_params: ImportParams,
}

impl CliConfiguration for AuditCmd {
    fn shared_params(&self) -> &SharedParams {
        &self.shared_params
    }

    fn import_params(&self) -> Option<&ImportParams> {
        Some(&self.import_params)
    }

    // Closing a database stops its tasks, which the service would log as failures.
    fn log_filters(&self) -> Result<String> {
        Ok([&["sc_service=off".into()], self.shared_params.log_filters()].concat().join(","))
    }

    fn chain_id(&self, _: bool) -> Result<String> {
        Ok("dev".into())
    }

    fn base_path(&self) -> Result<Option<BasePath>> {
        Ok(Some(BasePath::new_temp_dir()?))
    }
}

impl AuditCmd {
    pub fn run(&self, config: Configuration, profile: &Profile) -> Result<()> {
        let audit = self.audit(config, profile)?;
        if self.json {
            println!(
                "{}",
                serde_json::to_string_pretty(&audit).map_err(|error| error.to_string())?
            );
        } else {
            print(&audit);
        }
        let is_too_large = |case: &CaseWithHeap| case.heap_bytes > MAX_HEAP_MIB << 20;
        if let Some(call) = audit.calls.iter().find(|call| call.cases.iter().any(is_too_large)) {
            let call = &call.call;
            return Err(format!("a block of {call} takes over {MAX_HEAP_MIB} MiB of heap").into());
        }
        match audit.underpriced().join(", ") {
            calls if calls.is_empty() || self.short => Ok(()),
            calls => Err(format!("blocks take longer than their weight for: {calls}").into()),
        }
    }

    fn audit(&self, mut config: Configuration, profile: &Profile) -> Result<Audit> {
        let machine = Machine::this();
        if !self.short {
            machine.ensure_release_build()?;
        }
        let cases = cases::for_calls(&self.calls)?;
        let population = if self.short { Population::SMALL } else { Population::FULL };
        let mut genesis = chain_spec::populated_state(population)?;
        if let Some(path) = &self.runtime {
            genesis
                .top
                .insert(CODE.into(), fs::read(path).map_err(|error| format!("{path:?}: {error}"))?);
        }
        let state_items = genesis.top.len() as u64;
        let state_bytes =
            genesis.top.iter().map(|(key, value)| (key.len() + value.len()) as u64).sum();
        config.chain_spec.set_storage(genesis);

        let cached = Database::open(&mut config, "cached")?;
        config.trie_cache_maximum_size = None;
        let uncached = Database::open(&mut config, "uncached")?;
        Engine::global().prepare().map_err(|fault| fault.to_string())?;

        let mut bench = Bench {
            cached,
            uncached,
            probes: Probes::new(profile.cap()),
            profile,
            population,
            is_short: self.short,
            is_warm: false,
        };
        let mut calls = Vec::new();
        for same_call in cases.chunk_by(|a, b| a.call == b.call) {
            let cases =
                same_call.iter().map(|case| bench.measure(case)).collect::<Result<Vec<_>>>()?;
            let ratio = cases.iter().map(|case| case.times.ratio).fold(0.0, f64::max);
            calls.push(audit::Call { call: same_call[0].call.into(), ratio, cases });
        }
        let (reference, measured_on_reference) =
            (profile.name.clone(), profile.is_measured_on(&machine));
        Ok(Audit { reference, measured_on_reference, machine, state_items, state_bytes, calls })
    }
}

struct Bench<'a> {
    cached: Database,
    uncached: Database,
    probes: Probes,
    profile: &'a Profile,
    population: Population,
    is_short: bool,
    is_warm: bool,
}

impl Bench<'_> {
    fn measure(&mut self, case: &Case) -> Result<CaseWithHeap> {
        let (imports, most_calls) = if self.is_short { (1, 4) } else { (5, u32::MAX) };
        let in_case = |error: sc_cli::Error| format!("{}, {}: {error}", case.call, case.name);
        let block = self
            .cached
            .fill((0..most_calls).map((case.transactions)(self.population, self.cached.genesis())))
            .map_err(in_case)?;

        // The first full block after genesis takes several times as long as any other.
        if !mem::replace(&mut self.is_warm, true) {
            self.cached.import(&block).and(self.uncached.import(&block)).map_err(in_case)?;
        }

        // A machine's speed changes by the second, so each import is scaled by the probes beside it.
        let mut before = self.probes.now(case.kind).map_err(|fault| fault.to_string())?;
        let mut time = |database: &mut Database, imports: usize| {
            let mut times = Vec::new();
            for _ in 0..imports {
                let seconds = database.import(&block).map_err(in_case)?;
                let after = self.probes.now(case.kind).map_err(|fault| fault.to_string())?;
                times.push([
                    seconds,
                    seconds * self.profile.scale(case.kind, (before + after) / 2.0),
                ]);
                before = after;
            }
            Ok::<_, String>([0, 1].map(|column| median(times.iter().map(|time| time[column]))))
        };
        let [seconds, reference_seconds] = time(&mut self.cached, imports)?;
        // This one is only reported, so a single import will do.
        let [_, uncached_seconds] = time(&mut self.uncached, 1)?;
        let weight_seconds = self.cached.check_outcomes(&block).map_err(in_case)?;

        let ratio = reference_seconds / weight_seconds;
        let heap_bytes = self.cached.heap_for(&block).map_err(in_case)?;
        log::info!("{}, {}: {ratio:.2}, in {} MiB", case.call, case.name, heap_bytes >> 20);
        let times = audit::Case {
            case: case.name.into(),
            kind: case.kind,
            extrinsics: block.calls() as u64,
            seconds,
            reference_seconds,
            weight_seconds,
            ratio,
            ratio_without_trie_cache: uncached_seconds / weight_seconds,
        };
        Ok(CaseWithHeap { times, heap_bytes })
    }
}

fn print(audit: &Audit) {
    let basis = if audit.measured_on_reference { "measured on" } else { "estimated for" };
    println!(
        "Full blocks on ParityDb, with a state of {} items and {} MB.",
        audit.state_items,
        audit.state_bytes / 1_000_000
    );
    println!("Scaled times are {basis} the reference machine: {}.\n", audit.reference);
    println!(
        "{:<39} {:<40} {:>6} {:>9} {:>9} {:>9} {:>6} {:>9} {:>9}",
        "Call", "Case", "Calls", "Import", "Scaled", "Weight", "Ratio", "No cache", "Heap, MiB"
    );
    for call in &audit.calls {
        for CaseWithHeap { times: case, heap_bytes } in &call.cases {
            let heap = *heap_bytes as f64 / f64::from(1 << 20);
            let [here, scaled, weight] =
                [case.seconds, case.reference_seconds, case.weight_seconds].map(readable);
            println!(
                "{:<39} {:<40} {:>6} {here:>9} {scaled:>9} {weight:>9} {:>6.2} {:>9.2} {heap:>9.1}",
                call.call, case.case, case.extrinsics, case.ratio, case.ratio_without_trie_cache
            );
        }
    }
}
