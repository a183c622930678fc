//! What a command prints: aligned lines for people, or one JSON object for programs.

use crate::{
    error::{Error, ErrorKind, Result},
    item::{Fields, Item, Object, show_fields},
    terminal::{note, print_line},
};
use assay_sdk::{AccountId, Balance, Token, TransactionReceipt};
use assay_sum_trie::{Leaf, Root};
use serde::Serialize;
use serde_json::{Value, json};

/// Who reads a report.
#[derive(Clone, Copy)]
pub enum Reader<'a> {
    Program,
    /// Amounts are shown in this token.
    Person(Option<&'a Token>),
}

/// A command's results.
#[derive(Default)]
pub struct Report {
    fields: Fields,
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

    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    fn item(mut self, name: &'static str, item: Item) -> Self {
        self.fields.push((name, item));
        self
    }

    pub fn and(mut self, mut more: Self) -> Self {
        self.fields.append(&mut more.fields);
        self
    }

    pub fn with(self, name: &'static str, value: impl Into<Value>) -> Self {
        self.item(name, Item::Plain(value.into()))
    }

    pub fn bytes(self, name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.with(name, hex::encode(bytes))
    }

    /// A number that may be too large for a JSON reader's floats.
    pub fn amount(self, name: &'static str, amount: impl ToString) -> Self {
        self.with(name, amount.to_string())
    }

    /// Text from a file or from the chain.
    pub fn quoted(self, name: &'static str, text: impl Into<String>) -> Self {
        self.item(name, Item::Text(text.into()))
    }

    pub fn time(self, name: &'static str, seconds: u64) -> Self {
        self.item(name, Item::Time(seconds))
    }

    pub fn money(self, name: &'static str, amount: Balance) -> Self {
        self.item(name, Item::Money(amount))
    }

    pub fn account(self, name: &'static str, account: AccountId) -> Self {
        self.item(name, Item::Account(account))
    }

    pub fn accounts(self, name: &'static str, accounts: Vec<AccountId>) -> Self {
        self.item(name, Item::List(accounts.into_iter().map(Item::Account).collect()))
    }

    pub fn rows(self, name: &'static str, rows: impl IntoIterator<Item = Self>) -> Self {
        self.item(name, Item::Rows(rows.into_iter().map(|row| row.fields).collect()))
    }

    pub fn sections(self, name: &'static str, sections: impl IntoIterator<Item = Self>) -> Self {
        self.item(name, Item::Sections(sections.into_iter().map(|it| it.fields).collect()))
    }

    pub fn root(self, root: Root) -> Self {
        let report = self.bytes("root", root.to_bytes());
        match root {
            Root::Sum(digest) => report.amount("sum", digest.sum).amount("count", digest.count),
            _ => report,
        }
    }

    /// What a trie has at a key.
    pub fn leaf(self, leaf: Option<&Leaf<impl AsRef<[u8]>>>) -> Self {
        let report = self.with("member", leaf.is_some());
        let report = report.amount("weight", leaf.map_or(0, |leaf| leaf.weight));
        match leaf {
            Some(leaf) => report.bytes("path", leaf.path.0).bytes("value_hash", &leaf.value),
            None => report,
        }
    }

    pub fn receipt(self, receipt: TransactionReceipt) -> Self {
        self.bytes("transaction", receipt.transaction)
            .with("block", receipt.block)
            .money("fee", receipt.fee)
            .amount("ref_time", receipt.ref_time)
    }

    pub fn receipts(self, receipts: Vec<TransactionReceipt>) -> Self {
        let rows = receipts.into_iter().map(|receipt| Self::new().receipt(receipt).fields);
        self.item("transactions", Item::Receipts(rows.collect()))
    }

    pub fn error(self, error: &Error) -> Self {
        self.with("error", json!({"code": error.code, "message": error.message}))
    }

    /// Prints the report. If that fails, standard error gets all but the tables, so that no transaction goes unnamed.
    pub fn print(mut self, reader: Reader<'_>) -> Result<()> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let written = print_line(&self.text(reader));
        if written.is_err() {
            self.fields.retain(|(_, item)| !matches!(item, Item::Rows(_) | Item::Sections(_)));
            note(self.text(reader));
        }
        written.map_err(unwritable)
    }

    pub fn text(&self, reader: Reader<'_>) -> String {
        let Reader::Person(token) = reader else { return json!(Object(&self.fields)).to_string() };
        match &self.fields[..] {
            [(_, table @ Item::Rows(_))] => table.show(token),
            _ => show_fields(&self.fields, token),
        }
    }
}

pub fn print_failure(error: &Error, reader: Reader<'_>) {
    let report = error.receipt.as_deref().copied().into_iter().fold(Report::new(), Report::receipt);
    if let Reader::Program = reader {
        // If this fails too, standard error has it.
        let _ = report.error(error).print(reader);
    } else {
        let text = format!("error: {} ({})\n{}", error.message, error.code, report.text(reader));
        note(text.trim_end());
    }
}

pub fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::local("UnwritableOutput", format!("cannot write to standard output: {error}"))
}

/// Writes a file's worth of JSON to standard output.
pub fn print_document(document: &impl Serialize) -> Result<Report> {
    let text = serde_json::to_string_pretty(document).map_err(unwritable)?;
    print_line(&text).map_err(unwritable)?;
    Ok(Report::new())
}
