//! What `assay-node benchmark audit --json` prints.

use crate::{BlobId, Kind, Machine};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The heap that a block may take. It is half of what an importer has, since an audit tries one kind of call at a
/// time and a block can mix them.
pub const MAX_HEAP_MIB: u64 = 128;

/// Whether a block that takes this much heap fails its audit.
pub fn is_too_much_heap(bytes: u64) -> bool {
    bytes > MAX_HEAP_MIB << 20
}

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
    /// The kind of work whose yardstick scaled its time.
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

/// The fields that stand beside those of an [`Audit`], in the same object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Notes {
    /// The runtime that was audited.
    pub runtime: Option<BlobId>,
    /// Whether it only looked for errors, so that its ratios mean nothing.
    pub is_short: bool,
    /// Whether only some calls were asked for.
    pub is_partial: bool,
    /// The runtime's calls that no case covers.
    pub calls_without_cases: Vec<String>,
    /// What sustained full blocks write.
    pub disk: Vec<DiskLoad>,
    /// What blocks under the resident RandomX key take a node that lacks its dataset.
    pub without_dataset: Vec<LightImport>,
}

impl Notes {
    /// The imports that would leave a node without the dataset behind.
    pub fn slow_imports(&self) -> impl Iterator<Item = &LightImport> {
        self.without_dataset.iter().filter(|import| import.ratio > 1.0)
    }
}

/// The import of a block that is priced for a dataset, by a node that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LightImport {
    /// `Pallet.call`.
    pub call: String,
    /// What the block holds.
    pub case: String,
    /// The cores that such a node is to have.
    pub cores: u32,
    /// The threads that it had here. If they are fewer, the time is scaled to the share of each.
    pub threads: u32,
    /// The median time, scaled to the reference machine.
    pub reference_seconds: f64,
    /// That over the length of a slot. Above 1, such a node would fall behind.
    pub ratio: f64,
}

impl fmt::Display for LightImport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { call, case, cores, threads, reference_seconds, ratio } = self;
        write!(formatter, "Without the dataset, {call} ({case}) takes {reference_seconds:.1} s")?;
        write!(formatter, " on {cores} cores, or {ratio:.2} of a slot")?;
        if threads < cores {
            write!(formatter, ", going by {threads} here")?;
        }
        write!(formatter, ".")
    }
}

/// What a disk was asked to write during a run of full blocks, none like another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DiskLoad {
    /// `Pallet.call`.
    pub call: String,
    /// The bytes, at one block a slot.
    pub bytes_per_second: f64,
    /// The write requests, at one block a slot.
    pub writes_per_second: f64,
    /// Those over what the reference machine's disk sustains, if its profile says.
    pub ratio: Option<f64>,
}

impl fmt::Display for DiskLoad {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { call, bytes_per_second, writes_per_second, ratio } = self;
        let mib = bytes_per_second / f64::from(1 << 20);
        write!(formatter, "Sustained full blocks of {call} write {mib:.1} MiB a second")?;
        write!(formatter, ", in {writes_per_second:.0} requests")?;
        match ratio {
            Some(ratio) => {
                write!(formatter, ": {ratio:.1} times what the reference's disk sustains.")
            }
            None => write!(formatter, "."),
        }
    }
}

impl<Block> Audit<Block> {
    /// The calls whose weight is too low.
    pub fn underpriced(&self) -> Vec<&str> {
        self.calls.iter().filter(|call| call.ratio > 1.0).map(|call| call.call.as_str()).collect()
    }
}
