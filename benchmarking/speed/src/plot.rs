//! Solvers' speed against their memory, as an SVG picture.

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use std::{error::Error, ops::Range};

const MIB: Range<f64> = 40.0..180.0;
const FONT: (&str, u32) = ("sans-serif", 15);
const OUR_COLOUR: RGBColor = RGBColor(0x0b, 0x62, 0xc4);
const OTHER_COLOUR: RGBColor = RGBColor(0x77, 0x77, 0x77);

/// One solver under one budget.
pub struct Point {
    /// Its label.
    pub name: String,
    /// The whole process's peak resident memory.
    pub mib: f64,
    /// Its speed over the peer's.
    pub ratio: f64,
}

/// Draws Assay's points beside those of other solvers.
pub fn speed_against_memory(ours: &[Point], others: &[Point]) -> String {
    let mut svg = String::new();
    draw(&mut svg, ours, others).expect("drawing into a string cannot fail");
    svg
}

fn draw(svg: &mut String, ours: &[Point], others: &[Point]) -> Result<(), Box<dyn Error>> {
    let highest = ours.iter().chain(others).map(|point| point.ratio).fold(1.0, f64::max);
    let canvas = SVGBackend::with_string(svg, (760, 420)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption("Speed against the equihash crate. Assay's budgets are in blue.", FONT)
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(44)
        .build_cartesian_2d(MIB, 0.0..1.1 * highest)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_label_formatter(&|mib| format!("{mib:.0}"))
        .x_desc("Peak resident memory, MiB")
        .draw()?;

    for (points, colour) in [(others, OTHER_COLOUR), (ours, OUR_COLOUR)] {
        chart.draw_series(points.iter().enumerate().map(|(index, point)| {
            // Labels take turns at the two sides, since neighbours in a list lie close together.
            let (offset, anchor) = if index % 2 == 0 { (8, HPos::Left) } else { (-8, HPos::Right) };
            let style = FONT.into_font().color(&colour).pos(Pos::new(anchor, VPos::Center));
            EmptyElement::at((point.mib, point.ratio))
                + Circle::new((0, 0), 4, colour.filled())
                + Text::new(point.name.clone(), (offset, 0), style)
        }))?;
    }
    Ok(())
}
