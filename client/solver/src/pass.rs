//! One climb from the leaves: what each of its layers stores, and what that costs.

use crate::{
    log,
    pool::{CHUNK_LEN, rows_per_chunk},
    rows::{LISTING_LAYERS, Layout, Listing},
    shape::Shape,
};

/// Builds the layers up to `top`, and logs those from `first_logged` on.
///
/// Every pass puts each row in the same slot, however few of its bits it carries.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    shape: Shape,
    pub top: u32,
    pub first_logged: u32,
    spills: bool,
    /// For each of the first layers, the buckets that list their leaves.
    listed: [usize; LISTING_LAYERS],
}

impl Pass {
    /// The pass that lists the fewest buckets, and has at most `room` bytes in full chunks.
    pub fn within(
        shape: Shape,
        top: u32,
        first_logged: u32,
        spills: bool,
        room: usize,
    ) -> Option<Self> {
        let mut pass = Self { shape, top, first_logged, spills, listed: [0; LISTING_LAYERS] };
        // Listing a layer lengthens the rows of those before, so it is settled first.
        for layer in (0..top.min(LISTING_LAYERS as u32)).rev() {
            while pass.len_at(layer) > room && pass.listed[layer as usize] < shape.buckets() {
                pass.listed[layer as usize] += 1;
            }
        }
        (pass.peak_len() <= room).then_some(pass)
    }

    pub fn lists_leaves(self) -> bool {
        self.listed != [0; LISTING_LAYERS]
    }

    pub fn layout(self, layer: u32) -> Layout {
        let Shape { params, bucket_bits, guard_bits, .. } = self.shape;
        let digit_bits = params.digit_bits();
        // A replay needs only the bits that decide the slots of its top layer.
        let needed_bits = match self.top == self.shape.last_layer() {
            true => params.n(),
            false => self.top * digit_bits + bucket_bits.max(guard_bits - digit_bits),
        };
        let hash_end = needed_bits.div_ceil(8);
        let list_len = self.shape.index_len() << layer;
        let is_listed_later = self.listed.iter().skip(layer as usize + 1).any(|&listed| listed > 0);
        let listed = |layer: u32| self.listed.get(layer as usize).copied().unwrap_or(0);
        Layout {
            hash_bits: 8 * hash_end - layer * digit_bits - bucket_bits,
            hash_end: hash_end as usize,
            tag_len: if is_listed_later { list_len } else { 0 },
            listing: Listing {
                listed: listed(layer),
                buckets: self.shape.buckets(),
                row_len: list_len,
            },
        }
    }

    /// The most bytes that it has in full chunks.
    pub fn peak_len(self) -> usize {
        (0..=self.top).map(|layer| self.len_at(layer)).fold(0, usize::max)
    }

    /// The bytes of `layer`, and of the logs so far unless they spill.
    fn len_at(self, layer: u32) -> usize {
        let layout = self.layout(layer);
        let Listing { listed, buckets, row_len: listed_len } = layout.listing;
        let rows = self.shape.most_rows(layer);
        let chunks =
            |count: usize, row_len| (rows / buckets * count).div_ceil(rows_per_chunk(row_len));
        let rows_len =
            (chunks(listed, listed_len) + chunks(buckets - listed, layout.row_len())) * CHUNK_LEN;

        let log_len =
            |layer| self.shape.most_rows(layer) as f64 * log::bytes_per_row(self.shape, layer);
        let logs_len: f64 = (self.first_logged..=layer).map(log_len).sum();
        if self.spills { rows_len } else { rows_len + logs_len as usize }
    }

    /// Its time, roughly, where moving one byte of every row counts as 1.
    pub fn cost(self) -> usize {
        const ROUND: usize = 30;
        const HASH_OF_EVERY_ROW: usize = 300;
        let rounds = (0..=self.top).map(|layer| ROUND + self.layout(layer).row_len());
        let listed_leaves: usize =
            (0..).zip(self.listed).map(|(layer, listed)| listed << layer).sum();
        let rehashing = HASH_OF_EVERY_ROW * listed_leaves / self.shape.buckets();
        HASH_OF_EVERY_ROW / 2 + rehashing + rounds.sum::<usize>()
    }
}
