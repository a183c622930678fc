//! Tells whether this machine is as fast as the reference, on which weights are stated.

use assay_audit::Audit;
use assay_randomx::{
    Version,
    engine::{Settings, all_cores},
};
use assay_reference::{Hardware, Kind, Machine, Probes, Profile, readable, text_table};
use assay_runtime::Runtime;
use frame_benchmarking_cli::MachineCmd;
use pallet_hash_chain::WeightInfo;
use sc_cli::Result;
use sc_service::Configuration;
use std::{fs, path::Path, time::Duration};

/// By how many percent a validator may fall short at start-up. It is the SDK's default too.
const TOLERANCE: f64 = 10.0;
/// What an author has beyond a block's weight, in which to build a cache that is missing.
const SPARE_NANOSECONDS: f64 = 2e9;

/// This machine against the reference, at one thing.
struct Comparison {
    name: String,
    here: String,
    there: String,
    /// Where that figure comes from.
    basis: &'static str,
    /// This machine's speed, the reference's being 1.
    speed: f64,
    breaks_limit: bool,
}

impl Comparison {
    fn passes(&self, tolerance: f64) -> bool {
        !self.breaks_limit && 100.0 * self.speed >= 100.0 - tolerance
    }
}

fn kinds_of_work(profile: &Profile) -> Result<Vec<Comparison>> {
    let speeds = Probes::new(profile.cap()).best().map_err(|fault| fault.to_string())?;
    let comparisons = speeds.into_iter().map(|(kind, nanoseconds)| {
        let reference = &profile.nanoseconds[&kind];
        let [here, there] = [nanoseconds, reference.value].map(|time| readable(time / 1e9));
        let breaks_limit = kind == Kind::RandomxCache && nanoseconds > SPARE_NANOSECONDS;
        let speed = profile.scale(kind, nanoseconds);
        let basis = basis(reference.measured);
        Comparison { name: kind.to_string(), here, there, basis, speed, breaks_limit }
    });
    Ok(comparisons.chain([parallel_hash_chains(profile)]).collect())
}

/// Weights count on parallel segments being faster than a serial one, by as much as they state.
fn parallel_hash_chains(profile: &Profile) -> Comparison {
    type Weights = pallet_hash_chain::SubstrateWeight<Runtime>;
    const ITERATIONS: u32 = 1_000_000;
    let parallel = Weights::native_parallel_iterations(ITERATIONS).ref_time() as f64;
    let serial = Weights::native_iterations(ITERATIONS).ref_time() as f64;
    let needed = profile.nanoseconds[&Kind::HashChain].value * parallel / serial;
    let nanoseconds = Probes::new(profile.cap()).parallel_hash_chain();
    Comparison {
        name: "Parallel SHA-256 chains".into(),
        here: readable(nanoseconds / 1e9),
        there: readable(needed / 1e9),
        basis: "(weights)",
        speed: needed / nanoseconds,
        breaks_limit: false,
    }
}

/// What this machine has of something, against what is needed. There is no tolerance.
fn amount(name: &str, here: u64, needed: u64, unit: &str) -> Comparison {
    Comparison {
        name: name.into(),
        here: format!("{here}{unit}"),
        there: format!("{needed}{unit}"),
        basis: "(needed)",
        speed: here as f64 / needed as f64,
        breaks_limit: here < needed,
    }
}

/// Two threads of one core do the work of little more than one, so they count once.
fn cores() -> u64 {
    let threads = all_cores().get() as u64;
    match Machine::this().cores {
        0 => threads,
        cores => threads.min(cores.into()),
    }
}

fn randomx_compiler() -> Comparison {
    let runs_here = !Settings::default().uses_library(Version::V1);
    Comparison {
        here: if runs_here { "runs" } else { "cannot run" }.into(),
        there: "runs".into(),
        ..amount("RandomX compiler", runs_here.into(), 1, "")
    }
}

/// What weights count on beside speed.
fn resources(profile: &Profile) -> Vec<Comparison> {
    let threads = amount("Threads, a core each", cores(), profile.threads().get() as u64, "");
    let memory = |needed| amount("Memory", Machine::this().memory, needed, " MiB");
    [randomx_compiler(), threads].into_iter().chain(profile.memory_mib.map(memory)).collect()
}

/// A validator holds the dataset, so this is no verdict on one.
fn cores_without_dataset(profile: &Profile) -> Comparison {
    amount("Cores, without the dataset", cores(), profile.cores_without_dataset().get() as u64, "")
}

fn basis(is_measured: bool) -> &'static str {
    if is_measured { "(measured)" } else { "(estimated)" }
}

