//! Times the import of each case's block, and counts what a run of them writes.

use crate::{
    Result,
    database::{Database, Node},
    disk::Disk,
    load::{Load, Signed},
    pvf::Pvf,
    results::{Call, Case, DiskLoad, LightImport},
    timer::Timer,
    validation::Validation,
};
use assay_randomx::engine::{Engine, all_cores};
use assay_reference::Hardware;
use assay_weights::chain::{Author, AuthoredBlock, Header, Recording};
use std::{iter, num::NonZeroUsize};

const IMPORTS: usize = 7;
const VALIDATIONS: usize = 3;
const IMPORTS_WITHOUT_DATASET: usize = 3;
pub const SHORT_BLOCK_CALLS: usize = 4;
/// Enough that the database empties its log, which it does every 64 MiB, several times.
const SUSTAINED_BLOCKS: u32 = 24;

pub struct Bench<'a, N> {
    pub cached: Database<N>,
    pub uncached: Database<N>,
    pub author: &'a Author,
    /// Only for a parachain.
    pub pvf: Option<Pvf>,
    pub disk: Disk,
    pub timer: Timer<'a>,
    pub is_short: bool,
}

impl<N: Node> Bench<'_, N> {
    /// Pays what only a node's first block does: its executor compiles the runtime for an importer's heap,
    /// and its database takes no commit until it has written the genesis state out.
    pub fn warm_up(&mut self) -> Result<()> {
        let empty = self.first_block(iter::empty())?;
        self.cached.import(&empty.block)?;
        self.uncached.import(&empty.block)?;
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

    fn first_block(
        &self,
        transactions: impl Iterator<Item = Result<Signed>>,
    ) -> Result<AuthoredBlock> {
        self.cached.fill(self.author, &self.cached.genesis, self.author.recording(), transactions)
    }

    fn fill(
        &self,
        load: &Load<'_>,
        parent: &Header,
        recording: Recording,
    ) -> Result<AuthoredBlock> {
        let most_calls = if self.is_short { SHORT_BLOCK_CALLS } else { usize::MAX };
        self.cached.fill(self.author, parent, recording, (load.transactions)(0).take(most_calls))
    }

    fn repeats(&self, in_full_audit: usize) -> usize {
        if self.is_short { 1 } else { in_full_audit }
    }

    fn measure(&mut self, load: &Load<'_>) -> Result<Case> {
        let opening = self.cached.open(self.author, load)?;
        opening.iter().try_for_each(|block| self.uncached.store(block))?;
        let parent = self.cached.last_of(&opening).clone();
        let made = self.fill(load, &parent, self.author.recording())?;

        let imports = self.repeats(IMPORTS);
        let cached = self.timer.time(load.kind, imports, || self.cached.import(&made.block))?;
        // This one is only reported, so a single import will do.
        let uncached = self.timer.time(load.kind, 1, || self.uncached.import(&made.block))?;

        let weight_seconds = made.weight.ref_time() as f64 / 1e12;
        if weight_seconds == 0.0 {
            return Err("the block was charged no weight".into());
        }
        let ratio = cached.on_reference / weight_seconds;
        let heap_bytes = self.cached.heap_for(&made)?;
        log::info!("{load}: {ratio:.2}, in {} MiB", heap_bytes >> 20);
        Ok(Case {
            case: load.name.clone(),
            kind: load.kind,
            extrinsics: made.transactions as u64,
            seconds: cached.here,
            reference_seconds: cached.on_reference,
            weight_seconds,
            ratio,
            ratio_without_trie_cache: uncached.on_reference / weight_seconds,
            heap_bytes,
            validation: self.validate(load, &parent, &made)?,
            short_block: None,
        })
    }

    /// Has a parachain's block validated, and holds its proof against what was charged.
    fn validate(
        &mut self,
        load: &Load<'_>,
        parent: &Header,
        made: &AuthoredBlock,
    ) -> Result<Option<Validation>> {
        let Some((pvf, candidate)) = self.pvf.as_ref().zip(made.candidate.as_ref()) else {
            return Ok(None);
        };
        let mut heap_bytes = 0;
        let validate = || {
            let validated = pvf.validate(candidate)?;
            heap_bytes = validated.heap_bytes;
            Ok(validated.seconds)
        };
        let validations = self.repeats(VALIDATIONS);
        let seconds = self.timer.time(load.kind, validations, validate)?;

        // Weight reclaim charges whatever the proof comes to, and so would hide a benchmark that is too light.
        let unreclaimed = self.fill(load, parent, Recording::Unreported)?;
        Ok(Some(Validation {
            pov_bytes: candidate.pov_len(),
            proof_ratio: proof_ratio(made),
            proof_ratio_without_reclaim: proof_ratio(&unreclaimed),
            reference_seconds: seconds.on_reference,
            heap_bytes,
        }))
    }

    /// What a block of batches under the resident key takes a node without the dataset.
    pub fn measure_without_dataset(
        &mut self,
        load: &Load<'_>,
        batch_len: usize,
    ) -> Result<LightImport> {
        let made = self.fill(load, &self.cached.genesis, self.author.recording())?;
        let imports = self.repeats(IMPORTS_WITHOUT_DATASET);
        let cores = self.timer.profile.cores_without_dataset();
        let threads = cores.min(all_cores());
        let time = || self.timer.time(load.kind, imports, || self.cached.import(&made.block));
        let seconds = Engine::global().without_dataset(threads, time)?.on_reference;
        let share_of_each = |threads: NonZeroUsize| batch_len.div_ceil(threads.get()) as f64;

        let reference_seconds = seconds * share_of_each(cores) / share_of_each(threads);
        Ok(LightImport {
            call: load.call.clone(),
            case: load.name.clone(),
            cores: cores.get() as u32,
            threads: threads.get() as u32,
            reference_seconds,
            ratio: reference_seconds / self.author.slot_seconds(),
        })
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
            let made = self.first_block((load.transactions)(first))?;
            self.cached.import(&made.block)?;
            first += made.transactions as u32;
        }
        let after = self.disk.written_once_idle().ok_or("the disk's counts are gone")?;

        let seconds = f64::from(SUSTAINED_BLOCKS) * self.author.slot_seconds();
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

/// A block's real bytes of proof over those that it was charged.
fn proof_ratio(made: &AuthoredBlock) -> f64 {
    let real = made.candidate.as_ref().map_or(0, |candidate| candidate.pov_len());
    real as f64 / made.weight.proof_size().max(1) as f64
}
