//! What `assay-node benchmark audit --json` prints.

use crate::{Kind, Machine};
use serde::{Deserialize, Serialize};

/// Real blocks' times, held against their weights. With [`CaseWithHeap`], their heaps too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit<Block = Case> {
    /// The reference machine's name.
    pub reference: String,
    /// Whether this ran on that machine. If not, the scaled times are estimates.
    pub measured_on_reference: bool,
    /// Where it ran.
    pub machine: Machine,
    /// The items in the state that the blocks were imported on.
    pub state_items: u64,
    /// The bytes of those items' keys and values.
    pub state_bytes: u64,
    /// Each call.
    pub calls: Vec<Call<Block>>,
}

/// One call's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call<Block = Case> {
    /// `Pallet.call`.
    pub call: String,
    /// The highest ratio of its cases. Above 1, its weight is too low.
    pub ratio: f64,
    /// Its blocks.
    pub cases: Vec<Block>,
}

/// One block, full of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// What the block holds.
    pub case: String,
    /// The kind of work whose probe scaled its time.
    pub kind: Kind,
    /// How many calls fit the block.
    pub extrinsics: u64,
    /// The median time that an import took here.
    pub seconds: f64,
    /// The median of those times, each scaled to the reference machine.
    pub reference_seconds: f64,
    /// The weight that the block was charged.
    pub weight_seconds: f64,
    /// `reference_seconds` over `weight_seconds`.
    pub ratio: f64,
    /// The same with the trie cache off, which weights do not claim to cover.
    pub ratio_without_trie_cache: f64,
}

/// A [`Case`], and the memory that its block took.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaseWithHeap {
    /// Its times.
    #[serde(flatten)]
    pub times: Case,
    /// The Wasm heap that an importer needs for the block.
    pub heap_bytes: u64,
}

impl<Block> Audit<Block> {
    /// The calls whose weight is too low.
    pub fn underpriced(&self) -> Vec<&str> {
        self.calls.iter().filter(|call| call.ratio > 1.0).map(|call| call.call.as_str()).collect()
    }
}
