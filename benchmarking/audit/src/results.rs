//! An audit's results, and what they come to.

use crate::validation::Validation;
use assay_reference::{BlobId, Kind, Machine};
use assay_weights::{Counts, Fingerprints, Tolerance};
use serde::{Deserialize, Serialize};

/// The heap that a block may take. It is half of what an importer has, since an audit tries one kind of call at a
/// time and a block can mix them.
const MAX_HEAP_MIB: u64 = 128;

/// Real blocks' times and heaps, held against their weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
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
    pub calls: Vec<Call>,
    /// The runtime that was audited.
    pub runtime: Option<BlobId>,
    /// Whether it only looked for errors, so that its ratios mean nothing.
    #[serde(default)]
    pub is_short: bool,
    /// Whether only some calls were asked for.
    #[serde(default)]
    pub is_partial: bool,
    /// The runtime's calls that no case covers.
    #[serde(default)]
    pub calls_without_cases: Vec<String>,
    /// What sustained full blocks write.
    #[serde(default)]
    pub disk: Vec<DiskLoad>,
    /// What blocks under the resident RandomX key take a node that lacks its dataset.
    #[serde(default)]
    pub without_dataset: Vec<LightImport>,
}

/// One call's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// `Pallet.call`.
    pub call: String,
    /// The highest ratio of its cases. Above 1, its weight is too low.
    pub ratio: f64,
    /// The machine, the day and the runtime of its times, which an earlier audit may have taken.
    pub timed_on: Option<String>,
    /// Its blocks.
    pub cases: Vec<Case>,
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
    /// The ratio with the trie cache off, which weights do not claim to cover.
    pub ratio_without_trie_cache: f64,
    /// The Wasm heap that an importer needs for the block. The first audits did not measure it.
    #[serde(default)]
    pub heap_bytes: u64,
    /// What the relay chain makes of the block, if it is a parachain's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<Validation>,
    /// What a short block of this case did when the full one was timed.
    pub short_block: Option<ShortBlock>,
}

/// The work and the weight of a block with a few calls of one case. While they stay, so does its ratio.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShortBlock {
    /// The picoseconds that it was charged.
    pub weight: u64,
    /// On a parachain, the proof size that it was charged before any was reclaimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof_size: Option<u64>,
    /// What executing it did.
    pub counts: Counts,
    /// The native code that it ran on.
    pub fingerprints: Fingerprints,
}

impl ShortBlock {
    pub(crate) fn is_same_as(&self, now: &Self) -> bool {
        self.weight == now.weight
            && self.proof_size == now.proof_size
            && self.fingerprints == now.fingerprints
            && Tolerance::default().differences(&self.counts, &now.counts).is_empty()
    }
}

/// The import of a block that is priced for a dataset, by a node that has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The import time over the length of a slot. Above 1, such a node would fall behind.
    pub ratio: f64,
}

/// What a disk was asked to write during a run of full blocks, none like another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiskLoad {
    /// `Pallet.call`.
    pub call: String,
    /// The bytes, at one block a slot.
    pub bytes_per_second: f64,
    /// The write requests, at one block a slot.
    pub writes_per_second: f64,
    /// The writes over what the reference machine's disk sustains, if its profile says.
    pub ratio: Option<f64>,
}

impl Audit {
    /// Why `call` fails the audit, if it does.
    pub(crate) fn failure_of(&self, call: &Call) -> Option<String> {
        let name = &call.call;
        let is_too_slow = |import: &&LightImport| import.call == *name && import.ratio > 1.0;
        let mut validations = call.cases.iter().flat_map(|case| &case.validation);
        if call.cases.iter().any(|case| case.heap_bytes > MAX_HEAP_MIB << 20) {
            Some(format!("a block of {name} takes over {MAX_HEAP_MIB} MiB of heap"))
        } else if let Some(fault) = validations.find_map(|it| it.fault(!self.is_short)) {
            Some(format!("a block of {name} {fault}"))
        } else if self.is_short {
            None
        } else if call.ratio > 1.0 {
            Some(format!("a block of {name} takes longer than its weight"))
        } else {
            let slow = self.without_dataset.iter().find(is_too_slow);
            slow.map(|_| format!("a block of {name} takes longer than a slot without the dataset"))
        }
    }

    /// Fails if a block takes too much of an importer's heap, more time or proof than its weight, or longer than a
    /// slot without a dataset.
    pub fn check(&self) -> Result<(), String> {
        let failures: Vec<_> = self.calls.iter().filter_map(|it| self.failure_of(it)).collect();
        if failures.is_empty() { Ok(()) } else { Err(failures.join("; ")) }
    }

    /// Each case, with its call.
    pub fn cases(&self) -> impl DoubleEndedIterator<Item = (&str, &Case)> {
        self.calls.iter().flat_map(|it| it.cases.iter().map(|case| (it.call.as_str(), case)))
    }

    /// Its JSON, with a line for each call and each case.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("every key is a string");
        json.replace("{\"call\":", "\n{\"call\":").replace("{\"case\":", "\n  {\"case\":") + "\n"
    }
}
