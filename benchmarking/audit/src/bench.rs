//! Times the import of each case's block, and counts what a run of them writes.

use crate::{
    Result,
    database::{Database, FullBlock, Node},
    disk::Disk,
    interface::Interface,
    load::Load,
    results::{Call, Case, DiskLoad, LightImport},
};
use assay_randomx::engine::{Engine, all_cores};
use assay_reference::{Hardware, Kind, Profile, Yardsticks, median};
use std::{iter, num::NonZeroUsize};

const IMPORTS: usize = 7;
const IMPORTS_WITHOUT_DATASET: usize = 3;
pub const SHORT_BLOCK_CALLS: usize = 4;
/// Enough that the database empties its log, which it does every 64 MiB, several times.
const SUSTAINED_BLOCKS: u32 = 24;

pub struct Bench<'a, N> {
    pub cached: Database<N>,
    pub uncached: Database<N>,
    pub interface: &'a Interface,
    pub disk: Disk,
    pub timer: Timer<'a>,
    pub is_short: bool,
}

impl<N: Node> Bench<'_, N> {
    /// Pays what only a node's first block does: its executor compiles the runtime for an importer's heap,
    /// and its database takes no commit until it has written the genesis state out.
    pub fn warm_up(&mut self) -> Result<()> {
        let empty = self.cached.fill(iter::empty())?;
        self.cached.import(&empty)?;
        self.uncached.import(&empty)?;
        if !self.is_short {
            self.disk.written_once_idle();
        }
        Ok(())
    }

    pub fn measure_call(&mut self, loads: &[Load<'_>], timed_on: &str) -> Result<Call> {
        let mut cases = Vec::new();
        for load in loads {
            cases.push(self.measure(load).map_err(|error| format!("{load}: {error}"))?);
        }
        let ratio = cases.iter().map(|case| case.ratio).fold(0.0, f64::max);
        Ok(Call { call: loads[0].call.clone(), ratio, timed_on: Some(timed_on.into()), cases })
    }

    fn fill(&self, load: &Load<'_>) -> Result<FullBlock> {
        self.cached.fill_with(load, if self.is_short { SHORT_BLOCK_CALLS } else { usize::MAX })
    }

    fn measure(&mut self, load: &Load<'_>) -> Result<Case> {
        let block = self.fill(load)?;
        let imports = if self.is_short { 1 } else { IMPORTS };
        let cached = self.timer.time(&mut self.cached, &block, load.kind, imports)?;
        self.cached.check_outcomes(&block, self.interface)?;
        // This one is only reported, so a single import will do.
        let uncached = self.timer.time(&mut self.uncached, &block, load.kind, 1)?;

        let weight_seconds = self.cached.weight()? as f64 / 1e12;
        if weight_seconds == 0.0 {
            return Err("the block was charged no weight".into());
        }
        let ratio = cached.on_reference / weight_seconds;
        let heap_bytes = self.cached.heap_for(&block)?;
        log::info!("{load}: {ratio:.2}, in {} MiB", heap_bytes >> 20);
        Ok(Case {
            case: load.name.clone(),
            kind: load.kind,
            extrinsics: block.calls() as u64,
            seconds: cached.here,
            reference_seconds: cached.on_reference,
            weight_seconds,
            ratio,
            ratio_without_trie_cache: uncached.on_reference / weight_seconds,
            heap_bytes,
            short_block: None,
        })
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

        let reference_seconds = seconds * share_of_each(cores) / share_of_each(threads);
        Ok(LightImport {
            call: load.call.clone(),
            case: load.name.clone(),
            cores: cores.get() as u32,
            threads: threads.get() as u32,
            reference_seconds,
            ratio: reference_seconds / self.slot_seconds(),
        })
    }

    fn slot_seconds(&self) -> f64 {
        self.cached.slot_milliseconds as f64 / 1e3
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
            let block = self.cached.fill((load.transactions)(first))?;
            self.cached.import(&block)?;
            self.cached.check_outcomes(&block, self.interface)?;
            first += block.calls() as u32;
        }
        let after = self.disk.written_once_idle().ok_or("the disk's counts are gone")?;

        let seconds = f64::from(SUSTAINED_BLOCKS) * self.slot_seconds();
        let writes_per_second = (after.requests - before.requests) as f64 / seconds;
        let baseline = self.timer.profile.mib_per_second.get(&Hardware::DiskScattered);
        let needed = writes_per_second * Hardware::MIB_PER_WRITE;
        Ok(Some(DiskLoad {
            call: load.call.clone(),
            bytes_per_second: (after.bytes - before.bytes) as f64 / seconds,
            writes_per_second,
            ratio: baseline.map(|baseline| needed / baseline.value),
        }))
    }
}

struct Seconds {
    here: f64,
    on_reference: f64,
}

pub struct Timer<'a> {
    yardsticks: Yardsticks,
    profile: &'a Profile,
}

impl<'a> Timer<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self { yardsticks: Yardsticks::default(), profile }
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
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            // Imports are timed in real time. So a busy machine can fail an audit, but not pass one.
            turns.push(self.yardsticks.turn(kind)?.cpu);
        }
        Ok(median(turns) / self.profile.yardstick(kind).value)
    }
}
