//! `trie build`.

use super::{
    flags::{Kind, Reading, ValueHasher},
    store,
};
use crate::{
    commands::table_arguments::{Columns, Purpose, Source, rounding_report},
    error::{Error, Result},
    report::Report,
};
use assay_formats::table::{StoredValue, Table};
use assay_sum_trie::{Root, ValueHash};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Build {
    /// CSV with the columns key, value and weight, or JSON with those fields.
    file: PathBuf,
    #[command(flatten)]
    kind: Kind,
    #[command(flatten)]
    reading: Reading,
    #[arg(long, value_enum, default_value = "sha256")]
    value_hasher: ValueHasher,
    /// Also keep the trie in this new store.
    #[arg(long, value_name = "PATH")]
    store: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
}

impl Build {
    pub fn run(&self) -> Result<Report> {
        match (self.value_hasher, &self.store) {
            (ValueHasher::Sha256, None) => self.report::<ValueHash>(|table| Ok(table.root()?)),
            (ValueHasher::None, None) => self.report::<Box<[u8]>>(|table| Ok(table.root()?)),
            (ValueHasher::Sha256, Some(path)) => {
                self.report(|table| store::fill(path, self.kind.format(), table))
            }
            (ValueHasher::None, Some(_)) => Err(Error::usage(
                "Usage",
                "a store keeps value hashes, so it takes no --value-hasher none",
            )),
        }
    }

    fn report<Value: StoredValue>(
        &self,
        root_of: impl FnOnce(&Table<Value>) -> Result<Root>,
    ) -> Result<Report> {
        let source = Source {
            file: &self.file,
            format: self.kind.format(),
            spelling: self.reading.spelling(),
            purpose: Purpose::Root,
        };
        let table = self.columns.read::<Value>(source, |_| {})?;
        Ok(Report::new().root(root_of(&table)?).and(rounding_report(table.remarks())))
    }
}
