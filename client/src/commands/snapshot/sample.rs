//! `snapshot sample` and `snapshot check-sample`.

use super::{naming, trusted::Trusted};
use crate::{
    commands::arguments::Hex,
    error::{Error, Result},
    listing::Listing,
    options::Options,
    report::{Report, unwritable},
    terminal::progress,
};
use assay_formats::data;
use assay_snapshot::{Draws, Folder, MAX_SAMPLE_LEN, Sample, SampledRow, check_private};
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
        // A sample is made of receipts.
        check_private(Path::new("/dev/stdout"))
            .map_err(|error| naming("standard output", error))?;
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
        if self.trusted.lacks_index() {
            let cause = "give --index too, or a root that was published after your seed would pass";
            return Err(Error::usage("Usage", cause));
        }
        let sample = self.read()?;
        let reference = self.trusted.resolve(options, sample.root(), sample.heading()).await?;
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
    let cell = |text: &str| match text.char_indices().nth(MAX_CELL_CHARS) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into(),
    };
    Report::new()
        .quoted("key", cell(&row.key))
        .quoted("value", cell(&row.value))
        .amount("amount", &row.amount)
}
