//! Makes the rows of a layer: from leaves, or from the pairs of a bucket. Most of the solver's time goes here.

use crate::{
    bucket::Rows,
    layer::Writer,
    packing::{Pair, slots_of},
    prefetch::Readahead,
    rows::{BATCH, Batch, Cutter, Layout, MAX_HASH_LEN, REACH, bytes_at, put},
    shape::Shape,
};
use assay_cpu::Cpu;
use assay_equihash::{Leaf, LeafHasher};
use crunchy::unroll;
use std::{array, ops::Range};

/// How many leaves are hashed at once: a multiple of eight hashes for all parameters.
const LEAF_BATCH: usize = 480;

/// Writes rows of one layer, and notes the bucket that each goes to.
pub struct Merger<'m, 'p, 'a> {
    pub shape: Shape,
    pub layout: Layout,
    pub writer: &'m mut Writer<'p, 'a>,
    pub targets: &'m mut Vec<u16>,
}

impl Merger<'_, '_, '_> {
    pub fn write_leaves(mut self, hasher: &LeafHasher, indices: Range<usize>) {
        let cpu = Cpu::current();
        let mut leaves = [Leaf::default(); LEAF_BATCH];
        for first in indices.clone().step_by(LEAF_BATCH) {
            let leaves = &mut leaves[..LEAF_BATCH.min(indices.end - first)];
            hasher.hash_from(cpu, first as u32, leaves);
            self.write_hashed(first as u32, leaves);
        }
    }

    #[inline(never)]
    fn write_hashed(&mut self, first: u32, leaves: &[Leaf]) {
        let layout = self.layout;
        let mut cutter = Cutter::new();
        let mut buckets = [0; BATCH];
        for (first, leaves) in (first..).step_by(BATCH).zip(leaves.chunks(BATCH)) {
            for (bucket, leaf) in buckets.iter_mut().zip(leaves) {
                *bucket = (leaf.to_words()[0] >> (u64::BITS - self.shape.bucket_bits)) as u16;
            }
            let batch = cutter.cut(layout, leaves.iter().copied());
            if layout.has_indices() {
                for ((index, row), bucket) in (first..).zip(&mut *batch).zip(buckets) {
                    if let Some(start) = layout.indices_start(bucket.into()) {
                        put(row, start, index.to_le_bytes());
                    }
                }
            }
            self.write::<REACH>(batch, &mut buckets, leaves.len());
        }
    }

    pub fn write_pairs(self, rows: Rows<'_>, pairs: &[Pair], next: Readahead) {
        // Narrow rows move faster in narrow words.
        match rows.layout.hash_len() {
            _ if self.layout.has_indices() => self.write_pairs_in::<REACH>(rows, pairs, next),
            ..=8 => self.write_pairs_in::<8>(rows, pairs, next),
            9..=16 => self.write_pairs_in::<16>(rows, pairs, next),
            _ => self.write_pairs_in::<MAX_HASH_LEN>(rows, pairs, next),
        }
    }

    #[inline(never)]
    fn write_pairs_in<const WIDTH: usize>(
        mut self,
        rows: Rows<'_>,
        pairs: &[Pair],
        mut next: Readahead,
    ) {
        let target = rows.layout.field(self.shape.key_bits, self.shape.bucket_bits);
        let (whole, rest) = pairs.as_chunks::<BATCH>();
        let padded = array::from_fn(|at| rest.get(at).copied().unwrap_or_default());
        let batches = whole.iter().map(|pairs| (pairs, BATCH)).chain([(&padded, rest.len())]);

        let mut batch = Batch::default();
        let mut buckets = [0; BATCH];
        for (pairs, len) in batches {
            next.step();
            unroll! {
                for at in 0..32 {
                    let [left, right] = slots_of(pairs[at]).map(|slot| rows.get(slot));
                    put::<WIDTH>(&mut batch[at], 0, array::from_fn(|byte| left[byte] ^ right[byte]));
                }
            }
            next.step();
            for (bucket, row) in buckets.iter_mut().zip(&batch) {
                *bucket = target.of(row) as u16;
            }
            if self.layout.has_indices() {
                self.list_leaves(rows, pairs, &mut batch, &buckets);
            }
            next.step();
            self.write::<WIDTH>(&batch, &mut buckets, len);
        }
    }

    /// Gives each row that keeps indices those of both its parents.
    #[inline(never)]
    fn list_leaves(
        &self,
        rows: Rows<'_>,
        pairs: &[Pair; BATCH],
        batch: &mut Batch,
        buckets: &[u16; BATCH],
    ) {
        let index_len = self.shape.index_len();
        for ((&pair, row), &bucket) in pairs.iter().zip(batch).zip(buckets) {
            let Some(mut start) = self.layout.indices_start(bucket.into()) else { continue };
            for parent in slots_of(pair).map(|slot| rows.get(slot)) {
                for at in (rows.layout.hash_len()..rows.layout.row_len()).step_by(index_len) {
                    put::<4>(row, start, bytes_at(parent, at));
                    start += index_len;
                }
            }
        }
    }

    #[inline(always)]
    fn write<const WIDTH: usize>(&mut self, batch: &Batch, buckets: &mut [u16; BATCH], len: usize) {
        self.writer.write::<WIDTH>(batch, buckets, len);
        self.targets.extend_from_slice(buckets);
        self.targets.truncate(self.targets.len() - (BATCH - len));
    }
}
