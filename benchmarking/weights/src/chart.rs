//! The report's charts, as SVG that needs no script or style sheet.

use crate::Benchmark;
use assay_reference::{audit::Audit, readable};

const INK: &str = "#1f2933";
const FAINT: &str = "#c3ccd5";
const BLUE: &str = "#2563a8";
const RED: &str = "#c0362c";

/// Text that stays text in HTML and SVG.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn svg(width: f64, height: f64, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}"><rect width="100%" height="100%" fill="white"/>{body}</svg>"#
    ) + "\n"
}

fn label((x, y): (f64, f64), anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escaped(text))
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), colour: &str) -> String {
    format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" stroke-width="1.5"/>"#)
}

/// The samples along one component, or in their order if there is none, with the fitted line.
pub fn samples(benchmark: &Benchmark, component: usize) -> String {
    let (left, right, top, bottom) = (62.0, 300.0, 12.0, 128.0);
    let (sweep, fit) = (benchmark.sweep(component), benchmark.fit(1.0));
    let place = |at: &[u32], repeat: usize| {
        at.get(component).map_or(repeat as f64, |value| f64::from(*value))
    };
    let (first, last) = (sweep[0], sweep[sweep.len() - 1]);
    let ends = [(first, 0), (last, last.nanoseconds.len() - 1)].map(|(point, repeat)| {
        (place(&point.at, repeat), benchmark.value(&fit, &point.at) as f64 / 1e12)
    });

    // The line sets the scale, so that one outlier cannot flatten the rest. Outliers sit on the top edge.
    let (widest, highest) = (ends[1].0.max(1.0), 2.5 * ends[1].1);
    let at = |(x, y): (f64, f64)| {
        (left + (right - left) * x / widest, bottom - (bottom - top) * (y / highest).min(1.0))
    };
    let mut dots = String::new();
    for point in &sweep {
        for (repeat, time) in point.nanoseconds.iter().enumerate() {
            let (x, y) = at((place(&point.at, repeat), *time as f64 / 1e9));
            dots += &format!("M{x:.1} {y:.1}h0");
        }
    }
    let body = [
        line((left, top), (left, bottom), FAINT),
        line((left, bottom), (right, bottom), FAINT),
        label((left - 6.0, top + 4.0), "end", &readable(highest)),
        label((left - 6.0, bottom + 4.0), "end", "0"),
        label(
            (right, bottom + 16.0),
            "end",
            &benchmark
                .components
                .get(component)
                .map_or("repeats".into(), |name| format!("{name} = {widest}")),
        ),
        format!(
            r#"<path d="{dots}" stroke="{BLUE}" stroke-opacity="0.6" stroke-width="4" stroke-linecap="round"/>"#
        ),
        line(at(ends[0]), at(ends[1]), RED),
    ];
    svg(310.0, 150.0, &body.concat())
}

/// A bar for each block of an audit: its time over its weight.
pub fn audit(audit: &Audit) -> String {
    let cases: Vec<_> = audit
        .calls
        .iter()
        .flat_map(|call| call.cases.iter().map(move |case| (call, case)))
        .collect();
    let widest = cases
        .iter()
        .map(|(_, case)| case.ratio.max(case.ratio_without_trie_cache))
        .fold(1.0, f64::max);
    let (left, top, row) = (440.0, 52.0, 19.0);
    let (x, bottom) = (|ratio: f64| left + 340.0 * ratio / widest, top + row * cases.len() as f64);

    let basis = if audit.measured_on_reference { "measured on" } else { "estimated for" };
    let mut body = label(
        (8.0, 18.0),
        "start",
        &format!("A full block's import time, {basis} the {}, over its weight", audit.reference),
    );
    body += &label(
        (8.0, 36.0),
        "start",
        "Bars must stay left of 1. Rings show the same block with the trie cache off.",
    );
    for (tick, colour) in [(0.0, FAINT), (0.5, FAINT), (1.0, RED)] {
        body += &line((x(tick), top - 4.0), (x(tick), bottom), colour);
        body += &label((x(tick), bottom + 15.0), "middle", &tick.to_string());
    }
    for (index, (call, case)) in cases.into_iter().enumerate() {
        let (y, colour) = (top + row * index as f64, if case.ratio > 1.0 { RED } else { BLUE });
        body += &label((8.0, y + 11.0), "start", &call.call);
        body += &label((left - 8.0, y + 11.0), "end", &case.case);
        body += &format!(
            r#"<rect x="{left}" y="{y}" width="{:.1}" height="13" fill="{colour}"/>"#,
            x(case.ratio) - left
        );
        body += &format!(
            r#"<circle cx="{:.1}" cy="{}" r="3.5" fill="white" stroke="{INK}"/>"#,
            x(case.ratio_without_trie_cache),
            y + 6.5
        );
        body += &label((832.0, y + 11.0), "end", &format!("{:.2}", case.ratio));
    }
    svg(840.0, bottom + 24.0, &body)
}
