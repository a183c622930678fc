//! Rows on their way from one round to the next.

use crate::{
    pool::{CHUNK_LEN, Chunk, Stock, rows_per_chunk},
    rows::{Layout, REACH, Row},
    shape::Shape,
};

/// The rows that one thread wrote to one bucket.
pub struct Pile<'a> {
    full: Vec<Chunk<'a>>,
    last: Cursor<'a>,
}

/// The chunk that a bucket's next row goes to.
#[derive(Default)]
struct Cursor<'a> {
    chunk: Option<Chunk<'a>>,
    used: usize,
}

impl<'a> Pile<'a> {
    /// Hands each chunk, with the bytes of it that hold rows, to `read`.
    pub fn drain(&mut self, layout: Layout, mut read: impl FnMut(Chunk<'a>, usize)) {
        let full_len = rows_per_chunk(layout) * layout.row_len();
        let mut chunks = std::mem::take(&mut self.full).into_iter();
        while let Some(chunk) = chunks.next() {
            // Chunks lie all over memory, and are too short for the processor to see a stream in them.
            let ahead = chunks.as_slice().get(1).or(self.last.chunk.as_ref());
            ahead.iter().flat_map(|ahead| ahead.iter().step_by(64)).for_each(|byte| prefetch(byte));
            read(chunk, full_len);
        }
        self.last.chunk.take().into_iter().for_each(|chunk| read(chunk, self.last.used));
    }
}

/// One thread's part of a layer, while it is written.
pub struct Writer<'a> {
    row_len: usize,
    // Apart from `full`, so that the cursors of all buckets fit the first cache.
    cursors: Vec<Cursor<'a>>,
    full: Vec<Vec<Chunk<'a>>>,
}

impl<'a> Writer<'a> {
    pub fn new(shape: Shape, layout: Layout) -> Self {
        Self {
            row_len: layout.row_len(),
            cursors: (0..shape.buckets()).map(|_| Cursor::default()).collect(),
            full: (0..shape.buckets()).map(|_| Vec::new()).collect(),
        }
    }

    /// Has `write` fill a new row of `bucket`. Once memory has run out, the row is dropped.
    #[inline(always)]
    pub fn push(&mut self, bucket: usize, stock: &mut Stock<'_, 'a>, write: impl FnOnce(&mut Row)) {
        let cursor = &mut self.cursors[bucket];
        if cursor.chunk.is_none() || cursor.used > CHUNK_LEN - REACH {
            cursor.renew(&mut self.full[bucket], stock);
        }
        let used = cursor.used;
        if let Some(row) = cursor.chunk.as_mut().and_then(|chunk| chunk[used..].first_chunk_mut()) {
            cursor.used += self.row_len;
            // A thousand buckets are written at once, far more than the processor's prefetcher follows.
            prefetch(row.as_ptr().wrapping_add(80));
            write(row);
        }
    }

    pub fn finish(self) -> Vec<Pile<'a>> {
        self.full.into_iter().zip(self.cursors).map(|(full, last)| Pile { full, last }).collect()
    }
}

impl<'a> Cursor<'a> {
    #[cold]
    fn renew(&mut self, full: &mut Vec<Chunk<'a>>, stock: &mut Stock<'_, 'a>) {
        full.extend(self.chunk.take());
        *self = Self { chunk: stock.take(), used: 0 };
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    let _ = address;
}
