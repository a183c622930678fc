//! What a command prints: aligned lines for people, or one JSON object for programs.

use assay_client::{Error, Result, chain::Receipt};
use assay_sum_trie::Root;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// Named results, in the order in which they are shown.
#[derive(Default)]
pub struct Report {
    fields: Vec<(&'static str, Value)>,
}

impl Report {
    /// Nothing yet. A command that has written a file to standard output leaves it so.
    pub fn new() -> Self {
        Self::default()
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

    pub fn print(self, as_json: bool) -> Result<()> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let text = if as_json { format!("{}\n", self.into_json()) } else { self.lines() };
        io::stdout().write_all(text.as_bytes()).map_err(unwritable)
    }

    fn into_json(self) -> Value {
        self.fields
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect::<Map<_, _>>()
            .into()
    }

    fn lines(&self) -> String {
        let width = self.fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let separator = format!("\n{:width$}  ", "");
        let line =
            |(name, value): &(&str, Value)| format!("{name:width$}  {}\n", show(value, &separator));
        self.fields.iter().map(line).collect()
    }
}

fn show(value: &Value, separator: &str) -> String {
    let list =
        |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(separator) };
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => list(items.iter().map(|item| show(item, separator)).collect()),
        Value::Object(fields) => list(
            fields
                .iter()
                .map(|(name, value)| format!("{name} {}", show(value, separator)))
                .collect(),
        ),
        other => other.to_string(),
    }
}

pub fn print_failure(error: &Error, as_json: bool) {
    let report = error.receipt.into_iter().fold(Report::new(), Report::receipt);
    if as_json {
        // If standard output is what failed, the exit code is all that is left.
        let _ =
            report.with("error", json!({"code": error.code, "message": error.message})).print(true);
    } else {
        eprint!("error: {} ({})\n{}", error.message, error.code, report.lines());
    }
}

pub fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::local("UnwritableOutput", format!("cannot write to standard output: {error}"))
}

/// Writes a file's worth of JSON to standard output.
pub fn print_document(document: &impl serde::Serialize) -> Result<Report> {
    let text = serde_json::to_string_pretty(document).map_err(unwritable)?;
    writeln!(io::stdout(), "{text}").map_err(unwritable)?;
    Ok(Report::new())
}

/// A progress bar on standard error, which shows only on a terminal and goes when it is dropped.
pub fn progress(len: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    ProgressBar::new(len)
        .with_style(ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar()))
}
