//! What goes to standard error: notes, and progress.

use indicatif::{ProgressBar, ProgressStyle};
use std::{
    fmt::Display,
    io::{self, Write},
};

/// Writes a line. A reader that has gone must not stop the work, as it would with `eprintln!`.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A progress bar, which shows only on a terminal and goes when it is dropped.
pub fn progress(len: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    ProgressBar::new(len)
        .with_style(ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar()))
}

/// A line of its own, under the same conditions as a progress bar.
pub fn status_line() -> ProgressBar {
    ProgressBar::new_spinner()
}
