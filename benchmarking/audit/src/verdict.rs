//! What an audit's results come to.

use assay_reference::{
    audit::{Audit, CaseWithHeap, MAX_HEAP_MIB, Notes, is_too_much_heap},
    readable, text_table,
};
use serde::Serialize;
use std::fmt;

/// An audit's results. They serialise for programs, and display for people.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    #[serde(flatten)]
    pub(crate) audit: Audit<CaseWithHeap>,
    #[serde(flatten)]
    pub(crate) notes: Notes,
}

impl Findings {
    /// Fails if a block takes too much of an importer's heap, longer than its weight, or longer than a
    /// slot without a dataset.
    pub fn check(&self) -> Result<(), String> {
        let is_too_large = |case: &CaseWithHeap| is_too_much_heap(case.heap_bytes);
        if let Some(call) = self.audit.calls.iter().find(|call| call.cases.iter().any(is_too_large))
        {
            return Err(format!("a block of {} takes over {MAX_HEAP_MIB} MiB of heap", call.call));
        }
        if self.notes.is_short {
            return Ok(());
        }
        if let Some(import) = self.notes.slow_imports().next() {
            return Err(import.to_string());
        }
        let calls = self.audit.underpriced();
        if calls.is_empty() {
            return Ok(());
        }
        Err(format!("blocks take longer than their weight for: {}", calls.join(", ")))
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", table(&self.audit))?;
        for import in &self.notes.without_dataset {
            writeln!(formatter, "{import}")?;
        }
        for load in &self.notes.disk {
            writeln!(formatter, "{load}")?;
        }
        if !self.notes.calls_without_cases.is_empty() {
            writeln!(
                formatter,
                "These calls have no case: {}.",
                self.notes.calls_without_cases.join(", ")
            )?;
        }
        Ok(())
    }
}

fn table(audit: &Audit<CaseWithHeap>) -> String {
    let mut rows = Vec::new();
    for call in &audit.calls {
        for CaseWithHeap { times, heap_bytes } in &call.cases {
            rows.push([
                call.call.clone(),
                times.case.clone(),
                times.extrinsics.to_string(),
                readable(times.seconds),
                readable(times.reference_seconds),
                readable(times.weight_seconds),
                format!("{:.2}", times.ratio),
                format!("{:.2}", times.ratio_without_trie_cache),
                format!("{:.1}", *heap_bytes as f64 / f64::from(1 << 20)),
            ]);
        }
    }
    let headings =
        ["Call", "Case", "Calls", "Import", "Scaled", "Weight", "Ratio", "No cache", "Heap, MiB"];
    let basis = if audit.measured_on_reference { "measured on" } else { "estimated for" };
    format!(
        "Full blocks on ParityDb, with a state of {} items and {} MB.\n\
         Scaled times are {basis} the reference machine: {}.\n\n{}",
        audit.state_items,
        audit.state_bytes / 1_000_000,
        audit.reference,
        text_table(headings, 2, rows),
    )
}
