//! Runs a pass: hashes the leaves, and pairs layer after layer.
//!
//! Each thread reads a range of buckets and writes piles of its own. A bucket is the threads' piles in
//! order, so a row's slot depends neither on timing nor on the number of threads.

use crate::{
    archive::Tape,
    bucket::{Bucket, Matcher},
    layer::{Pile, Writer},
    merge::Merge,
    pass::Pass,
    pool::{Pool, Stock},
    rows::{put, put_hash},
    shape::{Pair, Position, Shape, positions},
    trace::{self, Tree},
};
use assay_cpu::Cpu;
use assay_equihash::{Leaf, LeafHasher};
use std::{fs::File, io, iter, ops::Range, sync::Mutex, thread};

/// How many leaves are hashed at once: a multiple of eight hashes for all parameters.
const LEAF_BATCH: usize = 480;

/// The most pairs of the last round that a thread notes. Nearly all hold a row twice.
const MAX_ROOTS: usize = 1 << 13;

/// The most trees that go on from one pass to the next.
const MAX_TREES: usize = 256;

/// A layer: for each thread that wrote it, a pile for each bucket.
type Layer<'a> = Vec<Vec<Pile<'a>>>;

/// The bytes that a thread needs besides chunks and its bucket.
pub fn scratch_len(shape: Shape) -> usize {
    const STACK_AND_TREES: usize = 1 << 18;
    let per_bucket = 3 * size_of::<Pile<'_>>() + shape.params.k() as usize * size_of::<u32>();
    shape.buckets() * per_bucket + MAX_ROOTS * size_of::<[Position; 2]>() + STACK_AND_TREES
}

/// A pass over one input.
pub struct Search<'a> {
    pub shape: Shape,
    pub pass: Pass,
    pub threads: usize,
    pub hasher: &'a LeafHasher,
    pub spill: Option<&'a File>,
}

/// What one thread made of its buckets in one round.
struct Yield<'a> {
    piles: Vec<Pile<'a>>,
    tape: Tape<'a>,
    roots: Vec<[Position; 2]>,
}

impl<'a> Search<'a> {
    /// Takes `trees` further down. The first pass is given none, and finds them.
    pub fn run(&self, memory: &'a mut [u8], trees: Vec<Tree>) -> io::Result<Vec<Tree>> {
        let pool = &Pool::new(memory);
        let shares = (0..self.threads).map(|thread| self.share(self.shape.leaves(), thread));
        let mut rows: Layer<'a> = in_parallel(shares, |indices| self.hash_leaves(indices, pool));
        let mut archive = Vec::new();
        let mut roots = Vec::new();

        for layer in 0..=self.pass.top {
            let mut unread: Vec<_> = rows.iter_mut().map(Vec::as_mut_slice).collect();
            let shares = (0..self.threads).map(|thread| {
                let buckets = self.share(self.shape.buckets(), thread);
                let piles = unread.iter_mut().filter_map(|all| all.split_off_mut(..buckets.len()));
                (buckets.clone(), piles.collect())
            });
            let yields =
                in_parallel(shares, |(buckets, piles)| self.round(layer, buckets, piles, pool));

            rows.clear();
            let mut tapes = Vec::new();
            for result in yields {
                let Yield { piles, tape, roots: found } = result?;
                rows.push(piles);
                tapes.push(tape);
                roots.push(found);
            }
            archive.extend((layer >= self.pass.first_kept).then_some(tapes));
        }

        let trees = trees.into_iter().chain(roots.into_iter().flatten().map(Tree::from));
        let descend = |tree| trace::descend(self.shape, self.pass, &archive, tree).transpose();
        trees.filter_map(descend).take(MAX_TREES).collect()
    }

    /// The part of `0..count` that falls to `thread`.
    fn share(&self, count: usize, thread: usize) -> Range<usize> {
        count * thread / self.threads..count * (thread + 1) / self.threads
    }

    fn hash_leaves(&self, indices: Range<usize>, pool: &Pool<'a>) -> Vec<Pile<'a>> {
        let layout = self.pass.layout(self.shape, 0);
        let mut writer = Writer::new(self.shape, layout);
        let mut stock = Stock::new(pool);
        let mut batch = [Leaf::default(); LEAF_BATCH];
        let cpu = Cpu::current();
        for first in indices.clone().step_by(LEAF_BATCH) {
            let leaves = &mut batch[..LEAF_BATCH.min(indices.end - first)];
            self.hasher.hash_from(cpu, first as u32, leaves);
            for (index, &leaf) in (first as u32..).zip(&*leaves) {
                let bucket = leaf.to_words()[0] >> (64 - self.shape.bucket_bits);
                writer.push(bucket as usize, &mut stock, |row| {
                    put_hash(row, leaf, layout);
                    put(row, layout.hash_len(), &index.to_le_bytes());
                });
            }
        }
        writer.finish()
    }

    /// Reads `buckets` of `layer`, given each writer's piles for them.
    fn round(
        &self,
        layer: u32,
        buckets: Range<usize>,
        mut piles: Vec<&mut [Pile<'a>]>,
        pool: &Pool<'a>,
    ) -> io::Result<Yield<'a>> {
        let Self { shape, pass, .. } = *self;
        let layout = pass.layout(shape, layer);
        let next = pass.layout(shape, pass.top.min(layer + 1));
        let mut bucket = Bucket::new(shape, layout);
        let mut matcher = Matcher::new(shape);
        let mut writer = Writer::new(shape, next);
        let mut stock = Stock::new(pool);
        let mut tape = Tape::new(shape, layer, buckets.start, layout.tag_len, self.spill);
        let mut roots = Vec::new();

        for (offset, number) in buckets.enumerate() {
            bucket.gather(layout, piles.iter_mut().map(|piles| &mut piles[offset]), &mut stock);
            if layer >= pass.first_kept {
                tape.append(bucket.tags(), &mut stock)?;
            }
            stock.share_surplus();
            if pass.rehash_at == Some(layer) {
                bucket.rehash(shape, self.hasher, pass.rehashed_layout(shape, layer));
            }
            if layer == shape.last_layer() {
                let found = self.roots(&bucket, matcher.pairs(&bucket));
                roots.extend(
                    found.map(|pair| positions(number, pair)).take(MAX_ROOTS - roots.len()),
                );
            } else if layer < pass.top {
                let pairs = matcher.pairs(&bucket);
                let merge = Merge { shape, bucket: &bucket, number, pairs, next };
                merge.write(&mut writer, &mut stock);
            }
        }
        Ok(Yield { piles: writer.finish(), tape, roots })
    }

    /// The pairs of the last layer that share the digit after their key as well.
    fn roots(&self, bucket: &Bucket, pairs: &[Pair]) -> impl Iterator<Item = Pair> {
        let last_digit = bucket.layout.field(self.shape.key_bits, self.shape.params.digit_bits());
        let row = bucket.rows();
        let is_root = move |pair: &Pair| {
            let [left, right] = pair.slots();
            last_digit.of(row(left)) == last_digit.of(row(right))
        };
        pairs.iter().copied().filter(is_root)
    }
}

/// Does each task on a thread of its own, as far as threads can be had, and returns the results in order.
fn in_parallel<T: Send, R: Send>(
    tasks: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let tasks: Vec<_> = tasks.collect();
    let mut results: Vec<_> = tasks.iter().map(|_| None).collect();
    let count = tasks.len();
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let serve = || iter::from_fn(next).for_each(|(task, result)| *result = Some(work(task)));
    thread::scope(|scope| {
        (1..count).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, serve)));
        serve();
    });
    results.into_iter().flatten().collect()
}
