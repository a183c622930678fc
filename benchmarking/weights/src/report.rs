//! One self-contained HTML page of all results.

use crate::{
    chart,
    fit::Benchmark,
    render::provenance,
    results::{Results, Run},
};
use assay_reference::{Profile, audit::Audit, readable};
pub use chart::audit as audit_chart;
use handlebars::Handlebars;
use serde_json::{Value, json};

/// The page.
pub fn html(results: &Results, audit: Option<&Audit>) -> String {
    let profile = &results.profile;
    let speeds = profile.nanoseconds.iter().map(|(kind, figure)| {
        json!({
            "kind": kind.to_string(),
            "time": readable(figure.value / 1e9),
            "measured": figure.measured,
            "basis": figure.basis,
        })
    });
    let runs = results.runs.iter().map(|(name, run)| run_section(profile, name, run));
    let data = json!({
        "reference": profile.name,
        "speeds": Value::from_iter(speeds),
        "audit": audit.map(audit_section),
        "runs": Value::from_iter(runs),
    });
    let template = include_str!("../templates/report.html.hbs");
    Handlebars::new().render_template(template, &data).expect("the template is valid")
}

fn audit_section(audit: &Audit) -> Value {
    let mut cases = Vec::new();
    for call in &audit.calls {
        cases.extend(call.cases.iter().map(|case| {
            json!({
                "call": call.call,
                "case": case.case,
                "extrinsics": case.extrinsics,
                "import": readable(case.seconds),
                "scaled": readable(case.reference_seconds),
                "weight": readable(case.weight_seconds),
                "ratio": format!("{:.2}", case.ratio),
            })
        }));
    }
    json!({
        "machine": audit.machine.summary(),
        "date": audit.machine.date,
        "items": audit.state_items,
        "megabytes": audit.state_bytes / 1_000_000,
        "chart": chart::audit(audit),
        "cases": cases,
    })
}

fn run_section(profile: &Profile, name: &str, run: &Run) -> Value {
    let time = |picoseconds: u64| readable(picoseconds as f64 / 1e12);
    let figures = |benchmark: &Benchmark| {
        let line = run.calibrated(profile, benchmark);
        let slopes =
            line.slopes.iter().map(|(name, slope)| json!({"name": name, "time": time(*slope)}));
        let components = 0..benchmark.components.len().max(1);
        let charts = components.map(|component| chart::samples(benchmark, component));
        json!({
            "name": benchmark.name,
            "base": time(line.base),
            "slopes": Value::from_iter(slopes),
            "charts": Value::from_iter(charts),
        })
    };
    json!({
        "name": name,
        "provenance": provenance(profile, run).join(" "),
        "benchmarks": Value::from_iter(run.benchmarks.iter().map(figures)),
    })
}
