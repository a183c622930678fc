//! Finds the rows of a bucket that share their key.
//!
//! Each row is linked to the last one before it with the same key. These links are the first pairs. Each
//! pair then leads to one more, while its earlier row has a link too. So the links alone fix all pairs and
//! their order, and they are all that a [log](crate::log) keeps.

use crate::{
    bucket::Rows,
    packing::{LANES, NO_SLOT, Pair, SET_BITS, pack, slots_of},
    shape::Shape,
    table::Table,
};
use crunchy::unroll;
use std::{array, io, mem};

const KEYS: usize = 1 << Shape::MAX_KEY_BITS;
const SLOTS: usize = 1 << u16::BITS;

/// How far the pairs that are read stay behind those being written, lest a load wait for a store.
const LAG: usize = 4 * LANES;

/// The links of a bucket.
#[derive(Clone, Copy, Default)]
pub struct Links<'m> {
    /// A bit for each row that has a link.
    pub masks: &'m [u8],
    /// Those rows, each with the one that it links to.
    pub pairs: &'m [Pair],
}

/// The tables hold slots in 32 bits, since stores of 16 that lie close together are slow to load again.
pub struct Matcher {
    shape: Shape,
    /// By key, the latest slot with it.
    latest: Table<u32, KEYS>,
    /// By slot, the one before it with the same key.
    previous: Table<u32, { SLOTS + LANES }>,
    masks: Vec<u8>,
    pairs: Table<Pair, { SLOTS + LANES }>,
    link_count: usize,
    pair_count: usize,
}

impl Matcher {
    pub fn new(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            shape,
            latest: Table::zeroed()?,
            previous: Table::zeroed()?,
            masks: Vec::with_capacity(shape.slots / LANES),
            pairs: Table::zeroed()?,
            link_count: 0,
            pair_count: 0,
        })
    }

    /// The bytes that one takes.
    pub fn memory(shape: Shape) -> usize {
        (KEYS + shape.slots + shape.most_pairs()) * size_of::<u32>() + shape.slots / LANES
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs[..self.pair_count]
    }

    pub fn links(&self) -> Links<'_> {
        Links { masks: &self.masks, pairs: &self.pairs[..self.link_count] }
    }

    /// Pairs the `rows` of bucket `number` of `layer`.
    pub fn match_rows(&mut self, layer: u32, number: usize, rows: Rows<'_>) {
        self.latest[..1 << self.shape.key_bits].fill(NO_SLOT);
        // It takes a few rounds for a row to hold a leaf twice.
        if number == 0 && layer >= 2 {
            self.link_all_but_zeros(rows);
        } else {
            self.link(rows);
        }
        self.list_pairs(rows.len, self.shape.most_pairs());
    }

    /// Finds the first `count` pairs again, from the masks of some [`Links`] and their earlier slots.
    pub fn restore(&mut self, masks: &[u8], earlier_slots: &[[u8; 2]], count: usize) {
        let previous = self.previous.as_chunks_mut::<LANES>().0;
        let mut earlier_slots = earlier_slots.iter();
        for (&mask, previous) in masks.iter().zip(previous) {
            *previous = [NO_SLOT; LANES];
            let linked = &SET_BITS[usize::from(mask)][..mask.count_ones() as usize];
            for (&lane, &earlier) in linked.iter().zip(&mut earlier_slots) {
                previous[usize::from(lane) % LANES] = u16::from_le_bytes(earlier).into();
            }
        }
        self.list_pairs(masks.len() * LANES, count);
    }

    #[inline(never)]
    fn link(&mut self, rows: Rows<'_>) {
        let key = rows.layout.field(0, self.shape.key_bits);
        let latest = &mut *self.latest;
        let mut link = |slot: usize| {
            mem::replace(&mut latest[key.of(rows.get(slot as u16)) as usize % KEYS], slot as u32)
        };
        let (batches, rest) = self.previous[..rows.len].as_chunks_mut::<16>();
        for (first, previous) in (0..).step_by(16).zip(&mut *batches) {
            unroll! {
                for at in 0..16 {
                    previous[at] = link(first + at);
                }
            }
        }
        for (slot, previous) in (batches.len() * 16..).zip(rest) {
            *previous = link(slot);
        }
    }

    fn link_all_but_zeros(&mut self, rows: Rows<'_>) {
        let Shape { key_bits, guard_bits, bucket_bits, .. } = self.shape;
        let key = rows.layout.field(0, key_bits);
        let guard = rows.layout.field(0, guard_bits - bucket_bits);
        for (slot, previous) in (0..).zip(&mut self.previous[..rows.len]) {
            let row = rows.get(slot);
            *previous = match guard.of(row) {
                0 => NO_SLOT,
                _ => mem::replace(&mut self.latest[key.of(row) as usize], slot.into()),
            };
        }
    }

    #[allow(unsafe_code)]
    fn list_pairs(&mut self, rows: usize, most: usize) {
        #[cfg(target_arch = "x86_64")]
        if assay_cpu::Cpu::current().has_avx2() && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has both.
            return unsafe { self.list_pairs_with_avx2(rows, most) };
        }
        self.list_pairs_by(rows, most, pack);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    fn list_pairs_with_avx2(&mut self, rows: usize, most: usize) {
        self.list_pairs_by(rows, most, |candidates, packed| {
            crate::packing::pack_with_avx2(candidates, packed)
        });
    }

    #[inline(always)]
    fn list_pairs_by(
        &mut self,
        rows: usize,
        most: usize,
        pack: impl Fn([Pair; LANES], &mut [Pair; LANES]) -> u8,
    ) {
        let (previous, pairs) = (&mut *self.previous, &mut *self.pairs);
        previous[rows..][..LANES].fill(NO_SLOT);
        self.masks.resize(rows.div_ceil(LANES), 0);

        let mut count = 0;
        let mut later: [u32; LANES] = array::from_fn(|lane| (lane as u32) << u16::BITS);
        for (mask, earlier) in self.masks.iter_mut().zip(previous.as_chunks::<LANES>().0) {
            *mask =
                pack(array::from_fn(|lane| later[lane] | earlier[lane]), lanes_at(pairs, count));
            count += mask.count_ones() as usize;
            later = later.map(|slot| slot + ((LANES as u32) << u16::BITS));
        }
        self.link_count = count;

        let follow = |pair: Pair| pair & !NO_SLOT | previous[usize::from(slots_of(pair)[1])];
        let mut followed = 0;
        while followed + LAG <= count && count < most {
            let candidates = lanes_at(pairs, followed).map(follow);
            count += pack(candidates, lanes_at(pairs, count)).count_ones() as usize;
            followed += LANES;
        }
        while followed < count && count < most {
            pairs[count] = follow(pairs[followed]);
            count += usize::from(pairs[count] & NO_SLOT != NO_SLOT);
            followed += 1;
        }
        self.pair_count = count.min(most);
    }
}

#[inline(always)]
fn lanes_at(pairs: &mut [Pair; SLOTS + LANES], start: usize) -> &mut [Pair; LANES] {
    pairs[start % SLOTS..].first_chunk_mut().expect("there is room past the last slot")
}
