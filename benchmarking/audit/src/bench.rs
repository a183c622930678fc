//! Times the import of each case's block, and counts what a run of them writes.

use crate::{
    database::{Database, FullBlock, Node},
    disk::Disk,
    error::Result,
    interface::Interface,
    load::Load,
};
use assay_randomx::engine::{Engine, all_cores};
use assay_reference::{
    Hardware, Kind, Probes, Profile,
    audit::{Call, Case, CaseWithHeap, DiskLoad, LightImport},
    median,
};
use std::{iter, num::NonZeroUsize};

const IMPORTS: usize = 7;
const IMPORTS_WITHOUT_DATASET: usize = 3;
const SHORT_BLOCK_CALLS: usize = 4;
/// Enough that the database empties its log, which it does every 64 MiB, several times.
const SUSTAINED_BLOCKS: u32 = 24;

pub struct Bench<'a, N> {
    pub cached: Database<N>,
    pub uncached: Database<N>,
    pub interface: &'a Interface,
    pub slot_milliseconds: u64,
    pub disk: Disk,
    pub timer: Timer<'a>,
    pub is_short: bool,
}

impl<N: Node> Bench<'_, N> {
    /// Pays what only a node's first block does: its executor compiles the runtime for an importer's heap,
    /// and its database takes no commit until it has written the genesis state out.
    pub fn warm_up(&mut self) -> Result<()> {
        let empty = self.cached.fill(self.slot_milliseconds, iter::empty())?;
        self.cached.import(&empty)?;
        self.uncached.import(&empty)?;
        if !self.is_short {
            self.disk.written_once_idle();
        }
        Ok(())
    }

    pub fn measure_call(&mut self, loads: &[Load<'_>]) -> Result<Call<CaseWithHeap>> {
        let mut cases = Vec::new();
        for load in loads {
            let case = self.measure(load);
            cases.push(case.map_err(|error| format!("{}, {}: {error}", load.call, load.name))?);
        }
        let ratio = cases.iter().map(|case| case.times.ratio).fold(0.0, f64::max);
        Ok(Call { call: loads[0].call.clone(), ratio, cases })
    }

    fn fill(&self, load: &Load<'_>) -> Result<FullBlock> {
        let most_calls = if self.is_short { SHORT_BLOCK_CALLS } else { usize::MAX };
        let transactions = (load.transactions)(0).take(most_calls.saturating_add(load.opening));
        let block = self.cached.fill(self.slot_milliseconds, transactions)?;
        if block.calls() <= load.opening {
            return Err("the block has no room for the call".into());
        }
        Ok(block)
    }

    fn measure(&mut self, load: &Load<'_>) -> Result<CaseWithHeap> {
        let block = self.fill(load)?;
        let imports = if self.is_short { 1 } else { IMPORTS };
        let cached = self.timer.time(&mut self.cached, &block, load.kind, imports)?;
        self.cached.check_outcomes(&block, self.interface)?;
        // This one is only reported, so a single import will do.
        let uncached = self.timer.time(&mut self.uncached, &block, load.kind, 1)?;

        let weight_seconds = self.cached.weight_seconds()?;
        if weight_seconds == 0.0 {
            return Err("the block was charged no weight".into());
        }
        let ratio = cached.on_reference / weight_seconds;
        let heap_bytes = self.cached.heap_for(&block)?;
        log::info!("{}, {}: {ratio:.2}, in {} MiB", load.call, load.name, heap_bytes >> 20);
        let times = Case {
            case: load.name.clone(),
            kind: load.kind,
            extrinsics: block.calls() as u64,
            seconds: cached.here,
            reference_seconds: cached.on_reference,
            weight_seconds,
            ratio,
            ratio_without_trie_cache: uncached.on_reference / weight_seconds,
        };
        Ok(CaseWithHeap { times, heap_bytes })
    }

    /// What a block of batches under the resident key takes a node without the dataset.
    pub fn measure_without_dataset(
        &mut self,
        load: &Load<'_>,
        batch_len: usize,
    ) -> Result<LightImport> {
        let block = self.fill(load)?;
        let imports = if self.is_short { 1 } else { IMPORTS_WITHOUT_DATASET };
        let cores = self.timer.profile.cores_without_dataset();
        let threads = cores.min(all_cores());
        let time = || self.timer.time(&mut self.cached, &block, load.kind, imports);
        let seconds = Engine::global().without_dataset(threads, time)?.on_reference;
        let share_of_each = |threads: NonZeroUsize| batch_len.div_ceil(threads.get()) as f64;

        let mut import = LightImport::default();
        import.call = load.call.clone();
        import.case = load.name.clone();
        import.cores = cores.get() as u32;
        import.threads = threads.get() as u32;
        import.reference_seconds = seconds * share_of_each(cores) / share_of_each(threads);
        import.ratio = import.reference_seconds / (self.slot_milliseconds as f64 / 1e3);
        Ok(import)
    }

    /// What a run of full blocks has the disk write. `None` if the system does not count that.
    pub fn sustain(&mut self, load: &Load<'_>) -> Result<Option<DiskLoad>> {
        let Some(before) = self.disk.written_once_idle() else {
            log::warn!(
                "The system does not count this disk's writes, so those of {} are not measured.",
                load.call
            );
            return Ok(None);
        };
        let mut first = 0;
        for _ in 0..SUSTAINED_BLOCKS {
            let block = self.cached.fill(self.slot_milliseconds, (load.transactions)(first))?;
            self.cached.import(&block)?;
            self.cached.check_outcomes(&block, self.interface)?;
            first += block.calls() as u32;
        }
        let after = self.disk.written_once_idle().ok_or("the disk's counts are gone")?;

        let seconds = f64::from(SUSTAINED_BLOCKS) * self.slot_milliseconds as f64 / 1e3;
        let mut disk = DiskLoad::default();
        disk.call = load.call.clone();
        disk.bytes_per_second = (after.bytes - before.bytes) as f64 / seconds;
        disk.writes_per_second = (after.requests - before.requests) as f64 / seconds;
        let baseline = self.timer.profile.mib_per_second.get(&Hardware::DiskScattered);
        let needed = disk.writes_per_second * Hardware::MIB_PER_WRITE;
        disk.ratio = baseline.map(|baseline| needed / baseline.value);
        Ok(Some(disk))
    }
}

