//! A reference machine's speeds, as a TOML file.

use crate::{Hardware, Kind, Machine, Probes, Speeds, Yardsticks, machine::UNKNOWN};
use assay_cpu::Cap;
use assay_formats::text;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, num::NonZeroUsize, path::Path, time::Duration};

/// A number about the reference machine, and where it comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// In the unit that its table is named for.
    pub value: f64,
    /// Whether it was measured on that machine. If not, it is an estimate.
    pub measured: bool,
    /// How it was measured, or what it was estimated from.
    pub basis: String,
}

impl Figure {
    fn measured_on(machine: &Machine, value: f64) -> Self {
        let basis = format!("Measured on {} at commit {}.", machine.date, machine.commit);
        Self { value, measured: true, basis }
    }
}

/// A reference machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// What people call it.
    pub name: String,
    /// Its DMI product name, by which it is recognised together with `cpu`.
    pub product: String,
    /// Its processor's model name.
    pub cpu: String,
    cpu_cap: String,
    /// What every weight is multiplied by, on top of the scaling.
    pub margin: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    threads: Option<NonZeroUsize>,
    /// The memory that a validator needs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<u64>,
    /// The time for one unit of each kind of work, by its probe.
    pub nanoseconds: BTreeMap<Kind, Figure>,
    /// The time for one unit of work by each of the yardsticks that are not probes.
    #[serde(default)]
    yardstick_nanoseconds: BTreeMap<Kind, Figure>,
    /// The results of the hardware checks. One without a figure is not made.
    pub mib_per_second: BTreeMap<Hardware, Figure>,
}

impl Profile {
    /// The profile that the runtime's weights are calibrated to.
    pub fn of_runtime() -> Self {
        Self::parse(include_str!("../../results/profile.toml"))
            .expect("it was written from a valid one")
    }

    /// Reads a file.
    pub fn load(path: &Path) -> Result<Self, String> {
        let text = text::read(path).map_err(|error| error.to_string());
        let profile = text.and_then(|text| Self::parse(&text));
        profile.map_err(|cause| format!("the profile {path:?}: {cause}"))
    }

