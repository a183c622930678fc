//! Turns a bucket's pairs into rows of the next layer.
//!
//! Most of the solver's time goes here, so each kind of tag and each width of hash gets a loop of its own.

use crate::{
    bucket::Bucket,
    layer::Writer,
    pool::Stock,
    rows::{Layout, Row, Tag, bytes_at, put, put_xor},
    shape::{Pair, Shape},
};

/// The pairs of one bucket.
pub struct Merge<'b> {
    pub shape: Shape,
    pub bucket: &'b Bucket,
    /// Which bucket of its layer that is.
    pub number: usize,
    pub pairs: &'b [Pair],
    pub next: Layout,
}

impl Merge<'_> {
    pub fn write<'a>(self, writer: &mut Writer<'a>, stock: &mut Stock<'_, 'a>) {
        match self.next.hash_len() {
            ..=8 => self.write_tagged::<8>(writer, stock),
            9..=16 => self.write_tagged::<16>(writer, stock),
            _ => self.write_tagged::<24>(writer, stock),
        }
    }

    #[inline(never)]
    fn write_tagged<'a, const WIDTH: usize>(
        self,
        writer: &mut Writer<'a>,
        stock: &mut Stock<'_, 'a>,
    ) {
        let tag_at = self.next.hash_len();
        match self.next.tag {
            Tag::Nothing => self.write_rows::<WIDTH>(writer, stock, |_, _, _| ()),
            Tag::Pointer => {
                let pointer = self.shape.pointers(self.number);
                self.write_rows::<WIDTH>(writer, stock, |row, pair, _| {
                    put(row, tag_at, &pointer(pair).to_le_bytes());
                });
            }
            Tag::Leaves => {
                let leaves_at = self.bucket.layout.hash_len();
                // It is never longer. Saying so spares the loop a check.
                let half = self.bucket.layout.tag_len.min(8);
                self.write_rows::<WIDTH>(writer, stock, |row, _, [left, right]| {
                    put(row, tag_at, bytes_at::<8>(left, leaves_at));
                    put(row, tag_at + half, bytes_at::<8>(right, leaves_at));
                });
            }
        }
    }

    #[inline(always)]
    fn write_rows<'a, const WIDTH: usize>(
        self,
        writer: &mut Writer<'a>,
        stock: &mut Stock<'_, 'a>,
        put_tag: impl Fn(&mut Row, Pair, [&Row; 2]),
    ) {
        let Shape { key_bits, guard_bits, bucket_bits, .. } = self.shape;
        let guard = self.bucket.layout.field(key_bits, guard_bits);
        let row = self.bucket.rows();
        for &pair in self.pairs {
            let [later, earlier] = pair.slots();
            let left = row(later);
            let right = row(earlier);
            if let Some(target) = guard.difference(left, right, bucket_bits) {
                writer.push(target, stock, |row| {
                    put_xor::<WIDTH>(row, left, right);
                    put_tag(row, pair, [left, right]);
                });
            }
        }
    }
}
