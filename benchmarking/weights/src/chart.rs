//! The report's charts, as SVG that needs no script or style sheet.

use crate::fit::{Benchmark, Line};
use assay_reference::{audit::Audit, readable};
use plotters::{coord::Shift, prelude::*};
use std::{error::Error, iter::zip};

const INK: RGBColor = RGBColor(0x1f, 0x29, 0x33);
const FAINT: RGBColor = RGBColor(0xc3, 0xcc, 0xd5);
const BLUE: RGBColor = RGBColor(0x25, 0x63, 0xa8);
const RED: RGBColor = RGBColor(0xc0, 0x36, 0x2c);
const FONT: (&str, u32, &RGBColor) = ("sans-serif", 15, &INK);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

fn svg(size: (u32, u32), draw: impl FnOnce(&Canvas<'_>) -> Drawn) -> String {
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    canvas.fill(&WHITE).expect("drawing into a string cannot fail");
    draw(&canvas).expect("drawing into a string cannot fail");
    // That writes the closing tag.
    drop(canvas);
    svg
}

/// The samples along one component, or in their order if there is none, with the fitted line.
pub fn samples(benchmark: &Benchmark, component: usize, fit: &Line) -> String {
    let sweep = benchmark.sweep(component);
    let place = |at: &[u32], repeat: usize| at.get(component).map_or(repeat as u32, |value| *value);
    let fitted = |at: &[u32], repeat| (place(at, repeat), benchmark.value(fit, at) as f64 / 1e12);
    let last = sweep[sweep.len() - 1];
    let start = fitted(&sweep[0].at, 0);
    let end = fitted(&last.at, last.nanoseconds.len() - 1);

    // The line sets the scale, so that one outlier cannot flatten the rest. Outliers sit on the top edge.
    let highest = f64::max(2.5 * end.1, 1e-9);
    let dots = sweep.iter().flat_map(|point| {
        point.nanoseconds.iter().enumerate().map(move |(repeat, time)| {
            (place(&point.at, repeat), f64::min(*time as f64 / 1e9, highest))
        })
    });
    svg((310, 170), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .x_label_area_size(36)
            .y_label_area_size(56)
            .build_cartesian_2d(0..end.0.max(1), 0.0..highest)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .axis_style(FAINT)
            .label_style(FONT)
            .x_labels(3)
            .y_labels(4)
            .y_label_formatter(&|seconds| readable(*seconds))
            .x_desc(benchmark.components.get(component).map_or("repeats", String::as_str))
            .draw()?;
        chart.draw_series(dots.map(|dot| Circle::new(dot, 2, BLUE.mix(0.6).filled())))?;
        chart.draw_series([PathElement::new([start, end], RED.stroke_width(2))])?;
        Ok(())
    })
}

/// A bar for each block of an audit: its time over its weight.
pub fn audit(audit: &Audit) -> String {
    // Rows count from the bottom.
    let cases: Vec<_> = audit
        .calls
        .iter()
        .flat_map(|call| call.cases.iter().map(move |case| (&call.call, case)))
        .rev()
        .collect();
    let ratios = cases.iter().flat_map(|(_, case)| [case.ratio, case.ratio_without_trie_cache]);
    let widest = ratios.fold(1.1, f64::max);
    let rows = cases.len() as f64;
    let basis = if audit.measured_on_reference { "measured on" } else { "estimated for" };
    let title =
        format!("A full block's import time, {basis} the {}, over its weight", audit.reference);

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