    /// Reads TOML, and checks that weights can be calibrated to it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut profile: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        profile.cpu_cap.parse::<Cap>().map_err(|error| error.to_string())?;
        let times = profile.nanoseconds.values().chain(profile.yardstick_nanoseconds.values());
        let mut figures = times.chain(profile.mib_per_second.values());
        let is_out_of_range =
            figures.any(|figure| !(figure.value.is_finite() && figure.value > 0.0));
        let is_unused = |kind: &&Kind| kind.has_fixed_probe() || !Kind::PRICED.contains(kind);
        if let Some(kind) = Kind::ALL.iter().find(|kind| !profile.nanoseconds.contains_key(kind)) {
            Err(format!("there is no speed for {kind}"))
        } else if let Some(kind) = profile.yardstick_nanoseconds.keys().find(is_unused) {
            Err(format!("the time for {kind} belongs under `nanoseconds` alone"))
        } else if is_out_of_range {
            Err("every value must be a positive number".into())
        } else if !(profile.margin.is_finite() && profile.margin >= 1.0) {
            Err("the margin must be at least 1".into())
        } else if profile.name.contains(char::is_control) {
            Err("the name must be one line of text".into())
        } else {
            profile.estimate_missing_yardsticks();
            Ok(profile)
        }
    }

    /// The first profiles state only probes.
    fn estimate_missing_yardsticks(&mut self) {
        for kind in Kind::PRICED.iter().filter(|kind| !kind.has_fixed_probe()) {
            let (probed, factor) = kind.estimate_of_yardstick();
            let value = factor * self.nanoseconds[&probed].value;
            let basis = format!("{factor:.2} times this profile's time for {probed}.");
            let estimate = Figure { value, measured: false, basis };
            self.yardstick_nanoseconds.entry(*kind).or_insert(estimate);
        }
    }

    /// The contents of its file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("every key is a string")
    }

    /// The newest instructions that it has.
    pub fn cap(&self) -> Cap {
        self.cpu_cap.parse().unwrap_or(Cap::Portable)
    }

    /// The threads that the weight of a batch of RandomX hashes counts on: one, unless it states more.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads.unwrap_or(NonZeroUsize::MIN)
    }

    /// The cores on which a node without the resident key's dataset imports any block within a slot.
    pub fn cores_without_dataset(&self) -> NonZeroUsize {
        self.threads().saturating_add(self.threads().get())
    }

    /// How many times as long it takes over `kind` as a machine whose probe takes `nanoseconds`.
    pub fn scale(&self, kind: Kind, nanoseconds: f64) -> f64 {
        self.nanoseconds[&kind].value / nanoseconds
    }

    /// Its time at the yardstick of `kind`. A kind whose probe is fixed code has that for its yardstick.
    pub fn yardstick(&self, kind: Kind) -> &Figure {
        self.yardstick_nanoseconds.get(&kind).unwrap_or_else(|| &self.nanoseconds[&kind])
    }

    /// Whether `machine` has its product name and its processor.
    pub fn describes(&self, machine: &Machine) -> bool {
        machine.product == self.product && machine.cpu == self.cpu
    }

    /// Whether `machine` is known to be of this type. One without a product name cannot be told from
    /// others with its processor.
    pub fn recognises(&self, machine: &Machine) -> bool {
        self.describes(machine) && machine.product != UNKNOWN
    }

    /// Whether times taken on `machine` are measurements of the reference, and not estimates for it.
    pub fn is_measured_on(&self, machine: &Machine) -> bool {
        let mut times = self.nanoseconds.values().chain(self.yardstick_nanoseconds.values());
        self.recognises(machine) && times.all(|figure| figure.measured)
    }

    /// Measures this `machine`, with the disk of `folder`, for a profile with this one's cap and margin.
    pub fn measure(&self, machine: &Machine, folder: &Path) -> Result<Self, String> {
        let probes = Probes::new(self.cap()).best().map_err(|fault| fault.to_string())?;
        let yardsticks = Yardsticks::default().all().map_err(|fault| fault.to_string())?;
        let mut hardware = BTreeMap::new();
        for check in Hardware::ALL {
            hardware.insert(*check, check.measure(Duration::from_secs(2), folder)?);
        }
        Ok(self.measured(machine, &probes, &yardsticks, &hardware))
    }

    fn measured(
        &self,
        machine: &Machine,
        probes: &Speeds,
        yardsticks: &Speeds,
        hardware: &BTreeMap<Hardware, f64>,
    ) -> Self {
        let figure = |value: &f64| Figure::measured_on(machine, *value);
        let mut profile = Self {
            // Figures from one machine must never go by the name of another.
            name: if self.describes(machine) { self.name.clone() } else { machine.summary() },
            product: machine.product.clone(),
            cpu: machine.cpu.clone(),
            nanoseconds: probes.iter().map(|(kind, value)| (*kind, figure(value))).collect(),
            mib_per_second: hardware.iter().map(|(check, value)| (*check, figure(value))).collect(),
            ..self.clone()
        };
        for (kind, time) in yardsticks {
            if kind.has_fixed_probe() {
                profile.nanoseconds.insert(*kind, figure(time));
            } else {
                profile.yardstick_nanoseconds.insert(*kind, figure(time));
            }
        }
        profile
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_survives_its_file() {
        let profile = Profile::of_runtime();
        assert_eq!(
            Profile::parse(&format!("\u{feff}{}", profile.to_toml().replace('\n', "\r\n"))),
            Ok(profile)
        );
    }

    #[test]
    fn a_profile_that_would_give_unsafe_weights_is_refused_with_its_cause() {
        let changed = |change: fn(&mut Profile)| {
            let mut profile = Profile::of_runtime();
            change(&mut profile);
            Profile::parse(&profile.to_toml()).unwrap_err()
        };
        assert!(changed(|it| it.margin = 0.9).contains("margin"));
        assert!(changed(|it| it.margin = f64::NAN).contains("margin"));
        assert!(changed(|it| it.cpu_cap = "sse2".into()).contains("instruction cap"));
        assert!(changed(|it| it.name = "a\nb".into()).contains("one line"));
        assert!(changed(|it| drop(it.nanoseconds.remove(&Kind::Storage))).contains("Storage"));
        assert!(
            changed(|it| it.nanoseconds.values_mut().for_each(|it| it.value = 0.0))
                .contains("positive")
        );
    }

    #[test]
    fn a_profile_without_yardsticks_gets_estimates_of_them() {
        let released = include_str!("../../../testing/released/adf9aef/results/profile.toml");
        let profile = Profile::parse(released).unwrap();
        assert_eq!(profile.yardstick(Kind::Wasm), &profile.nanoseconds[&Kind::Wasm]);
        let (probe, yardstick) =
            (&profile.nanoseconds[&Kind::Equihash], profile.yardstick(Kind::Equihash));
        assert!((yardstick.value / probe.value - 2.72).abs() < 0.01 && !yardstick.measured);
        assert_eq!(Profile::parse(&profile.to_toml()).as_ref(), Ok(&profile));
        assert_eq!((profile.threads().get(), profile.memory_mib), (1, None));
    }

    #[test]
    fn only_the_machine_itself_is_measured_under_a_profiles_name() {
        let profile = Profile::of_runtime();
        let [probes, yardsticks] =
            [Kind::ALL, Kind::PRICED].map(|kinds| kinds.iter().map(|kind| (*kind, 5.0)).collect());
        let measure = |machine| profile.measured(machine, &probes, &yardsticks, &BTreeMap::new());
        let same = Machine {
            product: profile.product.clone(),
            cpu: profile.cpu.clone(),
            ..Machine::default()
        };
        let other = Machine { product: "another".into(), ..same.clone() };
        for (machine, stranger) in [(&same, &other), (&other, &same)] {
            let measured = measure(machine);
            assert_eq!(measured.name == profile.name, machine == &same);
            assert!(measured.is_measured_on(machine) && !measured.is_measured_on(stranger));
            assert_eq!((measured.scale(Kind::Wasm, 2.0), measured.margin), (2.5, profile.margin));
        }

        let nameless = Machine { product: UNKNOWN.into(), ..same.clone() };
        assert!(!measure(&nameless).is_measured_on(&nameless));
    }
}
