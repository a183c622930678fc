//! One result, which programs and people read in different spellings.

use assay_sdk::{AccountId, Balance, Token};
use chrono::DateTime;
use comfy_table::{Table, presets::NOTHING};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// Named results, in the order in which they are shown.
pub type Fields = Vec<(&'static str, Item)>;

#[derive(Clone)]
pub enum Item {
    /// Spelled alike for both.
    Plain(Value),
    /// In the smallest unit for programs, and in tokens for people.
    Money(Balance),
    /// In hex for programs, and in SS58 for people.
    Account(AccountId),
    /// A stranger's text, which must not steer a terminal.
    Text(String),
    /// In seconds since 1970 for programs, and as a date for people.
    Time(u64),
    List(Vec<Item>),
    /// A list of objects for programs, and a table for people.
    Rows(Vec<Fields>),
    /// A list of objects for programs, and a paragraph each for people.
    Sections(Vec<Fields>),
    /// Rows that tell of sent transactions, and so must never be lost.
    Receipts(Vec<Fields>),
}

impl Item {
    pub fn show(&self, token: Option<&Token>) -> String {
        match self {
            Self::Plain(value) => show_json(value),
            Self::Money(amount) => Token::show(token, *amount),
            Self::Account(account) => account.to_string(),
            Self::Text(text) if text.escape_debug().eq(text.chars()) => text.clone(),
            Self::Text(text) => format!("{text:?}"),
            Self::Time(seconds) => {
                let date =
                    i64::try_from(*seconds).ok().and_then(|it| DateTime::from_timestamp(it, 0));
                date.map_or(seconds.to_string(), |date| date.to_string())
            }
            Self::List(items) if items.is_empty() => "none".into(),
            Self::List(items) => lines(items.iter().map(|item| item.show(token))),
            Self::Rows(rows) | Self::Sections(rows) if rows.is_empty() => "none".into(),
            Self::Sections(sections) => {
                let paragraphs = sections.iter().map(|fields| show_fields(fields, token));
                paragraphs.collect::<Vec<_>>().join("\n\n")
            }
            Self::Rows(rows) | Self::Receipts(rows) => show_rows(rows, token),
        }
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::Money(amount) => serializer.collect_str(amount),
            Self::Account(account) => hex::encode(account.0).serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Time(seconds) => seconds.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Rows(rows) | Self::Sections(rows) | Self::Receipts(rows) => {
                serializer.collect_seq(rows.iter().map(Object))
            }
        }
    }
}

/// Serialises as a JSON object.
pub struct Object<'a>(pub &'a Fields);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

/// A value for people. A list has a line for each item.
pub fn show_json(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => lines(items.iter().map(show_json)),
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name} {}", show_json(value));
            fields.iter().map(field).collect::<Vec<_>>().join("  ")
        }
        other => other.to_string(),
    }
}

/// A line for each field, after its name.
pub fn show_fields(fields: &Fields, token: Option<&Token>) -> String {
    align(fields.iter().map(|(name, item)| vec![name.to_string(), item.show(token)]))
}

/// The fullest row names the columns, and the others have a dash for what they lack.
fn show_rows(rows: &[Fields], token: Option<&Token>) -> String {
    let fullest = rows.iter().max_by_key(|row| row.len()).into_iter().flatten();
    let names: Vec<_> = fullest.map(|(name, _)| name.to_string()).collect();
    let cell = |row: &Fields, column: &str| {
        let field = row.iter().find(|(name, _)| *name == column);
        field.map_or("-".into(), |(_, item)| item.show(token))
    };
    let cells = rows.iter().map(|row| names.iter().map(|name| cell(row, name)).collect());
    align([names.clone()].into_iter().chain(cells))
}

fn align(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(NOTHING);
    table.add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join("\n")
}
