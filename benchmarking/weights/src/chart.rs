//! Charts, as SVG that needs no script or style sheet.

use crate::benchmark::{Benchmark, Point};
use assay_reference::readable;
use plotters::{coord::Shift, prelude::*};
use std::error::Error;

/// The colour of text.
pub const INK: RGBColor = RGBColor(0x1f, 0x29, 0x33);
/// The colour of axes.
pub const FAINT: RGBColor = RGBColor(0xc3, 0xcc, 0xd5);
/// The colour of data.
pub const BLUE: RGBColor = RGBColor(0x25, 0x63, 0xa8);
/// The colour of a limit or a fitted line.
pub const RED: RGBColor = RGBColor(0xc0, 0x36, 0x2c);
/// The font of labels.
pub const FONT: (&str, u32, &RGBColor) = ("sans-serif", 15, &INK);
/// The style sheet of a page that shows charts.
pub const PAGE_STYLE: &str = include_str!("../templates/page.css");

/// Returns what `draw` puts on a white canvas.
pub fn svg(
    size: (u32, u32),
    draw: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Result<(), Box<dyn Error>>,
) -> String {
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    canvas.fill(&WHITE).expect("drawing into a string cannot fail");
    draw(&canvas).expect("drawing into a string cannot fail");
    // That writes the closing tag.
    drop(canvas);
    svg
}

/// The samples along one component, with the fitted line.
pub(crate) fn samples(benchmark: &Benchmark, component: usize) -> String {
    let sweep = benchmark.sweep(component);
    let line = benchmark.fit(1.0);
    let fitted =
        |point: &Point| (point.at[component], benchmark.value(&line, &point.at) as f64 / 1e12);
    let (start, end) = (fitted(sweep[0]), fitted(sweep[sweep.len() - 1]));

    // The line sets the scale, so that one outlier cannot flatten the rest. Outliers sit on the top edge.
    let highest = f64::max(2.5 * end.1, 1e-9);
    let dots = sweep.iter().flat_map(|point| {
        let dot = move |time: &u64| (point.at[component], highest.min(*time as f64 / 1e9));
        point.nanoseconds.iter().map(dot)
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
            .x_desc(&benchmark.components[component])
            .draw()?;
        chart.draw_series(dots.map(|dot| Circle::new(dot, 2, BLUE.mix(0.6).filled())))?;
        chart.draw_series([PathElement::new([start, end], RED.stroke_width(2))])?;
        Ok(())
    })
}
