//! An audit's results as text and tables.

use crate::{Audit, Case, DiskLoad, LightImport, Validation};
use assay_reference::{readable, text_table};
use std::fmt;

impl Audit {
    pub(crate) fn basis(&self) -> String {
        let basis = if self.measured_on_reference { "measured on" } else { "estimated for" };
        format!("{basis} the reference machine: {}", self.reference)
    }

    pub(crate) fn introduction(&self) -> String {
        format!(
            "Full blocks on ParityDb, with a state of {} items and {} MB.\nScaled times are {}.",
            self.state_items,
            self.state_bytes / 1_000_000,
            self.basis(),
        )
    }

    pub(crate) const HEADINGS: [&str; 9] =
        ["Call", "Case", "Calls", "Import", "Scaled", "Weight", "Ratio", "No cache", "Heap, MiB"];

    pub(crate) fn rows(&self) -> impl Iterator<Item = [String; 9]> {
        self.cases().map(|(call, case)| {
            [
                call.into(),
                case.case.clone(),
                case.extrinsics.to_string(),
                readable(case.seconds),
                readable(case.reference_seconds),
                readable(case.weight_seconds),
                format!("{:.2}", case.ratio),
                format!("{:.2}", case.ratio_without_trie_cache),
                format!("{:.1}", case.heap_bytes as f64 / f64::from(1 << 20)),
            ]
        })
    }

    /// The rows of a parachain's second table.
    pub(crate) fn validation_rows(&self) -> Vec<[String; 7]> {
        let row =
            |(call, case): (&str, &Case)| Some(case.validation.as_ref()?.row(call, &case.case));
        self.cases().filter_map(row).collect()
    }

    /// The sentences that follow the tables.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes: Vec<_> = self.without_dataset.iter().map(ToString::to_string).collect();
        notes.extend(self.disk.iter().map(ToString::to_string));
        if !self.calls_without_cases.is_empty() {
            notes.push(format!("These have no case: {}.", self.gaps().join(", ")));
        }
        notes
    }

    /// The calls without a case. A pallet that has no case at all is named once, as `Pallet.*`.
    fn gaps(&self) -> Vec<String> {
        let gap = |call: &String| {
            let pallet = call.split_inclusive('.').next().unwrap_or_default();
            let is_audited = self.cases().any(|(audited, _)| audited.starts_with(pallet));
            if is_audited { call.clone() } else { format!("{pallet}*") }
        };
        let mut gaps: Vec<_> = self.calls_without_cases.iter().map(gap).collect();
        gaps.dedup();
        gaps
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}\n", self.introduction())?;
        writeln!(formatter, "{}", text_table(Self::HEADINGS, 2, self.rows()))?;
        let validations = self.validation_rows();
        if !validations.is_empty() {
            writeln!(formatter, "\nEach block has passed validate_block.\n")?;
            writeln!(
                formatter,
                "{}",
                text_table(Validation::HEADINGS, 2, validations.into_iter())
            )?;
        }
        self.notes().iter().try_for_each(|note| writeln!(formatter, "{note}"))
    }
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
