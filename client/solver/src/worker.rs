//! What one thread does with its share of each layer.

use crate::{
    bucket::Bucket,
    layer::{Pile, Writer},
    log::{self, Log, Origin},
    matcher::{Links, Matcher},
    merge::Merger,
    packing::slots_of,
    pass::Pass,
    pool::{Pool, Stock},
    prefetch::Readahead,
    rows::BATCH,
    shape::{Position, Shape, position},
    tape::Spill,
    trees::Trees,
};
use assay_equihash::LeafHasher;
use std::{io, mem, ops::Range};

/// What all threads share in one pass.
#[derive(Clone, Copy)]
pub struct Context<'p, 'a> {
    pub pass: Pass,
    pub hasher: &'p LeafHasher,
    pub pool: &'p Pool<'a>,
    pub spill: Option<&'a Spill<'a>>,
}

/// The buckets that one thread reads, with each writer's piles for them.
pub struct Share<'s, 'a> {
    pub buckets: Range<usize>,
    pub piles: Vec<&'s mut [Pile<'a>]>,
}

impl<'a> Share<'_, 'a> {
    fn take(&mut self, bucket: usize) -> impl Iterator<Item = Pile<'a>> {
        let offset = bucket - self.buckets.start;
        self.piles.iter_mut().map(move |piles| mem::take(&mut piles[offset]))
    }

    fn after(&self, bucket: usize) -> Readahead {
        let offset = bucket + 1 - self.buckets.start;
        Readahead::of(
            self.piles.iter().filter_map(|piles| piles.get(offset)).flat_map(|pile| &pile.chunks),
        )
    }
}

/// One thread's part of a layer.
pub struct Part<'a> {
    pub piles: Vec<Pile<'a>>,
    pub log: Log<'a>,
}

/// One thread's buffers, which last from one input to the next.
pub struct Worker {
    shape: Shape,
    bucket: Bucket,
    matcher: Matcher,
    targets: Vec<u16>,
    log_entry: Vec<u8>,
}

impl Worker {
    pub fn new(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            shape,
            bucket: Bucket::new(shape)?,
            matcher: Matcher::new(shape)?,
            targets: Vec::with_capacity(shape.most_pairs() + BATCH),
            log_entry: Vec::with_capacity(log::max_entry_len(shape)),
        })
    }

    /// The bytes in its buffers.
    pub fn memory(shape: Shape) -> usize {
        let targets_len = shape.most_pairs() * size_of::<u16>();
        Bucket::memory(shape) + Matcher::memory(shape) + targets_len + log::max_entry_len(shape)
    }

    /// Writes the part of `layer` that comes from `share`. For layer 0, its buckets stand for blocks of leaves.
    pub fn build<'a>(
        &mut self,
        context: Context<'_, 'a>,
        layer: u32,
        mut share: Share<'_, 'a>,
    ) -> io::Result<Part<'a>> {
        let Context { pass, hasher, pool, spill } = context;
        let Self { shape, ref mut bucket, ref mut matcher, ref mut targets, ref mut log_entry } =
            *self;
        let layout = pass.layout(layer);
        let mut writer = Writer::new(shape, layout, Stock::new(pool));
        let mut log = Log::new(shape, layer, spill);

        for source in share.buckets.clone() {
            targets.clear();
            let merger = Merger { shape, layout, writer: &mut writer, targets };
            let links = if layer == 0 {
                let first = source * shape.mean_rows();
                merger.write_leaves(hasher, first..first + shape.mean_rows());
                Links::default()
            } else {
                let stock = &mut merger.writer.stock;
                let rows = bucket.gather(
                    source,
                    pass.layout(layer - 1),
                    share.take(source),
                    stock,
                    hasher,
                );
                matcher.match_rows(layer - 1, source, rows);
                merger.write_pairs(rows, matcher.pairs(), share.after(source));
                matcher.links()
            };
            if layer >= pass.first_logged {
                log.append(source, targets, links, log_entry, &mut writer)?;
            }
            writer.stock.share_surplus();
        }
        Ok(Part { piles: writer.finish(), log })
    }

    /// The pairs of the last layer that share the digit after their key as well.
    pub fn find_roots<'a>(
        &mut self,
        context: Context<'_, 'a>,
        mut share: Share<'_, 'a>,
    ) -> Vec<[Position; 2]> {
        let layer = self.shape.last_layer();
        let layout = context.pass.layout(layer);
        let last_digit = layout.field(self.shape.key_bits, self.shape.params.digit_bits());
        let mut stock = Stock::new(context.pool);
        let mut roots = Vec::new();
        for number in share.buckets.clone() {
            let rows =
                self.bucket.gather(number, layout, share.take(number), &mut stock, context.hasher);
            stock.share_surplus();
            self.matcher.match_rows(layer, number, rows);
            let mut next = share.after(number);
            for pairs in self.matcher.pairs().chunks(BATCH) {
                next.step();
                for slots in pairs.iter().copied().map(slots_of) {
                    let [left, right] = slots.map(|slot| last_digit.of(rows.get(slot)));
                    if left == right && roots.len() < Trees::MAX_ROOTS {
                        roots.push(slots.map(|slot| position(number, slot)));
                    }
                }
            }
        }
        roots
    }

    /// See [`Log::find`].
    pub fn trace(
        &mut self,
        log: &Log<'_>,
        wanted: &[Position],
        firsts: &[Position],
    ) -> io::Result<Vec<Origin>> {
        log.find(wanted, firsts, &mut self.matcher, &mut self.log_entry)
    }
}
