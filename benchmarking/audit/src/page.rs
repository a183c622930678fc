//! An audit as a chart, and as one self-contained HTML page.

use crate::{results::Audit, validation::Validation};
use assay_weights::chart::{BLUE, FAINT, FONT, INK, PAGE_STYLE, RED, svg};
use handlebars::Handlebars;
use plotters::prelude::*;
use serde_json::json;
use std::iter::zip;

pub fn html(audit: &Audit) -> String {
    let data = json!({
        "style": PAGE_STYLE,
        "introduction": audit.introduction(),
        "machine": audit.machine.summary(),
        "date": audit.machine.date,
        "runtime": audit.runtime.as_ref().map(ToString::to_string),
        "failures": audit.check().err(),
        "notes": audit.notes(),
        "chart": chart(audit),
        "tables": [
            {"headings": Audit::HEADINGS, "rows": Vec::from_iter(audit.rows())},
            {"headings": Validation::HEADINGS, "rows": audit.validation_rows()},
        ],
    });
    let template = include_str!("page.html.hbs");
    Handlebars::new().render_template(template, &data).expect("the template is valid")
}

/// A bar for each block: its time over its weight.
pub fn chart(audit: &Audit) -> String {
    // Rows count from the bottom.
    let cases: Vec<_> = audit.cases().rev().collect();
    let ratios = cases.iter().flat_map(|(_, case)| [case.ratio, case.ratio_without_trie_cache]);
    let widest = ratios.fold(1.1, f64::max);
    let rows = cases.len() as f64;
    let title = format!("A full block's import time over its weight, {}", audit.basis());

    svg((900, 90 + 19 * cases.len() as u32), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .caption(title, FONT)
            .margin(10)
            .x_label_area_size(40)
            .y_label_area_size(500)
            .build_cartesian_2d(0.0..widest, -0.5..rows - 0.5)?;
        let name = |row: &f64| match cases.get(*row as usize) {
            Some((call, case)) if row.fract() == 0.0 => format!("{call}: {}", case.case),
            _ => String::new(),
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .axis_style(FAINT)
            .label_style(FONT)
            .x_labels(6)
            .y_labels(cases.len())
            .y_label_formatter(&name)
            .x_desc("Bars must stay left of 1. Rings have the trie cache off.")
            .draw()?;
        chart.draw_series([PathElement::new([(1.0, -0.5), (1.0, rows - 0.5)], RED)])?;
        for (row, (_, case)) in zip(0_u32.., &cases) {
            let row = f64::from(row);
            let colour = if case.ratio > 1.0 { RED } else { BLUE };
            let bar =
                Rectangle::new([(0.0, row - 0.35), (case.ratio, row + 0.35)], colour.filled());
            chart.draw_series([bar])?;
            chart.draw_series([Circle::new((case.ratio_without_trie_cache, row), 4, INK)])?;
        }
        Ok(())
    })
}
