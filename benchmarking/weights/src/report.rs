//! One self-contained HTML page of all results.

use crate::{
    Benchmark, Results, Run,
    chart::{self, escaped},
    render::provenance,
};
use assay_reference::{Profile, audit::Audit, readable};
pub use chart::audit as audit_chart;

const STYLE: &str = "body{font:15px/1.5 sans-serif;color:#1f2933;max-width:1000px;margin:2em auto;padding:0 1em}\
table{border-collapse:collapse;margin:1em 0}td,th{padding:.2em .8em .2em 0;text-align:left;vertical-align:top;border-bottom:1px solid #e4e8ec}\
figure{display:inline-block;margin:.5em 1em .5em 0;width:310px;vertical-align:top;font-size:13px}svg{max-width:100%;height:auto}";

/// The page.
pub fn html(results: &Results, audit: Option<&Audit>) -> String {
    let profile = &results.profile;
    let speeds = profile.nanoseconds.iter().map(|(kind, figure)| {
        let status = if figure.measured { "measured" } else { "estimated" };
        vec![kind.to_string(), readable(figure.value / 1e9), status.into(), figure.basis.clone()]
    });
    let runs: String =
        results.runs.iter().map(|(name, run)| run_section(profile, name, run)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>Assay's weights</title><style>{STYLE}</style>\n<h1>Assay's weights</h1>\n<h2>Reference machine: {}</h2>\n{}{}\
         <h2>Benchmarks</h2>\n<p>Dots are samples as measured, and each line follows the quiet ones, or for RandomX and storage the median. \
         Dots on a top edge lie above it. \
         Captions give the calibrated times, without storage.</p>\n{runs}</html>\n",
        escaped(&profile.name),
        table(&["Kind of work", "Time for one unit", "Status", "Basis"], speeds),
        audit.map_or("<h2>Audit</h2>\n<p>None has been run.</p>\n".into(), audit_section),
    )
}

fn audit_section(audit: &Audit) -> String {
    let rows = audit.calls.iter().flat_map(|call| {
        call.cases.iter().map(|case| {
            let times = [case.seconds, case.reference_seconds, case.weight_seconds].map(readable);
            [
                &[call.call.clone(), case.case.clone(), case.extrinsics.to_string()][..],
                &times,
                &[format!("{:.2}", case.ratio)],
            ]
            .concat()
        })
    });
    format!(
        "<h2>Audit</h2>\n<p>Run on {} on {}, with a state of {} items and {} MB.</p>\n{}{}",
        escaped(&audit.machine.summary()),
        escaped(&audit.machine.date),
        audit.state_items,
        audit.state_bytes / 1_000_000,
        chart::audit(audit),
        table(&["Call", "Case", "Fit in a block", "Import", "Scaled", "Weight", "Ratio"], rows),
    )
}

fn run_section(profile: &Profile, name: &str, run: &Run) -> String {
    let figures = |benchmark: &Benchmark| {
        let time = run.calibrated(profile, benchmark);
        let slopes: String = time
            .slopes
            .iter()
            .map(|(name, slope)| format!(" + {} × {name}", readable(*slope as f64 / 1e12)))
            .collect();
        let caption = format!(
            "<b>{}</b><br>{}{}",
            escaped(&benchmark.name),
            readable(time.base as f64 / 1e12),
            escaped(&slopes)
        );
        let figure = |component| {
            format!(
                "<figure><figcaption>{caption}</figcaption>{}</figure>\n",
                chart::samples(benchmark, component)
            )
        };
        (0..benchmark.components.len().max(1)).map(figure).collect::<String>()
    };
    let figures: String = run.benchmarks.iter().map(figures).collect();
    format!(
        "<h3>{}</h3>\n<p>{}</p>\n{figures}",
        escaped(name),
        escaped(&provenance(profile, run).join(" "))
    )
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cells = |row: Vec<String>| {
        row.iter().map(|cell| format!("<td>{}", escaped(cell))).collect::<String>()
    };
    let rows: String = rows.map(|row| format!("<tr>{}\n", cells(row))).collect();
    format!("<table><tr><th>{}\n{rows}</table>\n", headings.join("<th>"))
}
