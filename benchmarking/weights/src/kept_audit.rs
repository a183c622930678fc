//! An audit's results, read back from its JSON.

use crate::Result;
use assay_reference::audit::{Audit, Notes, is_too_much_heap};
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq)]
pub struct KeptAudit {
    pub json: String,
    pub audit: Audit,
    pub notes: Notes,
    heaps: Audit<Heap>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Heap {
    /// Version 1 of the results lacks it.
    #[serde(default)]
    heap_bytes: u64,
}

impl KeptAudit {
    pub fn parse(json: &[u8]) -> Result<Self> {
        // A pass for each part: the SDK turns on `arbitrary_precision`, under which flattened floats do not parse.
        Ok(Self {
            json: String::from_utf8(json.into())?,
            audit: serde_json::from_slice(json)?,
            notes: serde_json::from_slice(json)?,
            heaps: serde_json::from_slice(json)?,
        })
    }

    /// The calls whose blocks take longer than their weight, too much heap, or too long without a dataset.
    pub fn failed_calls(&self) -> Vec<&str> {
        let mut failed = BTreeSet::from_iter(self.audit.underpriced());
        for call in &self.heaps.calls {
            if call.cases.iter().any(|case| is_too_much_heap(case.heap_bytes)) {
                failed.insert(&call.call);
            }
        }
        for import in self.notes.slow_imports() {
            failed.insert(&import.call);
        }
        Vec::from_iter(failed)
    }
}
