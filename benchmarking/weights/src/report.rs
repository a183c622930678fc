//! One self-contained HTML page of all results.

use crate::{
    calibration::Calibration, chart, fit::Benchmark, measurement::Measurement, render::provenance,
    results::Results,
};
use assay_reference::{
    Kind, Profile,
    audit::{Audit, DiskLoad, Notes},
    readable,
};
pub use chart::audit as audit_chart;
use handlebars::Handlebars;
use serde_json::{Value, json};

/// The page.
pub fn page(calibration: &Calibration) -> String {
    render(calibration, calibration.audit(), &calibration.warnings())
}

/// The [`page`], for results without yardsticks.
pub fn html(results: &Results, audit: Option<&Audit>) -> String {
    let notes = Notes::default();
    render(&results.into(), audit.map(|audit| (audit, &notes)), &[])
}

fn render(
    calibration: &Calibration,
    audit: Option<(&Audit, &Notes)>,
    warnings: &[String],
) -> String {
    let profile = &calibration.profile;
    let speeds = Kind::PRICED.iter().map(|kind| {
        let figure = profile.yardstick(*kind).unwrap_or(&profile.nanoseconds[&kind.probed_as()]);
        json!({
            "kind": kind.to_string(),
            "time": readable(figure.value / 1e9),
            "measured": figure.measured,
            "basis": figure.basis,
        })
    });
    let runs = calibration.measurements.iter().map(|(name, run)| run_section(profile, name, run));
    let data = json!({
        "warnings": warnings,
        "reference": profile.name,
        "speeds": Value::from_iter(speeds),
        "audit": audit.map(audit_section),
        "runs": Value::from_iter(runs),
    });
    let template = include_str!("../templates/report.html.hbs");
    Handlebars::new().render_template(template, &data).expect("the template is valid")
}

fn audit_section((audit, notes): (&Audit, &Notes)) -> Value {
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
        "runtime": notes.runtime.as_ref().map(ToString::to_string),
        "without_cases": notes.calls_without_cases.join(", "),
        "without_dataset": Value::from_iter(notes.without_dataset.iter().map(ToString::to_string)),
        "disk": Value::from_iter(notes.disk.iter().map(DiskLoad::to_string)),
    })
}

fn run_section(profile: &Profile, name: &str, measurement: &Measurement) -> Value {
    let time = |picoseconds: u64| readable(picoseconds as f64 / 1e12);
    let figures = |benchmark: &Benchmark| {
        let line = measurement.calibrated(profile, benchmark);
        let slopes =
            line.slopes.iter().map(|(name, slope)| json!({"name": name, "time": time(*slope)}));
        let components = 0..benchmark.components.len().max(1);
        let steady = measurement.without_drift(profile, benchmark);
        let fit = steady.as_ref().unwrap_or(benchmark).fit(1.0);
        let charts = components.map(|component| chart::samples(benchmark, component, &fit));
        json!({
            "name": benchmark.name,
            "base": time(line.base),
            "slopes": Value::from_iter(slopes),
            "charts": Value::from_iter(charts),
        })
    };
    json!({
        "name": name,
        "provenance": provenance(profile, measurement).join(" "),
        "benchmarks": Value::from_iter(measurement.run.benchmarks.iter().map(figures)),
    })
}