/// The SDK's own command stops at a score 100 times the minimum, as any NVMe disk has here.
fn hardware(
    command: &MachineCmd,
    folder: &Path,
    check: Hardware,
    wanted: f64,
    basis: &'static str,
) -> Result<Comparison> {
    let seconds = match check {
        Hardware::Blake2 => command.hash_duration,
        Hardware::Sr25519 => command.verify_duration,
        Hardware::MemoryCopy => command.memory_duration,
        _ => command.disk_duration,
    };
    let duration = Duration::try_from_secs_f32(seconds).map_err(|error| error.to_string())?;
    let score = check.measure(duration, folder)?;
    let [here, there] = [score, wanted].map(|score| match check {
        Hardware::DiskScattered => format!("{:.0} a second", score / Hardware::MIB_PER_WRITE),
        _ => format!("{score:.2} MiB/s"),
    });
    Ok(Comparison {
        name: check.to_string(),
        here,
        there,
        basis,
        speed: score / wanted,
        breaks_limit: false,
    })
}

/// The most writes a second that sustained full blocks caused in the audit of the built-in weights.
fn writes_of_full_blocks() -> Result<f64> {
    let audit = include_str!("../../../benchmarking/results/audit.json");
    let audit: Audit = serde_json::from_str(audit).map_err(|error| error.to_string())?;
    Ok(audit.disk.iter().map(|load| load.writes_per_second).fold(0.0, f64::max))
}

fn compare(command: &MachineCmd, folder: &Path, profile: &Profile) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for (check, reference) in &profile.mib_per_second {
        if *check != Hardware::DiskScattered {
            comparisons.push(hardware(
                command,
                folder,
                *check,
                reference.value,
                basis(reference.measured),
            )?);
        }
    }
    comparisons.extend(kinds_of_work(profile)?);
    comparisons.extend(resources(profile));
    // Weights do not wait for the disk, so it must keep up with full blocks whatever the reference's does.
    let needed = writes_of_full_blocks()? * Hardware::MIB_PER_WRITE;
    comparisons.push(hardware(command, folder, Hardware::DiskScattered, needed, "(full blocks)")?);
    Ok(comparisons)
}

/// Prints a verdict for each of the SDK's checks, for each kind of Assay's work, for the threads and the
/// memory, and for the disk.
pub fn run(command: &MachineCmd, config: &Configuration, profile: &Profile) -> Result<()> {
    if !(0.0..=100.0).contains(&command.tolerance) {
        return Err("--tolerance is a percentage, from 0 to 100".into());
    }
    let folder = config.database.path().ok_or("there is no database folder to test the disk in")?;
    fs::create_dir_all(folder)?;
    let mut comparisons = compare(command, folder, profile)?;

    println!("Against the reference machine: {}", profile.name);
    let row = |comparison: &Comparison, failure: &str| {
        let Comparison { name, here, there, basis, speed, .. } = comparison;
        let verdict = if comparison.passes(command.tolerance) { "pass" } else { failure };
        [name, here, there, *basis, &format!("{speed:.2}"), verdict].map(String::from)
    };
    let cores = cores_without_dataset(profile);
    let rows = comparisons.iter().map(|it| row(it, "FAIL")).chain([row(&cores, "short")]);
    println!("{}", text_table(["", "Here", "Reference", "", "Speed", "Verdict"], 1, rows));
    if cores.breaks_limit {
        println!(
            "Once a RandomX key is resident, a node here needs its dataset to keep up with full blocks. \
             A validator holds it; give any other node --randomx-mode fast."
        );
    }
    comparisons.retain(|it| !it.passes(command.tolerance));
    if comparisons.is_empty() || command.allow_fail {
        return Ok(());
    }
    let failed: Vec<_> = comparisons.into_iter().map(|it| it.name).collect();
    Err(format!("this machine is too slow to validate, at: {}", failed.join(", ")).into())
}

/// Logs a warning for each thing at which this machine falls short.
pub fn warn_if_slow(profile: &Profile) -> Result<()> {
    log::info!("Timing this validator against the reference machine, which takes a few seconds");
    for Comparison { name, here, there, .. } in
        resources(profile).iter().filter(|it| it.breaks_limit)
    {
        log::warn!(
            "This validator falls short at \"{name}\": {here}, against the reference's {there}."
        );
    }
    for Comparison { name, here, there, .. } in
        kinds_of_work(profile)?.iter().filter(|it| !it.passes(TOLERANCE))
    {
        log::warn!(
            "This validator is too slow at {name}: {here} against the reference machine's {there}. \
             It may miss full blocks; see `assay-node benchmark machine`."
        );
    }
    Ok(())
}
