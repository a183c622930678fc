//! `snapshot build`.

use super::heading_report;
use crate::{
    commands::table_arguments::{Columns, rounding_report},
    error::{Error, Result},
    interrupt::stop_on_signal,
    report::Report,
    signer_file::write_secret,
    terminal::{note, progress},
};
use assay_formats::secret;
use assay_snapshot::{Folder, Heading, MAX_SPLIT, Secret, Snapshot, Unit};
use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Build {
    /// CSV or JSON, with a key and an amount in each row.
    file: PathBuf,
    /// The folder for receipts.jsonl, which is private. The page and snapshot.json go to DIR/public.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The secret that salts derive from. It is made if it is missing; keep it, and show it to nobody.
    #[arg(long, value_name = "FILE")]
    salt_file: PathBuf,
    /// What the snapshot is called, such as its date.
    #[arg(long, value_name = "TEXT", default_value = "", allow_hyphen_values = true)]
    label: String,
    /// What the amounts are of, such as BTC.
    #[arg(long, value_name = "NAME", default_value = "")]
    asset: String,
    /// Spread each balance at random over this many leaves. With 1, a receipt shows its neighbour's balance.
    #[arg(long, value_name = "N", default_value = "2")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_SPLIT)))]
    split: u8,
    #[command(flatten)]
    columns: Columns,
}

impl Build {
    pub fn run(self) -> Result<Report> {
        let unit = Unit { asset: self.asset, decimals: self.columns.decimals() };
        let heading = Heading { label: self.label, unit };
        heading.check_limits()?;
        check_places(&self.out, &self.salt_file)?;
        let rows = self.columns.read_rows(&self.file, self.split, &heading.unit.asset)?;
        let rounding = rounding_report(rows.remarks());
        let secret = read_or_make_secret(&self.salt_file)?;
        let snapshot = Snapshot::build(rows, heading.clone(), self.split, &secret)?;

        let stop = stop_on_signal()?;
        let bar = progress(snapshot.rows() as u64, "receipts");
        Folder::write(&self.out, &snapshot, || {
            bar.inc(1);
            if stop.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let root = snapshot.root();
        Ok(Report::new()
            .root(root)
            .amount("rows", snapshot.rows())
            .and(heading_report(&heading, root.digest().sum))
            .and(rounding))
    }
}

/// Runs before anything is written, so that a rejection leaves no new salt behind.
fn check_places(out: &Path, salt_file: &Path) -> Result<()> {
    Folder::check_place(out).map_err(|error| Error::from(error).about("--out"))?;
    if salt_file != Path::new("-") {
        Folder::check_salt_place(out, salt_file)
            .map_err(|error| Error::from(error).about("--salt-file"))?;
    }
    Ok(())
}

fn read_or_make_secret(path: &Path) -> Result<Secret> {
    if path != Path::new("-") && !path.exists() {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| Error::local("LocalFault", error))?;
        write_secret(path, &hex::encode(random))?;
        note(format!(
            "note: {path:?} has a new secret, without which this build cannot be repeated"
        ));
    }
    let contents = secret::read(path).map_err(|error| Error::from(error).about("--salt-file"))?;
    Ok(Secret::new(&contents)?)
}
