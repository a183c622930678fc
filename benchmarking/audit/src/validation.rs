//! What an audit finds of a parachain's block, beside its time.

use assay_reference::readable;
use assay_weights::chain::MAX_POV_SIZE;
use serde::{Deserialize, Serialize};

/// The default of `polkadot-primitives` 26.
const BACKING_TIMEOUT_SECONDS: f64 = 2.0;

/// A block that has passed `validate_block`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// The bytes of the block and its storage proof, uncompressed.
    pub pov_bytes: u64,
    /// Those bytes over the proof size that the block was charged. Above 1, that is too low.
    pub proof_ratio: f64,
    /// The same ratio for a block that is filled with no weight reclaimed. Above 1, a benchmark misses some storage.
    pub proof_ratio_without_reclaim: f64,
    /// The median time of `validate_block`, scaled to the reference machine.
    pub reference_seconds: f64,
    /// The Wasm heap that `validate_block` needs.
    pub heap_bytes: u64,
}

impl Validation {
    pub(crate) const HEADINGS: [&str; 7] =
        ["Call", "Case", "PoV, KiB", "Proof ratio", "No reclaim", "Validation", "Heap, MiB"];

    /// Why the block fails the audit, if it does. Without `judges_time`, that is only for its bytes.
    pub(crate) fn fault(&self, judges_time: bool) -> Option<&'static str> {
        if self.proof_ratio > 1.0 || self.proof_ratio_without_reclaim > 1.0 {
            Some("has a larger proof than it is charged for")
        } else if self.pov_bytes > MAX_POV_SIZE.into() {
            Some("is larger with its proof than a relay chain's 10 MiB")
        } else if judges_time && self.reference_seconds > BACKING_TIMEOUT_SECONDS {
            Some("takes validate_block longer than a backer's 2 s")
        } else {
            None
        }
    }

    pub(crate) fn row(&self, call: &str, case: &str) -> [String; 7] {
        [
            call.into(),
            case.into(),
            self.pov_bytes.div_ceil(1 << 10).to_string(),
            format!("{:.3}", self.proof_ratio),
            format!("{:.3}", self.proof_ratio_without_reclaim),
            readable(self.reference_seconds),
            format!("{:.1}", self.heap_bytes as f64 / f64::from(1 << 20)),
        ]
    }
}
