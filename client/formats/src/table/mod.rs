//! Trie files: CSV with the columns `key`, `value` and `weight`, or JSON Lines with those fields.
//!
//! A file is read as a stream, so its size does not count against memory. Keys and values are taken
//! exactly; whatever could be read in two ways is refused with its line.

mod csv;
mod json_lines;
mod records;
mod row;
mod source;
mod weight;

use crate::{
    data,
    error::{Error, Place, Result},
};
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Native, Root, ValueHash, root_of};
pub use row::MAX_ROW_LEN;
use row::Row;
use std::{borrow::Cow, io::Read, path::Path};
pub use weight::parse_weight;

/// How keys and values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As UTF-8 text, taken exactly.
    Text,
    /// As hex.
    Hex,
}

impl Spelling {
    /// The bytes that `text` stands for.
    pub fn bytes(self, text: &str) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Text => Ok(text.as_bytes().into()),
            Self::Hex => data::from_hex(text)
                .map(Cow::from)
                .map_err(|error| error.at(Place::Field(text.into()))),
        }
    }
}

/// A value's hash, with the line that it came from for the error about a repeated key.
#[derive(Clone, Copy, Debug)]
struct Sourced {
    hash: ValueHash,
    line: u64,
}

impl AsRef<[u8]> for Sourced {
    fn as_ref(&self) -> &[u8] {
        &self.hash
    }
}

/// The leaves of a file: sorted by path, distinct, and with a sum that fits.
#[derive(Clone, Debug)]
pub struct Table {
    format: Format,
    leaves: Vec<Leaf<Sourced>>,
}

impl Table {
    /// Reads a file, or with `-` standard input, showing `on_key` each key as it is written.
    pub fn open(
        path: &Path,
        format: Format,
        spelling: Spelling,
        on_key: impl FnMut(&str),
    ) -> Result<Self> {
        Self::read(data::open(path)?, format, spelling, on_key)
            .map_err(|error| error.at(Place::of(path)))
    }

    /// As [`Self::open`], from any source. A plain trie takes no notice of weights.
    pub fn read(
        file: impl Read,
        format: Format,
        spelling: Spelling,
        mut on_key: impl FnMut(&str),
    ) -> Result<Self> {
        let mut leaves = Vec::new();
        let mut sum = 0_u64;
        let add = |Row { line, key, value, weight }: Row<'_>| {
            sum = sum.checked_add(weight).ok_or(Error::SumOverflow)?;
            let leaf = Leaf::hashed(&spelling.bytes(key)?, &spelling.bytes(value)?, weight);
            leaves.push(Leaf {
                path: leaf.path,
                value: Sourced { hash: leaf.value, line },
                weight,
            });
            on_key(key);
            Ok(())
        };
        let source = source::open(file)?;
        let has_weights = format == Format::Sum;
        if json_lines::is_json(&source.sample) {
            json_lines::read(source, has_weights, add)?;
        } else {
            csv::read(source, has_weights, add)?;
        }

        leaves.sort_unstable_by_key(|leaf| leaf.path);
        ensure_distinct(&leaves)?;
        Ok(Self { format, leaves })
    }

    /// The leaves, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.leaves.iter().map(|leaf| Leaf {
            path: leaf.path,
            value: leaf.value.hash,
            weight: leaf.weight,
        })
    }

    /// The root, which takes no more memory.
    pub fn root(&self) -> Result<Root> {
        Ok(root_of::<Native>(self.format, &self.leaves)?)
    }

    /// The whole trie, to make proofs from.
    pub fn into_trie(self) -> Result<MemoryTrie> {
        let mut trie = MemoryTrie::new(self.format);
        let batch = Batch::new(self.leaves().map(Change::Set).collect())?;
        drop(self);
        trie.apply(&batch)?;
        Ok(trie)
    }
}

/// Names the first line whose key has come before. `leaves` must be sorted.
fn ensure_distinct(leaves: &[Leaf<Sourced>]) -> Result<()> {
    let repeated = leaves.chunk_by(|a, b| a.path == b.path).filter(|same| same.len() > 1);
    let second_and_first_line = |same: &[Leaf<Sourced>]| {
        let mut lines: Vec<_> = same.iter().map(|leaf| leaf.value.line).collect();
        lines.sort_unstable();
        (lines[1], lines[0])
    };
    match repeated.map(second_and_first_line).min() {
        Some((line, first_line)) => Err(Error::DuplicateKey { first_line }.on_line(line)),
        None => Ok(()),
    }
}
