//! Writes gigabytes of JSON Lines, most of which are digests in hex.

use assay_sum_trie::{Digest, Format};
use rayon::prelude::*;
use serde::{Serialize, Serializer, ser::SerializeSeq};
use serde_json::ser::Formatter;
use std::{
    io::{self, Write},
    mem,
    ops::Range,
};

/// A chunk of this length stays in the processor's cache while it is rendered.
const CHUNK_LEN: usize = 512 << 10;
const CHUNKS_PER_THREAD: usize = 8;
/// The most bytes that are rendered at once, unless one line is longer. As many wait to be written.
const MAX_ROUND_LEN: usize = 16 << 20;

/// About the most bytes in a line with `proofs` proofs, and with `text_len` bytes of text that may need escapes.
pub fn line_len(proofs: usize, text_len: usize) -> usize {
    const PROOF_LEN: usize = 4 << 10;
    const ESCAPE_LEN: usize = r"\u0000".len();
    proofs * PROOF_LEN + text_len * ESCAPE_LEN
}

/// Digests that [`append`] writes as a list of hex. As strings, they would be searched for characters to escape.
pub struct Digests(pub Format, pub Vec<Digest>);

impl Serialize for Digests {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        let Self(format, digests) = self;
        let mut list = field.serialize_seq(Some(digests.len()))?;
        for digest in digests {
            list.serialize_element(&Bytes(&digest.to_array()[..format.digest_len()]))?;
        }
        list.end()
    }
}

/// Bytes that [`append`] writes as hex.
pub struct Bytes<'a>(pub &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        field.serialize_bytes(self.0)
    }
}

struct BytesAsHex;

impl Formatter for BytesAsHex {
    fn write_byte_array<W>(&mut self, writer: &mut W, bytes: &[u8]) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        const PIECE_LEN: usize = 64;
        let mut buffer = [0; 2 * PIECE_LEN];
        writer.write_all(b"\"")?;
        for piece in bytes.chunks(PIECE_LEN) {
            let digits = &mut buffer[..2 * piece.len()];
            const_hex::encode_to_slice(piece, digits).map_err(io::Error::other)?;
            writer.write_all(digits)?;
        }
        writer.write_all(b"\"")
    }
}

/// Appends `value` to `lines`, as one line.
pub fn append(lines: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *lines, BytesAsHex))?;
    lines.push(b'\n');
    Ok(())
}

/// Has all cores `render` the lines of `rows` rows, a few at a time, while this thread writes those before.
///
/// `write` gets each chunk of lines in order, with what `render` returned for it.
pub fn write_in_order<Summary: Send, E: Send>(
    rows: usize,
    max_line_len: usize,
    render: impl Fn(Range<usize>, &mut Vec<u8>) -> Result<Summary, E> + Sync,
    mut write: impl FnMut(&[u8], Summary) -> Result<(), E>,
) -> Result<(), E> {
    let chunk_len = CHUNK_LEN.max(max_line_len);
    let rows_per_chunk = chunk_len / max_line_len.max(1);
    let chunks =
        (MAX_ROUND_LEN / chunk_len).clamp(1, CHUNKS_PER_THREAD * rayon::current_num_threads());
    let render_from = |first_row: usize, buffers: &mut [Vec<u8>]| -> Vec<_> {
        let starts = (first_row..rows).into_par_iter().step_by(rows_per_chunk);
        let render_chunk = |(start, lines): (usize, &mut Vec<u8>)| {
            lines.clear();
            render(start..rows.min(start + rows_per_chunk), lines)
        };
        starts.zip(buffers).map(render_chunk).collect()
    };

    let [mut ready, mut next] = [(); 2].map(|()| vec![Vec::new(); chunks]);
    let mut summaries = render_from(0, &mut ready);
    let mut first_row = 0;
    while !summaries.is_empty() {
        first_row += chunks * rows_per_chunk;
        let mut written = ready.iter().zip(mem::take(&mut summaries));
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| summaries = render_from(first_row, &mut next));
            written.try_for_each(|(lines, summary)| write(lines, summary?))
        })?;
        drop(written);
        mem::swap(&mut ready, &mut next);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    const ROWS_PER_CHUNK: usize = 64;

    /// The lines that are written for `rows` rows, if the row `failing` cannot be rendered.
    fn numbers(rows: usize, failing: usize) -> (Vec<usize>, Result<(), usize>) {
        let render = |mut rows: Range<usize>, lines: &mut Vec<u8>| {
            rows.try_for_each(|row| match row == failing {
                true => Err(row),
                false => append(lines, &row).map_err(|_| row),
            })
        };
        let mut text = String::new();
        let result = write_in_order(rows, CHUNK_LEN / ROWS_PER_CHUNK, render, |lines, ()| {
            text += str::from_utf8(lines).unwrap();
            Ok(())
        });
        (text.lines().map(|line| line.parse().unwrap()).collect(), result)
    }

    #[test]
    fn every_row_is_written_once_and_in_order() {
        for rows in [0, 1, ROWS_PER_CHUNK, ROWS_PER_CHUNK + 1, 1 << 13, 100_001] {
            assert_eq!(numbers(rows, usize::MAX), ((0..rows).collect(), Ok(())));
        }
    }

    #[test]
    fn long_lines_are_rendered_only_a_few_ahead() {
        let rendered = AtomicUsize::new(0);
        let render = |rows: Range<usize>, _: &mut Vec<u8>| {
            rendered.fetch_add(rows.len(), Ordering::Relaxed);
            Ok(())
        };
        assert_eq!(write_in_order(1_000, MAX_ROUND_LEN + 1, render, |_, ()| Err(())), Err(()));
        assert_eq!(rendered.into_inner(), 2);
    }

    #[test]
    fn nothing_is_written_from_a_failed_chunk_on() {
        let last_start = 100 * ROWS_PER_CHUNK;
        assert_eq!(
            numbers(100_000, last_start + 5),
            ((0..last_start).collect(), Err(last_start + 5))
        );
    }
}
