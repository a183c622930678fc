//! One climb from the leaves: what each of its layers stores, and what that costs.

use crate::{
    pool::{CHUNK_LEN, rows_per_chunk},
    rows::{Layout, Tag},
    shape::Shape,
};

/// The highest layer whose rows may list their leaves. Above it the lists outgrow the hashes.
const HIGHEST_LISTED: u32 = 2;

/// Builds the layers up to `top`, and keeps the tags of those from `first_kept` on.
///
/// Every pass puts each row in the same slot, however few of its bits it carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub top: u32,
    pub first_kept: u32,
    /// Rows up to this layer list their leaves in place of most of their hash, and are hashed again here.
    pub rehash_at: Option<u32>,
}

impl Pass {
    /// Every pass that ends at `top`.
    pub fn all(top: u32) -> impl Iterator<Item = Self> {
        (0..=top).flat_map(move |first_kept| {
            let listed = (0..top).take_while(move |&layer| layer <= first_kept.min(HIGHEST_LISTED));
            let choices = listed.map(Some).chain([None]);
            choices.map(move |rehash_at| Self { top, first_kept, rehash_at })
        })
    }

    /// Whether its tags lead all the way down to leaves, so that no replay follows.
    pub fn reaches_leaves(self) -> bool {
        self.tag(self.first_kept) == Tag::Leaves
    }

    fn tag(self, layer: u32) -> Tag {
        let is_listed = self.rehash_at.is_some_and(|rehashed| layer <= rehashed);
        match (is_listed, layer >= self.first_kept) {
            (false, false) => Tag::Nothing,
            (false, true) if layer > 0 => Tag::Pointer,
            _ => Tag::Leaves,
        }
    }

    /// The rows of `layer` as they are stored.
    pub fn layout(self, shape: Shape, layer: u32) -> Layout {
        let serves = self.rehash_at.filter(|&rehashed| layer <= rehashed).unwrap_or(self.top);
        self.layout_serving(shape, layer, serves)
    }

    /// The rows of `layer` once they are hashed again.
    pub fn rehashed_layout(self, shape: Shape, layer: u32) -> Layout {
        self.layout_serving(shape, layer, self.top)
    }

    /// Rows with the bits that place their descendants up to layer `serves`.
    fn layout_serving(self, shape: Shape, layer: u32, serves: u32) -> Layout {
        let digit_bits = shape.params.digit_bits();
        let hash_end = if serves == shape.last_layer() {
            shape.params.n() / 8
        } else {
            (serves * digit_bits + shape.guard_bits).div_ceil(8)
        };
        let tag = self.tag(layer);
        let tag_len = match tag {
            Tag::Nothing => 0,
            Tag::Pointer => shape.pointer_len(),
            Tag::Leaves => shape.index_len() << layer,
        };
        let hash_bits = 8 * hash_end - layer * digit_bits - shape.bucket_bits;
        Layout { hash_bits, hash_end: hash_end as usize, tag, tag_len }
    }

    /// The bytes of full chunks at its peak: a layer, and the tags of those before unless they spill.
    pub fn peak_len(self, shape: Shape, spills: bool) -> usize {
        let mut peak = 0;
        let mut archived = 0;
        for layer in 0..=self.top {
            let layout = self.layout(shape, layer);
            let rows = shape.most_rows(layer);
            peak = peak.max(archived + rows.div_ceil(rows_per_chunk(layout)) * CHUNK_LEN);
            if layer >= self.first_kept && !spills {
                archived += rows * layout.tag_len;
            }
        }
        peak
    }

    /// Its time, roughly, where moving one byte of every row counts as 1.
    pub fn cost(self, shape: Shape) -> usize {
        const ROUND: usize = 30;
        const HASH_OF_EVERY_ROW: usize = 150;
        let rounds = (0..=self.top).map(|layer| ROUND + self.layout(shape, layer).row_len());
        let rehashing = self.rehash_at.map_or(0, |layer| HASH_OF_EVERY_ROW << layer);
        HASH_OF_EVERY_ROW / 2 + rehashing + rounds.sum::<usize>()
    }
}
