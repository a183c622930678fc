//! What a command prints: aligned lines for people, or one JSON object for programs.

use crate::terminal::note;
use assay_client::{Error, ErrorKind, Result};
use assay_sdk::Receipt;
use assay_sum_trie::Root;
use comfy_table::{Table, presets::NOTHING};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::io::{self, Write};

/// Named results, in the order in which they are shown.
#[derive(Default)]
pub struct Report {
    fields: Vec<(&'static str, Value)>,
    /// The kind of a failure that the command has printed itself.
    pub failure: Option<ErrorKind>,
}

impl Report {
    /// Nothing yet. A command that has written a file to standard output leaves it so.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a command that has printed everything itself.
    pub fn printed(failure: Option<ErrorKind>) -> Self {
        Self { fields: Vec::new(), failure }
    }

    pub fn fields(&self) -> &[(&'static str, Value)] {
        &self.fields
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.fields.push((name, value.into()));
        self
    }

    pub fn bytes(self, name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.with(name, hex::encode(bytes))
    }

    /// A number that may be too large for a JSON reader's floats.
    pub fn amount(self, name: &'static str, amount: impl ToString) -> Self {
        self.with(name, amount.to_string())
    }

    pub fn root(self, root: Root) -> Self {
        let report = self.bytes("root", root.to_bytes());
        match root {
            Root::Sum(digest) => report.amount("sum", digest.sum).amount("count", digest.count),
            _ => report,
        }
    }

    pub fn receipt(self, receipt: Receipt) -> Self {
        self.with("block", receipt.block)
            .amount("fee", receipt.fee)
            .amount("ref_time", receipt.ref_time)
    }

    pub fn error(self, error: &Error) -> Self {
        self.with("error", json!({"code": error.code, "message": error.message}))
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let text = if as_json { json!(self).to_string() } else { self.lines() };
        writeln!(io::stdout(), "{text}").map_err(unwritable)
    }

    fn lines(&self) -> String {
        let mut table = Table::new();
        table.load_preset(NOTHING);
        table.add_rows(self.fields.iter().map(|(name, value)| [name.to_string(), show(value)]));
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
        }
        table.trim_fmt()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields.iter().map(|(name, value)| (name, value)))
    }
}

/// A value for people. A list has a line for each item.
pub fn show(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(show).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name} {}", show(value));
            fields.iter().map(field).collect::<Vec<_>>().join("  ")
        }
        other => other.to_string(),
    }
}

pub fn print_failure(error: &Error, as_json: bool) {
    let report = error.receipt.into_iter().fold(Report::new(), Report::receipt);
    if as_json {
        // If standard output is what failed, the exit code is all that is left.
        let _ = report.error(error).print(true);
    } else {
        note(format!("error: {} ({})\n{}", error.message, error.code, report.lines()).trim_end());
    }
}

pub fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::local("UnwritableOutput", format!("cannot write to standard output: {error}"))
}

/// Writes a file's worth of JSON to standard output.
pub fn print_document(document: &impl Serialize) -> Result<Report> {
    let text = serde_json::to_string_pretty(document).map_err(unwritable)?;
    writeln!(io::stdout(), "{text}").map_err(unwritable)?;
    Ok(Report::new())
}
