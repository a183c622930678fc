//! The choice of passes that fit a budget.

use crate::{
    Budget, Error,
    pass::Pass,
    pool::{CHUNK_LEN, HANDFUL},
    shape::Shape,
    trees,
    worker::Worker,
};
use assay_equihash::Params;
use std::fmt;

/// Pools are sized in steps of this many bytes.
const STEP: usize = 1 << 16;

/// Room past the expected peak is never taken beyond this, or an eighth of the peak if that is more.
const SPARE_LEN: usize = 1 << 20;

/// How a solver uses its budget. Displayed, it says so in words.
///
/// With memory enough, one pass logs where every row came from, and traces each solution down through the
/// logs. With a spill file, the logs go there. With less memory, the first pass logs only the upper layers,
/// and a replay builds the lower ones again for theirs. A replay stops early, so it needs only the first
/// bits of each hash, and is quick. With less still, some buckets of the widest layers list their
/// leaves instead of their hashes, and are hashed again when they are read.
#[derive(Clone, Debug)]
pub struct Strategy {
    pub(crate) shape: Shape,
    pub(crate) passes: Vec<Pass>,
    pub(crate) threads: usize,
    pub(crate) pool_len: usize,
    spills: bool,
}

impl Strategy {
    /// The fastest strategy within `budget`.
    pub fn fastest(params: Params, budget: &Budget) -> Result<Self, Error> {
        let shape = Shape::of(params);
        let spills = budget.spill.is_some();
        // Each thread fills a chunk of every bucket, and needs some buckets to be worth starting.
        let most_threads = budget.threads.get().min(shape.buckets() / 16).max(1);
        (1..=most_threads)
            .filter_map(|threads| Self::on_threads(shape, budget.memory, threads, spills))
            .min_by_key(|strategy| cost(&strategy.passes) / strategy.threads)
            .ok_or_else(|| Error::TooLittleMemory { least: least_memory(shape, spills) })
    }

    /// The most bytes that the solver takes.
    pub fn memory(&self) -> usize {
        with_bookkeeping(self.shape, self.pool_len, self.threads)
    }

    /// The threads that it works on: fewer than were offered, if their memory is better spent otherwise.
    pub fn threads(&self) -> usize {
        self.threads
    }

    fn on_threads(shape: Shape, memory: usize, threads: usize, spills: bool) -> Option<Self> {
        let for_pool = memory.checked_sub(with_bookkeeping(shape, 0, threads))?;
        let pool_len = for_pool / (STEP + bookkeeping(STEP)) * STEP;
        // As a round starts, the old layer's last chunks are half full and the new one's are empty.
        let open_len = threads * (shape.buckets() * 3 / 2 + 2 * HANDFUL) * CHUNK_LEN;
        let for_rows = pool_len.checked_sub(open_len)?;

        let passes = cheapest_passes(shape, spills, for_rows)?;
        let peak = passes.iter().map(|pass| pass.peak_len()).max()?;
        let pool_len = pool_len.min(open_len + peak + SPARE_LEN.max(peak / 8));
        Some(Self { shape, passes, threads, pool_len, spills })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.spills { "spilled to a file" } else { "kept in memory" };
        write!(formatter, "logs {place}")?;
        if let [first, replays @ ..] = &self.passes[..]
            && !replays.is_empty()
        {
            let layer = first.first_logged;
            let count = replays.len();
            let plural = if count == 1 { "" } else { "s" };
            write!(formatter, " from layer {layer}, recomputed below in {count} replay{plural}")?;
        }
        if self.passes[0].lists_leaves() {
            write!(formatter, "; some rows hashed again from their leaves")?;
        }
        Ok(())
    }
}

/// The cheapest passes within `room`, from the one that finds solutions to the one that reaches their leaves.
fn cheapest_passes(shape: Shape, spills: bool, room: usize) -> Option<Vec<Pass>> {
    let mut by_top: Vec<Option<Vec<Pass>>> = Vec::new();
    for top in 0..=shape.last_layer() {
        let choices = (0..=top).filter_map(|first_logged| {
            let replays = match first_logged {
                0 => &[][..],
                _ => by_top[first_logged as usize - 1].as_ref()?,
            };
            let pass = Pass::within(shape, top, first_logged, spills, room)?;
            Some([&[pass], replays].concat())
        });
        by_top.push(choices.min_by_key(|passes| cost(passes)));
    }
    by_top.pop().flatten()
}

fn cost(passes: &[Pass]) -> usize {
    passes.iter().map(|pass| pass.cost()).sum()
}

fn least_memory(shape: Shape, spills: bool) -> usize {
    let mut too_little = 0;
    let mut enough = u32::MAX as usize;
    while enough - too_little > 1 {
        let middle = too_little + (enough - too_little) / 2;
        match Strategy::on_threads(shape, middle, 1, spills) {
            Some(_) => enough = middle,
            None => too_little = middle,
        }
    }
    enough
}

/// The lists that name a pool's chunks: that of the free ones, and those in use, which grow by doubling.
fn bookkeeping(pool_len: usize) -> usize {
    (pool_len * 3 * size_of::<usize>()).div_ceil(CHUNK_LEN)
}

fn with_bookkeeping(shape: Shape, pool_len: usize, threads: usize) -> usize {
    const STACK: usize = 1 << 16;
    /// For each bucket, a thread's cursor, piles and first positions; and for each layer, its entry in a log.
    const PER_BUCKET: usize = 200;
    const PER_ENTRY: usize = 48;
    let entries_len = shape.buckets() * shape.params.k() as usize * PER_ENTRY;
    let per_thread = Worker::memory(shape) + STACK + shape.buckets() * PER_BUCKET;
    pool_len + bookkeeping(pool_len) + entries_len + trees::MEMORY + threads * per_thread
}
