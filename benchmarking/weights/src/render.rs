//! Writes the runtime's weight files.

use crate::{
    fit::{Benchmark, Line},
    results::{OVERHEAD, Results, Run, STORAGE},
};
use assay_reference::{Kind, Profile};
use handlebars::{Handlebars, no_escape};
use serde::Serialize;
use serde_json::{Value, json};

/// The name and the contents of each weight file.
pub fn files(results: &Results) -> Vec<(String, String)> {
    let mut templates = Handlebars::new();
    templates.register_escape_fn(no_escape);
    let term = templates.register_partial("term", include_str!("../templates/term.rs.hbs"));
    term.expect("the template is valid");

    let file = |(name, run): (&String, &Run)| {
        let constant = |constant| grouped(results.constant(name, constant).unwrap_or_default());
        let mut data = json!({"provenance": provenance(&results.profile, run)});
        match name.as_str() {
            OVERHEAD => {
                data[OVERHEAD] =
                    json!({"block": constant("block"), "extrinsic": constant("extrinsic")});
            }
            STORAGE => {
                data[STORAGE] = json!({"read": constant("read"), "write": constant("write")})
            }
            pallet => data["pallet"] = implementation(&results.profile, pallet, run),
        }
        let code = templates.render_template(include_str!("../templates/weights.rs.hbs"), &data);
        (format!("{name}.rs"), code.expect("the template is valid"))
    };
    results.runs.iter().map(file).collect()
}

/// Where a run was measured, and how its times became weights.
pub(crate) fn provenance(profile: &Profile, run: &Run) -> Vec<String> {
    let machine = &run.machine;
    let reference = &profile.name;
    let mut lines = vec![
        if run.is_on_reference(profile) {
            format!("These weights were measured on the reference machine: {reference}.")
        } else {
            format!("These weights are estimates for the reference machine: {reference}.")
        },
        format!(
            "They were measured on {}, on {}, in a {} build.",
            machine.summary(),
            machine.date,
            machine.build_profile
        ),
    ];
    lines.extend(run.kinds().map(|kind| {
        let speed = if profile.nanoseconds[&kind].measured { "measured" } else { "estimated" };
        format!(
            "{kind} is scaled by {:.2} to the reference's {speed} speed, and by a margin of {}.",
            run.scale(profile, kind),
            profile.margin
        )
    }));
    if run.kinds().any(|kind| kind == Kind::RandomxHash) {
        lines.push("A hash is never priced under the reference's time with that margin.".into());
    }
    lines
}

fn implementation(profile: &Profile, pallet: &str, run: &Run) -> Value {
    let implements = match pallet {
        "frame_system_extensions" => Some("frame_system::ExtensionsWeightInfo".into()),
        // Its benchmarks are not named after the functions of its trait.
        "pallet_grandpa" => None,
        _ => Some(format!("{pallet}::WeightInfo")),
    };
    let function = |benchmark| Function::new(benchmark, &run.calibrated(profile, benchmark));
    let functions: Vec<_> = run.benchmarks.iter().map(function).collect();
    let uses_storage = functions.iter().flat_map(Function::terms).any(|term| term.uses_storage);
    json!({"implements": implements, "functions": functions, "uses_storage": uses_storage})
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    base: Option<Term>,
    components: Vec<Component<'a>>,
}

#[derive(Serialize)]
struct Component<'a> {
    name: &'a str,
    largest: u32,
    slope: Option<Term>,
}

impl<'a> Function<'a> {
    fn new(benchmark: &'a Benchmark, time: &Line) -> Self {
        let lines = [time, &benchmark.proof(), &benchmark.reads, &benchmark.writes];
        let component = |(name, largest): (&'a String, u32)| {
            let slopes = lines.map(|line| line.slopes.get(name).copied().unwrap_or(0));
            Component { name, largest, slope: Term::new(slopes) }
        };
        Self {
            name: &benchmark.name,
            base: Term::new(lines.map(|line| line.base)),
            components: benchmark
                .components
                .iter()
                .zip(benchmark.largest())
                .map(component)
                .collect(),
        }
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.base.iter().chain(self.components.iter().flat_map(|component| &component.slope))
    }
}

/// A function's base, or its slope in one component.
#[derive(Serialize)]
struct Term {
    time: String,
    proof_size: String,
    reads: u64,
    writes: u64,
    uses_storage: bool,
}

impl Term {
    /// `None` if all of it is zero.
    fn new(parts @ [time, proof_size, reads, writes]: [u64; 4]) -> Option<Self> {
        (parts != [0; 4]).then(|| Self {
            time: grouped(time),
            proof_size: grouped(proof_size),
            reads,
            writes,
            uses_storage: reads + writes > 0,
        })
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{}_{:03}", grouped(number / 1000), number % 1000),
    }
}
