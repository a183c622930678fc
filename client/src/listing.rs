//! A list that is printed item by item, as the first field of a report.

use crate::{
    error::{Error, Result},
    item::show_json,
    report::{Report, unwritable},
    terminal::{EscapingFormatter, print_line},
};
use indicatif::ProgressBar;
use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::{Value, json};
use std::{
    cell::RefCell,
    io::{self, Write},
};

pub struct Listing<'a> {
    pub name: &'static str,
    /// The fields after the list.
    pub rest: Report,
    /// Steps aside for each line.
    pub bar: &'a ProgressBar,
}

impl Listing<'_> {
    /// Prints `items` up to the first failure, and returns what is left to print.
    pub fn print(
        self,
        items: impl Iterator<Item = Result<Value>>,
        as_json: bool,
    ) -> Result<Report> {
        let mut items = items.peekable();
        match items.peek() {
            None => Ok(self.rest.with(self.name, json!([]))),
            Some(Err(error)) => Err(error.clone()),
            Some(Ok(_)) if as_json => self.print_json(items).map_err(unwritable),
            Some(Ok(_)) => self.print_lines(items),
        }
    }

    fn print_lines(self, items: impl Iterator<Item = Result<Value>>) -> Result<Report> {
        for item in items {
            let line = show_json(&item?);
            self.bar.suspend(|| print_line(&line)).map_err(unwritable)?;
        }
        Ok(self.rest)
    }

    /// A failure joins the items before it in the same object.
    fn print_json(self, items: impl Iterator<Item = Result<Value>>) -> io::Result<Report> {
        let mut serializer =
            serde_json::Serializer::with_formatter(io::stdout(), EscapingFormatter);
        let mut object = serializer.serialize_map(None)?;
        let stream =
            Stream { items: RefCell::new(items), failure: RefCell::new(None), bar: self.bar };
        object.serialize_entry(self.name, &stream)?;

        let failure = stream.failure.into_inner();
        let rest = failure.as_ref().map_or(self.rest, |error| Report::new().error(error));
        for (name, value) in rest.fields() {
            object.serialize_entry(name, value)?;
        }
        object.end()?;
        writeln!(io::stdout())?;
        Ok(Report::printed(failure.map(|error| error.kind)))
    }
}

/// Serialises items as they come, and keeps the failure that ends them.
struct Stream<'a, Items> {
    bar: &'a ProgressBar,
    items: RefCell<Items>,
    failure: RefCell<Option<Error>>,
}

impl<Items: Iterator<Item = Result<Value>>> Serialize for Stream<'_, Items> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::{Error as _, SerializeSeq};
        let mut list = serializer.serialize_seq(None)?;
        for item in &mut *self.items.borrow_mut() {
            match item {
                Ok(item) => self.bar.suspend(|| {
                    list.serialize_element(&item)?;
                    io::stdout().flush().map_err(S::Error::custom)
                })?,
                Err(error) => {
                    self.failure.replace(Some(error));
                    break;
                }
            }
        }
        list.end()
    }
}
