//! What a command prints: aligned lines for people, or one JSON object for programs.

use crate::terminal::note;
use assay_client::{Error, ErrorKind, Result, chain::Receipt};
use assay_sum_trie::Root;
use serde_json::{Map, Value, json};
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

    fn error(self, error: &Error) -> Self {
        self.with("error", json!({"code": error.code, "message": error.message}))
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
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name} {}", show(value, separator));
            fields.iter().map(field).collect::<Vec<_>>().join("  ")
        }
        other => other.to_string(),
    }
}

/// A list that is printed item by item, as the first field of a report.
pub struct Listing {
    name: &'static str,
    as_json: bool,
    is_begun: bool,
}

impl Listing {
    pub fn new(name: &'static str, as_json: bool) -> Self {
        Self { name, as_json, is_begun: false }
    }

    pub fn push(&mut self, item: &Value) -> Result<()> {
        let text = match (self.as_json, std::mem::replace(&mut self.is_begun, true)) {
            (true, false) => format!("{{{:?}:[{item}", self.name),
            (true, true) => format!(",{item}"),
            (false, _) => format!("{}\n", show(item, "")),
        };
        let mut output = io::stdout();
        output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(unwritable)
    }

    /// Ends the list. In JSON the `rest`, which has fields, or its failure joins the same object.
    pub fn finish(self, rest: Result<Report>) -> Result<Report> {
        if !self.is_begun {
            return Ok(rest?.with(self.name, json!([])));
        } else if !self.as_json {
            return rest;
        }
        let failure = rest.as_ref().err().map(|error| error.kind);
        let fields =
            rest.unwrap_or_else(|error| Report::new().error(&error)).into_json().to_string();
        writeln!(io::stdout(), "],{}", &fields[1..]).map_err(unwritable)?;
        Ok(Report { failure, ..Report::new() })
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
pub fn print_document(document: &impl serde::Serialize) -> Result<Report> {
    let text = serde_json::to_string_pretty(document).map_err(unwritable)?;
    writeln!(io::stdout(), "{text}").map_err(unwritable)?;
    Ok(Report::new())
}
