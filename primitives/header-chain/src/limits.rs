//! The bounds on what a chain stores and does.

use crate::PAGE_LEN;

/// How much a chain keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The headers of the best chain that are kept. A change takes effect with the next checkpoint.
    pub kept: u32,
    /// The most headers that a fork may replace.
    pub depth: u32,
    /// The most ancestors that the rules read for one header.
    pub history: u32,
    /// The most headers that are kept off the best chain.
    pub fork_headers: u32,
}

impl Limits {
    /// The most pages that a batch of `len` headers reads.
    pub fn most_pages_read(&self, len: u32) -> u32 {
        pages_across(self.deepest_span()).saturating_add(self.most_pages_written(len))
    }

    /// The most pages that a batch of `len` headers writes.
    pub fn most_pages_written(&self, len: u32) -> u32 {
        pages_across(self.fork_headers.saturating_add(len))
    }

    /// The pages in the ring. The deepest fork must find its history there.
    pub(crate) fn pages(&self) -> u32 {
        self.kept.max(self.deepest_span()).div_ceil(PAGE_LEN)
    }

    /// The headers from the tip down to the oldest that the deepest fork reads.
    fn deepest_span(&self) -> u32 {
        self.depth.saturating_add(self.history).saturating_add(1)
    }
}

/// The most pages that so many consecutive headers lie on.
fn pages_across(headers: u32) -> u32 {
    headers.div_ceil(PAGE_LEN) + 1
}
