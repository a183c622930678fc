//! Trie files.

use crate::Result;
use assay_formats::table;
use assay_sum_trie::{Format, Leaf, MemoryTrie, Root};
use std::{borrow::Cow, io::Read, path::Path};
pub use table::MAX_ROW_LEN;

/// How keys and values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As UTF-8 text, taken exactly.
    Text,
    /// As hex.
    Hex,
}

impl Spelling {
    /// See [`table::Spelling::bytes`].
    pub fn bytes(self, text: &str) -> Result<Cow<'_, [u8]>> {
        Ok(self.inner().bytes(text)?)
    }

    fn inner(self) -> table::Spelling {
        match self {
            Self::Text => table::Spelling::Text,
            Self::Hex => table::Spelling::Hex,
        }
    }
}

/// See [`table::Table`].
#[derive(Clone, Debug)]
pub struct Table(table::Table);

impl Table {
    /// See [`table::Table::open`].
    pub fn open(
        path: &Path,
        format: Format,
        spelling: Spelling,
        on_key: impl FnMut(&str),
    ) -> Result<Self> {
        Ok(Self(table::Table::open(path, format, &spelling.inner().into(), on_key)?))
    }

    /// See [`table::Table::read`].
    pub fn read(
        source: impl Read,
        format: Format,
        spelling: Spelling,
        on_key: impl FnMut(&str),
    ) -> Result<Self> {
        Ok(Self(table::Table::read(source, format, &spelling.inner().into(), on_key)?))
    }

    /// See [`table::Table::leaves`].
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.0.leaves()
    }

    /// See [`table::Table::root`].
    pub fn root(&self) -> Result<Root> {
        Ok(self.0.root()?)
    }

    /// See [`table::Table::into_trie`].
    pub fn into_trie(self) -> Result<MemoryTrie> {
        Ok(self.0.into_trie()?)
    }
}

/// See [`table::parse_weight`].
pub fn parse_weight(written: &str) -> Result<u64> {
    Ok(table::parse_weight(written)?)
}
