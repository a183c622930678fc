//! Trie files: CSV or JSON, with a key, a value and a weight in each row.
//!
//! A file is read as a stream, so only its leaves count against memory. Keys and values are taken
//! exactly; whatever could be read in two ways is rejected with its line.

mod collector;
mod csv;
mod header;
mod held_rows;
mod json;
mod layout;
mod look_alikes;
mod lost_rows;
mod notation;
mod radix_sort;
mod records;
mod rounding;
mod row;
mod selection;
mod source;
mod split_weights;
mod totals;
mod weight;

use crate::{
    data,
    error::{Place, Result, TableFault},
};
use assay_sum_trie::{
    Batch, Change, Format, Leaf, MemoryTrie, Native, Root, Sha256, ValueHash, root_of,
};
use collector::Collector;
use header::Header;
pub use layout::{Layout, MAX_ROWS, Spelling};
pub use look_alikes::plain_form;
pub use notation::DecimalMark;
pub use rounding::{Rounded, Rounding};
use row::Fields;
pub use row::{MAX_ROW_LEN, Remarks, Row};
pub use selection::Condition;
use std::{io::Read, path::Path};
pub use weight::{Scale, parse_weight};

/// What a trie keeps of each value.
pub trait StoredValue: AsRef<[u8]> + Send + Sync + Sized {
    /// What it keeps of `value`.
    fn of(value: &[u8]) -> Self;

    /// The memory that this takes besides its own size.
    fn heap_len(&self) -> usize;
}

/// Assay's tries keep each value's SHA-256.
impl StoredValue for ValueHash {
    fn of(value: &[u8]) -> Self {
        Native::hash(value)
    }

    fn heap_len(&self) -> usize {
        0
    }
}

/// A foreign trie may keep the value itself.
impl StoredValue for Box<[u8]> {
    fn of(value: &[u8]) -> Self {
        value.into()
    }

    fn heap_len(&self) -> usize {
        const ALLOCATION_OVERHEAD: usize = 32;
        self.len() + ALLOCATION_OVERHEAD
    }
}

/// A value, with the line that it came from for the error about a repeated key.
#[derive(Clone, Copy, Debug)]
struct Sourced<Value> {
    stored: Value,
    line: u64,
}

impl<Value: AsRef<[u8]>> AsRef<[u8]> for Sourced<Value> {
    fn as_ref(&self) -> &[u8] {
        self.stored.as_ref()
    }
}

/// The leaves of a file: sorted by path, distinct, and with a sum that fits.
#[derive(Clone, Debug)]
pub struct Table<Value = ValueHash> {
    format: Format,
    leaves: Vec<Leaf<Sourced<Value>>>,
    remarks: Remarks,
}

impl<Value: StoredValue> Table<Value> {
    /// Reads a file, or with `-` standard input, showing `on_key` each key as it is written.
    pub fn open(
        path: &Path,
        format: Format,
        layout: &Layout,
        mut on_key: impl FnMut(&str),
    ) -> Result<Self> {
        Self::open_with_rows(path, format, layout, |row| on_key(row.key))
    }

    /// As [`Self::open`], showing `on_row` each whole row.
    pub fn open_with_rows(
        path: &Path,
        format: Format,
        layout: &Layout,
        on_row: impl FnMut(Row<'_>),
    ) -> Result<Self> {
        Self::collect(data::open(path)?, format, layout, on_row)
            .map_err(|error| error.at(Place::of(path)))
    }

    /// As [`Self::open`], from any source. A plain trie takes no notice of weights.
    pub fn read(
        file: impl Read,
        format: Format,
        layout: &Layout,
        mut on_key: impl FnMut(&str),
    ) -> Result<Self> {
        Self::collect(file, format, layout, |row| on_key(row.key))
    }

    fn collect(
        file: impl Read,
        format: Format,
        layout: &Layout,
        on_row: impl FnMut(Row<'_>),
    ) -> Result<Self> {
        let mut collector = Collector::new(layout, on_row);
        let remarks = read_rows(file, format, layout, |fields| collector.add(fields))?;
        collector.finish(format, remarks)
    }

    /// What was left out or changed.
    pub fn remarks(&self) -> &Remarks {
        &self.remarks
    }

    /// The root, which takes no more memory.
    pub fn root(&self) -> Result<Root> {
        Ok(root_of::<Native>(self.format, &self.leaves)?)
    }
}

impl Table {
    /// The leaves, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.leaves.iter().map(|leaf| Leaf {
            path: leaf.path,
            value: leaf.value.stored,
            weight: leaf.weight,
        })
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

fn read_rows(
    file: impl Read,
    format: Format,
    layout: &Layout,
    on_row: impl FnMut(Fields<'_>) -> Result<()>,
) -> Result<Remarks> {
    let source = source::open(file)?;
    let names = layout.names(format == Format::Sum);
    if json::is_json(&source.sample) {
        return json::read(source, layout, names, on_row);
    }
    let find = if layout.has_header { Header::find } else { Header::numbered };
    let mut lines = source.sample.split(|byte| *byte == source.line_end);
    match find(&source.sample, source.line_end, names) {
        Ok(header) => csv::read(source, &header, layout, names, on_row),
        Err(_) if lines.any(json::opens_json) => Err(TableFault::TextBeforeJson.on_line(1)),
        Err(error) => Err(error),
    }
}
