//! Tells whether this machine is as fast as the reference, on which weights are stated.

use assay_randomx::engine::Fault;
use assay_reference::{
    Hardware, Kind, Probes, Profile, Speeds, audit::Notes, readable, text_table,
};
use frame_benchmarking_cli::MachineCmd;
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

fn best_speeds(profile: &Profile) -> std::result::Result<Speeds, Fault> {
    let mut probes = Probes::new(profile.cap());
    let mut speeds = probes.all()?;
    // The other probes take many turns. This one builds a single cache, which a neighbour can slow.
    for _ in 0..2 {
        let again = probes.now(Kind::RandomxCache)?;
        speeds.entry(Kind::RandomxCache).and_modify(|best| *best = best.min(again));
    }
    Ok(speeds)
}

fn kinds_of_work(profile: &Profile) -> Result<Vec<Comparison>> {
    let speeds = best_speeds(profile).map_err(|fault| fault.to_string())?;
    let comparisons = speeds.into_iter().map(|(kind, nanoseconds)| {
        let reference = &profile.nanoseconds[&kind];
        let [here, there] = [nanoseconds, reference.value].map(|time| readable(time / 1e9));
        let breaks_limit = kind == Kind::RandomxCache && nanoseconds > SPARE_NANOSECONDS;
        let speed = profile.scale(kind, nanoseconds);
        let basis = basis(reference.measured);
        Comparison { name: kind.to_string(), here, there, basis, speed, breaks_limit }
    });
    Ok(comparisons.collect())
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
    let notes: Notes = serde_json::from_str(audit).map_err(|error| error.to_string())?;
    Ok(notes.disk.iter().map(|load| load.writes_per_second).fold(0.0, f64::max))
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
    // Weights do not wait for the disk, so it must keep up with full blocks whatever the reference's does.
    let needed = writes_of_full_blocks()? * Hardware::MIB_PER_WRITE;
    comparisons.push(hardware(command, folder, Hardware::DiskScattered, needed, "(full blocks)")?);
    Ok(comparisons)
}

/// Prints a verdict for each of the SDK's checks, for each kind of Assay's work, and for the disk.
pub fn run(command: &MachineCmd, config: &Configuration, profile: &Profile) -> Result<()> {
    if !(0.0..=100.0).contains(&command.tolerance) {
        return Err("--tolerance is a percentage, from 0 to 100".into());
    }
    let folder = config.database.path().ok_or("there is no database folder to test the disk in")?;
    fs::create_dir_all(folder)?;
    let mut comparisons = compare(command, folder, profile)?;

    println!("Against the reference machine: {}", profile.name);
    let rows = comparisons.iter().map(|comparison| {
        let Comparison { name, here, there, basis, speed, .. } = comparison;
        let verdict = if comparison.passes(command.tolerance) { "pass" } else { "FAIL" };
        [name, here, there, *basis, &format!("{speed:.2}"), verdict].map(String::from)
    });
    println!("{}", text_table(["", "Here", "Reference", "", "Speed", "Verdict"], 1, rows));
    comparisons.retain(|it| !it.passes(command.tolerance));
    if comparisons.is_empty() || command.allow_fail {
        return Ok(());
    }
    let failed: Vec<_> = comparisons.into_iter().map(|it| it.name).collect();
    Err(format!("this machine is too slow to validate, at: {}", failed.join(", ")).into())
}

/// Logs a warning for each kind of work at which this machine falls short.
pub fn warn_if_slow(profile: &Profile) -> Result<()> {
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
