//! The flags of every command that reads a table.

use crate::{
    error::{Error, Result},
    report::Report,
    terminal::note,
    threads::start_threads,
};
use assay_formats::{
    TableFault, WeightFault, quoted_list,
    table::{
        Condition, DecimalMark, Layout, Remarks, Rounding, Scale, Spelling, StoredValue, Table,
    },
};
use assay_miner::Memory;
use assay_snapshot::Rows;
use assay_sum_trie::Format;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct Columns {
    /// The column of the keys [default: key].
    #[arg(long, value_name = "NAME")]
    key_column: Option<String>,
    /// The column of the values [default: value; without one, values are empty].
    #[arg(long, value_name = "NAME")]
    value_column: Option<String>,
    /// The column of the weights [default: weight].
    #[arg(long, value_name = "NAME")]
    weight_column: Option<String>,
    /// The CSV has no header, so its columns are called 1, 2 and so on.
    #[arg(long, requires = "key_column")]
    no_header: bool,
    /// Multiply each amount by ten to this power. A negative one divides.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    decimals: Option<i8>,
    /// Which way an amount goes that is still fractional [default: it is rejected].
    #[arg(long, value_name = "WAY", value_parser = rounding_parser())]
    round: Option<Rounding>,
    /// What starts a fraction; the other mark may group thousands [default: what the amounts show].
    #[arg(long, value_name = "MARK", value_parser = mark_parser())]
    decimal_mark: Option<DecimalMark>,
    /// Read only the rows that have this value in this column. If repeated, all must hold.
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = parse_condition)]
    conditions: Vec<Condition>,
    /// A row that is the sum of other rows is a real row, and counts [default: it is rejected as a total].
    #[arg(long)]
    allow_sum_row: bool,
    /// Keys that look alike are different keys [default: they are rejected].
    #[arg(long)]
    exact_keys: bool,
}

fn mark_parser() -> impl TypedValueParser<Value = DecimalMark> {
    PossibleValuesParser::new(["point", "comma"])
        .map(|name| if name == "point" { DecimalMark::Point } else { DecimalMark::Comma })
}

fn parse_condition(text: &str) -> std::result::Result<Condition, &'static str> {
    let (column, value) = text.split_once('=').ok_or("expected COLUMN=VALUE, such as asset=BTC")?;
    Ok(Condition { column: column.into(), value: value.into() })
}

fn rounding_parser() -> impl TypedValueParser<Value = Rounding> {
    PossibleValuesParser::new(["up", "down"])
        .map(|name| if name == "up" { Rounding::Up } else { Rounding::Down })
}

/// What a table is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Root,
    OneProof,
    AllProofs,
    Import,
    Snapshot { split: u8 },
}

impl Purpose {
    /// The most memory that the work takes, as a multiple of the leaves' own.
    fn memory_factor(self) -> usize {
        match self {
            Self::Root => 1,
            Self::OneProof | Self::AllProofs => 6,
            Self::Import => 8,
            Self::Snapshot { split } => 3 * usize::from(split),
        }
    }
}

/// A table's file, and how it is to be taken.
pub struct Source<'a> {
    pub file: &'a Path,
    pub format: Format,
    pub spelling: Spelling,
    pub purpose: Purpose,
}

impl Columns {
    /// Reads a table, and notes what was left out of it.
    pub fn read<Value: StoredValue>(
        &self,
        source: Source<'_>,
        on_key: impl FnMut(&str),
    ) -> Result<Table<Value>> {
        let has_weight_flags = self.weight_column.is_some()
            || self.decimals.is_some()
            || self.round.is_some()
            || self.decimal_mark.is_some();
        if source.format == Format::Plain && has_weight_flags {
            let cause = "a plain trie has no weights for --weight-column, --decimals, --decimal-mark or --round";
            return Err(Error::usage("Usage", cause));
        }
        start_threads()?;
        let table = Table::open(source.file, source.format, &self.layout(&source), on_key);
        let table = table.map_err(with_advice)?;
        note_unread(table.remarks());
        Ok(table)
    }

