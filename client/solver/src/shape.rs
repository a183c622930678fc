//! How a layer is cut into buckets, and how its rows are named.

use assay_equihash::Params;

/// A row's place in its layer: its bucket above [`SLOT_BITS`], and its slot below.
pub type Position = u32;

const SLOT_BITS: u32 = 16;

/// Two slots of one bucket, in one word so that one store writes them.
#[derive(Clone, Copy, Default)]
pub struct Pair(u32);

impl Pair {
    #[inline(always)]
    pub fn new(later: u16, earlier: u16) -> Self {
        Self(u32::from(later) << SLOT_BITS | u32::from(earlier))
    }

    /// The later slot, and the earlier.
    #[inline(always)]
    pub fn slots(self) -> [u16; 2] {
        [(self.0 >> SLOT_BITS) as u16, self.0 as u16]
    }
}

/// The sizes that follow from the parameters.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub params: Params,
    /// The leading bits of a digit, which name a row's bucket and are not stored.
    pub bucket_bits: u32,
    /// The rest of a digit, which is matched within a bucket.
    pub key_bits: u32,
    /// A row that starts with this many zeros is dropped. Nearly all such rows hold the same leaves
    /// twice, and they would breed from round to round.
    pub guard_bits: u32,
    /// The most rows of a bucket that are paired.
    pub slots: usize,
}

impl Shape {
    pub fn of(params: Params) -> Self {
        let digit_bits = params.digit_bits();
        let bucket_bits = digit_bits / 2;
        let key_bits = digit_bits - digit_bits / 2;
        // With √2 times the mean, a pair of slots has no more bits than two slots of a mean bucket.
        let slots = (8_usize << (2 * key_bits)).isqrt().max(1024);
        Self { params, bucket_bits, key_bits, guard_bits: digit_bits.max(16), slots }
    }

    pub fn buckets(self) -> usize {
        1 << self.bucket_bits
    }

    pub fn leaves(self) -> usize {
        1 << self.params.index_bits()
    }

    /// The layer that the last round pairs.
    pub fn last_layer(self) -> u32 {
        self.params.k() - 1
    }

    /// The rows to make room for. A layer's size varies with the square of the one before, so its
    /// deviation doubles with each round; this allows for two deviations.
    pub fn most_rows(self, layer: u32) -> usize {
        self.leaves() + (self.leaves().isqrt() << layer) * 5 / 4
    }

    pub fn index_len(self) -> usize {
        self.params.index_bits().div_ceil(8) as usize
    }

    pub fn pointer_len(self) -> usize {
        (self.bucket_bits + self.pair_bits()).div_ceil(8) as usize
    }

    /// Numbering pairs in a triangle saves a bit.
    fn pair_bits(self) -> u32 {
        triangle(self.slots as u64).ilog2() + 1
    }

    /// Returns the pointer to a pair of `bucket`, by which a row names its parents.
    #[inline(always)]
    pub fn pointers(self, bucket: usize) -> impl Fn(Pair) -> u64 {
        let first = (bucket as u64) << self.pair_bits();
        move |pair| {
            let [later, earlier] = pair.slots();
            first + triangle(later.into()) + u64::from(earlier)
        }
    }

    pub fn parents(self, pointer: u64) -> [Position; 2] {
        let bucket = (pointer >> self.pair_bits()) as usize;
        let pair = pointer % (1 << self.pair_bits());
        let later = (8 * pair + 1).isqrt().div_ceil(2);
        positions(bucket, Pair::new(later as u16, (pair - triangle(later)) as u16))
    }
}

/// The pairs among `slots` slots.
#[inline(always)]
fn triangle(slots: u64) -> u64 {
    slots * slots.wrapping_sub(1) / 2
}

pub fn positions(bucket: usize, pair: Pair) -> [Position; 2] {
    pair.slots().map(|slot| (bucket as u32) << SLOT_BITS | u32::from(slot))
}

pub fn bucket_and_slot(position: Position) -> (usize, usize) {
    ((position >> SLOT_BITS) as usize, position as usize % (1 << SLOT_BITS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_fits_its_bytes_and_names_its_parents() {
        for shape in Params::ALL.iter().copied().map(Shape::of) {
            let bucket = shape.buckets() - 1;
            for later in 1..shape.slots as u16 {
                for pair in [Pair::new(later, 0), Pair::new(later, later - 1)] {
                    let pointer = shape.pointers(bucket)(pair);
                    assert_eq!(pointer >> (8 * shape.pointer_len()), 0);
                    assert_eq!(shape.parents(pointer), positions(bucket, pair));
                }
            }
        }
        assert_eq!(Shape::of(Params::N200K9).pointer_len(), 4);
    }
}