struct Seconds {
    here: f64,
    on_reference: f64,
}

pub struct Timer<'a> {
    probes: Probes,
    profile: &'a Profile,
}

impl<'a> Timer<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self { probes: Probes::new(profile.cap()), profile }
    }

    /// The median of so many imports. A machine's speed changes by the second, so each has yardsticks beside it.
    fn time(
        &mut self,
        database: &mut Database<impl Node>,
        block: &FullBlock,
        kind: Kind,
        imports: usize,
    ) -> Result<Seconds> {
        let mut times = Vec::new();
        let mut before = self.slowness(kind)?;
        for _ in 0..imports {
            let here = database.import(block)?;
            let after = self.slowness(kind)?;
            times.push(Seconds { here, on_reference: here / f64::midpoint(before, after) });
            before = after;
        }
        Ok(Seconds {
            here: median(times.iter().map(|time| time.here)),
            on_reference: median(times.iter().map(|time| time.on_reference)),
        })
    }

    /// How many times as long as the reference this machine takes over `kind` just now.
    fn slowness(&mut self, kind: Kind) -> Result<f64> {
        const TURNS: usize = 3;
        let Some(reference) = self.profile.yardstick(kind) else {
            return Ok(self.profile.scale(kind, self.probes.now(kind)?).recip());
        };
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            turns.push(self.probes.yardsticks().turn(kind)?);
        }
        Ok(median(turns) / reference.value)
    }
}
