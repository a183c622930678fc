//! A file's bytes as UTF-8, whichever Unicode encoding it was saved in.

use super::invalid;
use crate::{Result, data::unreadable};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::io::{self, BufRead, Read};

/// How much is read at a time. The header must lie within the first piece.
const PIECE_LEN: u64 = 64 << 10;

/// A byte that is never UTF-8. It stands for damaged UTF-16, which is thus found with its line.
const DAMAGED: u8 = 0xff;

pub struct Text<R> {
    source: R,
    /// `None` for UTF-8, which is passed on as it is and checked field by field.
    decoder: Option<Decoder>,
    piece: Vec<u8>,
    consumed: usize,
    is_last_piece: bool,
}

impl<R: Read> Text<R> {
    pub fn new(source: R) -> Result<Self> {
        let mut text =
            Self { source, decoder: None, piece: Vec::new(), consumed: 0, is_last_piece: false };
        text.read_piece().map_err(unreadable)?;
        let (encoding, mark_len) = match text.piece[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(invalid("this is a workbook or an archive; save the sheet as CSV"));
            }
            [0x1f, 0x8b, ..] => return Err(invalid("this file is compressed; unpack it first")),
            [1..=0x7f, 0, 1..=0x7f, 0, ..] => (UTF_16LE, 0),
            [0, 1..=0x7f, 0, 1..=0x7f, ..] => (UTF_16BE, 0),
            _ => Encoding::for_bom(&text.piece).unwrap_or((UTF_8, 0)),
        };
        text.piece.drain(..mark_len);
        text.decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        text.decode_piece();
        Ok(text)
    }

    /// The start of the text.
    pub fn sample(&self) -> &[u8] {
        &self.piece
    }

    /// The byte that ends this file's lines.
    pub fn line_end(&self) -> u8 {
        if self.piece.contains(&b'\r') && !self.piece.contains(&b'\n') { b'\r' } else { b'\n' }
    }

    fn read_piece(&mut self) -> io::Result<()> {
        self.piece.clear();
        self.consumed = 0;
        self.is_last_piece =
            self.source.by_ref().take(PIECE_LEN).read_to_end(&mut self.piece)? < PIECE_LEN as usize;
        Ok(())
    }

    fn decode_piece(&mut self) {
        let Some(decoder) = &mut self.decoder else { return };
        // Two bytes become at most three, and a few may be left over from the piece before.
        let mut decoded = vec![0; 2 * self.piece.len() + 16];
        let (result, _, len) = decoder.decode_to_utf8_without_replacement(
            &self.piece,
            &mut decoded,
            self.is_last_piece,
        );
        decoded.truncate(len);
        if result != DecoderResult::InputEmpty {
            decoded.push(DAMAGED);
            self.is_last_piece = true;
        }
        self.piece = decoded;
    }
}

impl<R: Read> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.piece.len() && !self.is_last_piece {
            self.read_piece()?;
            self.decode_piece();
        }
        Ok(&self.piece[self.consumed..])
    }

    fn consume(&mut self, len: usize) {
        self.consumed += len;
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

pub fn not_unicode() -> crate::Error {
    invalid("the text is not valid UTF-8 or UTF-16; save the file as UTF-8")
}