    /// As [`Self::read`], for a snapshot of `asset`, which may be empty.
    pub fn read_rows(&self, file: &Path, split: u8, asset: &str) -> Result<Rows> {
        let purpose = Purpose::Snapshot { split };
        let source = Source { file, format: Format::Sum, spelling: Spelling::Text, purpose };
        let mut layout = self.layout(&source);
        layout.asset = (!asset.is_empty()).then(|| asset.into());
        start_threads()?;
        let rows = Rows::open(file, &layout).map_err(|error| match error {
            assay_snapshot::Error::Format(error) => with_advice(error),
            other => other.into(),
        })?;
        note_unread(rows.remarks());
        Ok(rows)
    }

    pub fn decimals(&self) -> i8 {
        self.decimals.unwrap_or(0)
    }

    fn layout(&self, source: &Source<'_>) -> Layout {
        let mut layout = Layout::from(source.spelling);
        layout.key_column = self.key_column.clone().unwrap_or(layout.key_column);
        layout.value_column = self.value_column.clone();
        layout.weight_column = self.weight_column.clone().unwrap_or(layout.weight_column);
        layout.has_header = !self.no_header;
        layout.scale = Scale { decimals: self.decimals, rounding: self.round };
        layout.decimal_mark = self.decimal_mark;
        layout.conditions = self.conditions.clone();
        layout.allows_sum_row = self.allow_sum_row;
        layout.are_keys_exact = self.exact_keys;
        let spare = Memory::available().0.saturating_sub(Memory::with_program(0).0);
        layout.max_memory = spare / source.purpose.memory_factor();
        layout.are_values_kept = matches!(source.purpose, Purpose::Snapshot { .. });
        layout.are_keys_kept = layout.are_values_kept || source.purpose == Purpose::AllProofs;
        layout
    }
}

fn with_advice(error: assay_formats::Error) -> Error {
    use assay_formats::Error::{InvalidTable, InvalidWeight, LookAlikeKey, SumOverflow};
    let advice = match error.cause() {
        InvalidWeight { fault: WeightFault::Fractional, .. } => {
            "--decimals N moves the point, and --round up or --round down deals with the rest"
        }
        InvalidWeight { fault: WeightFault::Ambiguous, .. } => {
            "say what starts a fraction, with --decimal-mark point or --decimal-mark comma"
        }
        InvalidTable(TableFault::TotalRow(_)) => {
            "if it is a real row that happens to be their sum, --allow-sum-row counts it"
        }
        InvalidTable(TableFault::SeveralAssets { .. }) => {
            "choose one asset's rows with --where COLUMN=VALUE, \
             or remove the column if it does not name the asset"
        }
        InvalidTable(TableFault::NoMatch(_)) => "check --where",
        InvalidTable(TableFault::LostCharacter(_)) => "--exact-keys takes the text as it is",
        LookAlikeKey { .. } => "make one row of them, or give --exact-keys if they really differ",
        InvalidWeight { fault: WeightFault::TooLarge, .. } | SumOverflow => {
            "a lower --decimals does that, and a negative one divides"
        }
        _ => return error.into(),
    };
    Error::from(error).advising(advice)
}

fn note_unread(remarks: &Remarks) {
    match remarks.title_lines[..] {
        [] => {}
        [line] => note(format!("note: line {line} is taken as a title")),
        [first, .., last] => note(format!("note: lines {first} to {last} are taken as a title")),
    }
    if remarks.unselected_rows > 0 {
        note(format!("note: --where leaves out {} of the rows", remarks.unselected_rows));
    }
    if !remarks.columns_in_place_of_values.is_empty() {
        let unread = quoted_list(&remarks.columns_in_place_of_values);
        note(format!("note: values are empty; --value-column can take them from {unread}"));
    }
}

/// What rounding did, in the unit of the table's amounts.
pub fn rounding_report(remarks: &Remarks) -> Report {
    let Some(rounded) = &remarks.rounded else { return Report::new() };
    let name = if rounded.way == Rounding::Up { "added" } else { "dropped" };
    Report::new().amount("rounded_rows", rounded.rows).amount(name, &rounded.total)
}
