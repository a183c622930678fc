//! One self-contained HTML page of all results.

use crate::{
    benchmark::Benchmark,
    calibration::{Calibration, Run},
    chart,
    render::provenance,
    summary::Summary,
};
use assay_reference::{Kind, Profile, readable};
use handlebars::Handlebars;
use serde_json::{Value, json};

pub fn page(old: &Calibration, new: &Calibration) -> String {
    let profile = &new.profile;
    let speed = |kind: &Kind| {
        let figure = profile.yardstick(*kind);
        json!({
            "kind": kind.to_string(),
            "time": readable(figure.value / 1e9),
            "measured": figure.measured,
            "basis": figure.basis,
        })
    };
    let runs = new.runs.iter().map(|(name, run)| run_section(profile, name, run));
    let data = json!({
        "style": chart::PAGE_STYLE,
        "summary": Summary::new(old, new),
        "reference": profile.name,
        "speeds": Value::from_iter(Kind::PRICED.iter().map(speed)),
        "runs": Value::from_iter(runs),
    });
    let template = include_str!("../templates/report.html.hbs");
    Handlebars::new().render_template(template, &data).expect("the template is valid")
}

fn run_section(profile: &Profile, name: &str, run: &Run) -> Value {
    let time = |picoseconds: u64| readable(picoseconds as f64 / 1e12);
    let figures = |benchmark: &Benchmark| {
        let line = benchmark.weight(profile);
        let slope = |(name, slope): (&String, &u64)| json!({"name": name, "time": time(*slope)});
        let charts = (0..benchmark.components.len()).map(|it| chart::samples(benchmark, it));
        json!({
            "name": benchmark.name,
            "base": time(line.base),
            "slopes": Value::from_iter(line.slopes.iter().map(slope)),
            "charts": Value::from_iter(charts),
        })
    };
    json!({
        "name": name,
        "provenance": provenance(profile, run).join(" "),
        "benchmarks": Value::from_iter(run.benchmarks.iter().map(figures)),
    })
}
