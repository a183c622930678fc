//! `snapshot sample` and `snapshot check-sample`.

use super::{check_output_is_private, trusted::Trusted};
use crate::{
    commands::arguments::Hex,
    error::{Error, Result},
    listing::Listing,
    options::Options,
    report::{Report, unwritable},
    terminal::{progress, shortened},
};
use assay_formats::data;
use assay_snapshot::{Draws, Folder, MAX_SAMPLE_LEN, Sample, SampledRow};
use indicatif::ProgressBar;
use serde_json::json;
use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

/// A table pads every row to its widest cell, so one long text would be paid for in each.
const MAX_CELL_CHARS: usize = 256;

/// An auditor's choice.
#[derive(clap::Args)]
struct Draw {
    /// The number of rows.
    #[arg(long, value_name = "N")]
    count: usize,
    /// Random bytes that the auditor chose after the root was published.
    #[arg(long, value_name = "HEX", value_parser = data::from_hex)]
    seed: Hex,
}

#[derive(clap::Args)]
pub struct MakeSample {
    /// The folder that `build` wrote.
    dir: PathBuf,
    #[command(flatten)]
    draw: Draw,
}

impl MakeSample {
    pub fn run(self) -> Result<Report> {
        check_output_is_private()?;
        let folder = Folder::open(&self.dir)?;
        let bar = progress(folder.manifest().rows, "receipts");
        let draws = Draws::find(&folder, &self.draw.seed, self.draw.count, || bar.inc(1))?;
        bar.finish_and_clear();
        draws.write(io::stdout().lock()).map_err(unwritable)?;
        Ok(Report::new())
    }
}

#[derive(clap::Args)]
pub struct CheckSample {
    /// What `snapshot sample` wrote, or `-` for standard input.
    sample: PathBuf,
    #[command(flatten)]
    draw: Draw,
    #[command(flatten)]
    trusted: Trusted,
}

impl CheckSample {
    pub async fn run(self, options: &Options) -> Result<Report> {
        if self.trusted.count() != 1 {
            return Err(Error::usage("Usage", "a sample has one --root or --series"));
        }
        if self.trusted.lacks_index() {
            let cause = "give --index too, or a root that was published after your seed would pass";
            return Err(Error::usage("Usage", cause));
        }
        let sample = self.read()?;
        let anchor = self.trusted.anchors(options).await?.remove(0);
        let reference = anchor.resolve(sample.root(), sample.heading())?;
        let rows = sample.check(&reference.root, &reference.unit)?;

        let report = reference.report(sample.heading());
        if options.json {
            let listing = Listing { name: "rows", rest: report, bar: &ProgressBar::hidden() };
            return listing.print(rows.map(|row| Ok(json!(row))), true);
        }
        Ok(report.rows("rows", rows.map(table_row)))
    }

    fn read(&self) -> Result<Sample> {
        let Draw { count, seed } = &self.draw;
        if self.sample == Path::new("-") {
            return Ok(Sample::read(io::stdin(), seed, *count)?);
        }
        let file = File::open(&self.sample).map_err(|error| {
            Error::usage("UnreadableInput", format!("{:?}: {error}", self.sample))
        })?;
        if file.metadata().is_ok_and(|file| file.len() > MAX_SAMPLE_LEN) {
            return Err(assay_snapshot::Error::SampleTooLarge.into());
        }
        Ok(Sample::read(file, seed, *count)?)
    }
}

fn table_row(row: &SampledRow) -> Report {
    Report::new()
        .quoted("key", shortened(&row.key, MAX_CELL_CHARS))
        .quoted("value", shortened(&row.value, MAX_CELL_CHARS))
        .amount("amount", &row.amount)
}
