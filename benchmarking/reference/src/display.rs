//! Figures for people.

use comfy_table::{
    CellAlignment, Table,
    presets::{ASCII_MARKDOWN, NOTHING},
};

/// A time in the unit that suits it.
pub fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| seconds >= *scale).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", 2_usize.saturating_sub(value.log10() as usize))
}

/// A table without borders. Its first `text_columns` are aligned left, and the others right.
pub fn text_table<const N: usize>(
    headings: [&str; N],
    text_columns: usize,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table(NOTHING, (0, 2), headings, text_columns, rows)
}

/// A table to paste into a pull request. No cell may hold a `|`.
pub fn markdown_table<const N: usize>(
    headings: [&str; N],
    text_columns: usize,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table(ASCII_MARKDOWN, (1, 1), headings, text_columns, rows)
}

fn table<const N: usize>(
    style: &str,
    padding: (u16, u16),
    headings: [&str; N],
    text_columns: usize,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_preset(style).set_header(headings).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding(padding);
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
