//! `snapshot receipt` and `snapshot page`: what a publisher hands to one person, and to everyone.

use super::check_output_is_private;
use crate::{
    error::{Error, Result},
    report::{Report, unwritable},
    terminal::print_line,
};
use assay_formats::quoted_list;
use assay_snapshot::{Folder, page_for};
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Folders {
    /// The folders that `build` wrote, one for each asset.
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
}

impl Folders {
    fn open(&self) -> Result<Vec<Folder>> {
        self.dirs.iter().map(|dir| Ok(Folder::open(dir)?)).collect()
    }

    pub fn print_page(&self) -> Result<Report> {
        let manifests = Vec::from_iter(self.open()?.iter().map(|it| it.manifest().clone()));
        let page = page_for(&manifests).map_err(unwritable)?;
        io::stdout().write_all(page.as_bytes()).map_err(unwritable)?;
        Ok(Report::new())
    }
}

#[derive(clap::Args)]
pub struct FindReceipt {
    #[command(flatten)]
    folders: Folders,
    /// The person's key, exactly as the table has it.
    #[arg(long, allow_hyphen_values = true)]
    key: String,
}

impl FindReceipt {
    pub fn run(self) -> Result<Report> {
        check_output_is_private()?;
        let mut lines = Vec::new();
        for (dir, folder) in self.folders.dirs.iter().zip(self.folders.open()?) {
            let Some(receipt) = folder.receipt_of(&self.key)? else {
                let key = quoted_list(&[self.key]);
                return Err(Error::refused("UnknownKey", format!("{dir:?} has no row for {key}")));
            };
            lines.push(serde_json::to_string(&receipt).map_err(unwritable)?);
        }
        print_line(&lines.join("\n")).map_err(unwritable)?;
        Ok(Report::new())
    }
}
