//! Makes leaves of a file's rows, and applies the rules that concern the whole table.

use super::{
    Sourced, StoredValue, Table,
    held_rows::HeldRows,
    layout::{Layout, Spelling},
    look_alikes::LookAlikes,
    radix_sort,
    row::{Fields, Remarks, Row},
    totals::Totals,
    weight::{WeightReader, ambiguous},
};
use crate::error::{Error, Result, TableFault};
use assay_sum_trie::{Format, Leaf, Path};
use std::mem;

pub struct Collector<'a, Value, OnRow> {
    layout: &'a Layout,
    on_row: OnRow,
    weights: WeightReader,
    /// The first ambiguous amount's row and all after it, until the decimal mark is settled.
    held: HeldRows,
    totals: Totals,
    look_alikes: LookAlikes,
    leaves: Vec<Leaf<Sourced<Value>>>,
    sum: u64,
    /// The bytes that the leaves take, with what the caller keeps of their rows.
    leaf_memory: usize,
}

impl<'a, Value: StoredValue, OnRow: FnMut(Row<'_>)> Collector<'a, Value, OnRow> {
    pub fn new(layout: &'a Layout, on_row: OnRow) -> Self {
        Self {
            layout,
            on_row,
            weights: WeightReader::new(layout.scale, layout.decimal_mark),
            held: HeldRows::default(),
            totals: Totals::default(),
            look_alikes: LookAlikes::new(layout.is_key_case_ignored),
            leaves: Vec::new(),
            sum: 0,
            leaf_memory: 0,
        }
    }

    pub fn add(&mut self, fields: Fields<'_>) -> Result<()> {
        if self.leaves.len() + self.held.len() == self.layout.max_rows {
            return Err(Error::TooManyRows(self.layout.max_rows).on_line(fields.line));
        }
        let is_readable = self.weights.settle_mark(&fields);
        if self.held.is_empty() && is_readable {
            return self.add_leaf(fields).map_err(|error| error.on_line(fields.line));
        }
        if self.held.push(fields).is_err() || self.is_over_budget() {
            // Stating the mark is the cure, as then no row is held.
            self.ensure_none_held()?;
            return Err(self.out_of_memory().on_line(fields.line));
        }
        if self.weights.is_mark_settled() {
            self.release_held()?;
        }
        Ok(())
    }

    pub fn finish(mut self, format: Format, remarks: Remarks) -> Result<Table<Value>> {
        self.ensure_none_held()?;
        radix_sort::sort(&mut self.leaves, |leaf| leaf.path, |leaf, index| leaf.path.0[index]);
        ensure_distinct(&self.leaves)?;
        self.look_alikes.check(self.leaves.iter().map(|leaf| (&leaf.path, leaf.value.line)))?;
        if !self.layout.allows_sum_row {
            self.totals.check()?;
        }
        let remarks = Remarks { rounded: self.weights.rounded(), ..remarks };
        Ok(Table { format, leaves: self.leaves, remarks })
    }

    fn add_leaf(&mut self, fields: Fields<'_>) -> Result<()> {
        let layout = self.layout;
        let Fields { line, key, value, amount, .. } = fields;
        let weight = self.weights.read(&fields)?;
        self.sum = self.sum.checked_add(weight.rounded).ok_or(Error::SumOverflow)?;
        self.totals.add(&fields, weight.unrounded).map_err(|_| self.out_of_memory())?;
        if layout.spelling == Spelling::Text && !layout.are_keys_exact {
            ensure_no_lost_character(key)?;
            ensure_no_lost_character(value)?;
            self.look_alikes.add(key, line).map_err(|_| self.out_of_memory())?;
        }

        let path = Path::of(&layout.spelling.bytes(key)?);
        let stored = Value::of(&layout.spelling.bytes(value)?);
        self.leaf_memory += size_of::<Leaf<Sourced<Value>>>() + stored.heap_len();
        if layout.are_keys_kept {
            self.leaf_memory += size_of::<String>() + key.len();
        }
        if layout.are_values_kept {
            self.leaf_memory += value.len();
        }
        if self.is_over_budget() || self.leaves.try_reserve(1).is_err() {
            return Err(self.out_of_memory());
        }
        let weight = weight.rounded;
        self.leaves.push(Leaf { path, value: Sourced { stored, line }, weight });
        let mark = self.weights.mark_of(&fields);
        (self.on_row)(Row { line, key, value, weight, written_amount: amount, mark });
        Ok(())
    }

    fn release_held(&mut self) -> Result<()> {
        let held = mem::take(&mut self.held);
        // The held rows keep their memory until the last of them is a leaf.
        self.leaf_memory += held.memory();
        for fields in held.iter() {
            self.add_leaf(fields).map_err(|error| error.on_line(fields.line))?;
        }
        self.leaf_memory -= held.memory();
        Ok(())
    }

    fn ensure_none_held(&self) -> Result<()> {
        match self.held.iter().next() {
            Some(first) => Err(ambiguous(first.amount).on_line(first.line)),
            None => Ok(()),
        }
    }

    fn is_over_budget(&self) -> bool {
        let for_checks = self.held.memory() + self.totals.memory() + self.look_alikes.memory();
        self.leaf_memory + for_checks > self.layout.max_memory
    }

    fn out_of_memory(&self) -> Error {
        Error::OutOfMemory { rows: self.leaves.len() }
    }
}

/// Decoders put U+FFFD for bytes that are not text, so a field with one is not what was meant.
fn ensure_no_lost_character(text: &str) -> Result<(), TableFault> {
    if !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(TableFault::LostCharacter(text.into()));
    }
    Ok(())
}

/// Names the first line whose key has come before. `leaves` must be sorted.
fn ensure_distinct<Value>(leaves: &[Leaf<Sourced<Value>>]) -> Result<()> {
    let repeated = leaves.chunk_by(|a, b| a.path == b.path).filter(|same| same.len() > 1);
    let second_and_first_line = |same: &[Leaf<Sourced<Value>>]| {
        let mut lines: Vec<_> = same.iter().map(|leaf| leaf.value.line).collect();
        lines.sort_unstable();
        (lines[1], lines[0])
    };
    match repeated.map(second_and_first_line).min() {
        Some((line, first_line)) => Err(Error::DuplicateKey { first_line }.on_line(line)),
        None => Ok(()),
    }
}
