//! Weight files in a runtime's own style, from a template of the kind that the SDK's command takes.

use crate::{
    Result,
    fit::{Benchmark, Line},
    measurement::Measurement,
};
use assay_reference::Profile;
use handlebars::{Handlebars, JsonRender, handlebars_helper, no_escape};
use serde_json::{Value, json};
use std::{
    fs,
    iter::zip,
    path::{Path, PathBuf},
};

const NAME: &str = "weights";

handlebars_helper!(underscore: |number: Json| {
    let digits = number.render();
    digits.parse().map_or(digits, grouped)
});
handlebars_helper!(join: |items: Json| match items.as_array() {
    Some(items) => items.iter().map(JsonRender::render).collect::<Vec<_>>().join(" "),
    None => items.render(),
});

/// A Handlebars template, with the SDK's fields and helpers.
pub struct Template {
    text: String,
    templates: Handlebars<'static>,
}

impl Template {
    /// The file in which a `folder` of results keeps the template that it was last given.
    pub fn file_in(folder: &Path) -> PathBuf {
        folder.join("template.hbs")
    }

    /// Reads a file, and checks its syntax.
    pub fn load(path: &Path) -> Result<Self> {
        let template =
            fs::read_to_string(path).map_err(Into::into).and_then(|text| Self::parse(&text));
        Ok(template.map_err(|cause| format!("the template {path:?}: {cause}"))?)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut templates = Handlebars::new();
        templates.register_escape_fn(no_escape);
        templates.register_helper("underscore", Box::new(underscore));
        templates.register_helper("join", Box::new(join));
        // It follows the header, where a byte order mark would not compile.
        templates.register_template_string(NAME, text.trim_start_matches('\u{feff}'))?;
        Ok(Self { text: text.into(), templates })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn render(
        &self,
        profile: &Profile,
        pallet: &str,
        measurement: &Measurement,
    ) -> Result<String> {
        let run = &measurement.run;
        let benchmarks =
            run.benchmarks.iter().map(|it| fields(it, &measurement.calibrated(profile, it)));
        let data = json!({
            "pallet": pallet,
            "date": run.machine.date,
            "cpuname": run.machine.cpu,
            "args": ["assay-node", "benchmark", "calibrate"],
            "benchmarks": Value::from_iter(benchmarks),
        });
        Ok(self.templates.render(NAME, &data).map_err(|cause| format!("the template: {cause}"))?)
    }
}

/// The SDK gives its large numbers as text, and templates compare them so.
fn fields(benchmark: &Benchmark, time: &Line) -> Value {
    let Benchmark { name, components, reads, writes, points, .. } = benchmark;
    let proof = &benchmark.proof();
    let slopes = |line: &Line| {
        let slope = |(name, slope): (&String, &u64)| json!({"name": name, "slope": slope.to_string(), "error": "0"});
        Value::from_iter(line.slopes.iter().map(slope))
    };
    let component = |name: &String| {
        let is_used =
            [time, reads, writes, proof].iter().any(|line| line.slopes.contains_key(name));
        json!({"name": name, "is_used": is_used})
    };
    let smallest: Vec<u32> =
        (0..components.len()).map(|index| benchmark.sweep(index)[0].at[index]).collect();
    let ranges = zip(components, zip(&smallest, benchmark.largest()));
    let ranges = ranges.map(|(name, (min, max))| json!({"name": name, "min": min, "max": max}));
    let fastest = points.iter().flat_map(|point| &point.nanoseconds).min();
    json!({
        "name": name,
        "components": Value::from_iter(components.iter().map(component)),
        "component_ranges": Value::from_iter(ranges),
        "base_weight": time.base.to_string(),
        "component_weight": slopes(time),
        "base_reads": reads.base.to_string(),
        "component_reads": slopes(reads),
        "base_writes": writes.base.to_string(),
        "component_writes": slopes(writes),
        "base_calculated_proof_size": proof.base.to_string(),
        "component_calculated_proof_size": slopes(proof),
        "min_execution_time": fastest.map(u64::to_string),
    })
}

/// A number as Rust groups its digits.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{}_{:03}", grouped(number / 1000), number % 1000),
    }
}
