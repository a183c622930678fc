//! A reference machine's speeds, as a TOML file.

use crate::{Hardware, Kind, Machine, Speeds, machine::UNKNOWN};
use assay_cpu::Cap;
use assay_formats::text;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, num::NonZeroUsize, path::Path};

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
    /// The same by the yardsticks that are not probes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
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
        let profile: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        profile.cpu_cap.parse::<Cap>().map_err(|error| error.to_string())?;
        let times = profile.nanoseconds.values().chain(profile.yardstick_nanoseconds.values());
        let mut figures = times.chain(profile.mib_per_second.values());
        let is_unused = |kind: &&Kind| kind.has_fixed_probe() || !Kind::PRICED.contains(kind);
        if let Some(kind) = Kind::ALL.iter().find(|kind| !profile.nanoseconds.contains_key(kind)) {
            Err(format!("there is no speed for {kind}"))
        } else if let Some(kind) = profile.yardstick_nanoseconds.keys().find(is_unused) {
            Err(format!("the time for {kind} belongs under `nanoseconds` alone"))
        } else if figures.any(|figure| !(figure.value.is_finite() && figure.value > 0.0)) {
            Err("every value must be a positive number".into())
        } else if !(profile.margin.is_finite() && profile.margin >= 1.0) {
            Err("the margin must be at least 1".into())
        } else if profile.name.contains(char::is_control) {
            Err("the name must be one line of text".into())
        } else {
            Ok(profile)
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
        self.nanoseconds[&kind.probed_as()].value / nanoseconds
    }

    /// Its time at the yardstick of `kind`, if it states one.
    pub fn yardstick(&self, kind: Kind) -> Option<&Figure> {
        let times =
            if kind.has_fixed_probe() { &self.nanoseconds } else { &self.yardstick_nanoseconds };
        times.get(&kind)
    }

    /// What a user should know of each kind of work that it has no yardstick for.
    pub fn missing_yardsticks(&self) -> Vec<String> {
        let missing = Kind::PRICED.iter().filter(|kind| self.yardstick(**kind).is_none());
        let warning = |kind: &Kind| {
            let instead = match kind.probed_as() {
                Kind::Wasm => "is scaled as Wasm",
                _ => "is scaled by Assay's own code, and cannot follow changes to it",
            };
            format!("the profile has no yardstick for {kind}, which {instead}")
        };
        missing.map(warning).collect()
    }

    fn describes(&self, machine: &Machine) -> bool {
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

    /// The profile of `machine` itself, with this one's cap and margin, and no yardsticks yet.
    pub fn measured(
        &self,
        machine: &Machine,
        speeds: &Speeds,
        hardware: &BTreeMap<Hardware, f64>,
    ) -> Self {
        let figure = |value: &f64| Figure::measured_on(machine, *value);
        Self {
            // Figures from one machine must never go by the name of another.
            name: if self.describes(machine) { self.name.clone() } else { machine.summary() },
            product: machine.product.clone(),
            cpu: machine.cpu.clone(),
            nanoseconds: speeds.iter().map(|(kind, value)| (*kind, figure(value))).collect(),
            yardstick_nanoseconds: BTreeMap::new(),
            mib_per_second: hardware.iter().map(|(check, value)| (*check, figure(value))).collect(),
            ..self.clone()
        }
    }

    /// This profile, with the times that its own `machine` took at the yardsticks.
    pub fn with_yardsticks(mut self, machine: &Machine, speeds: &Speeds) -> Self {
        for (kind, time) in speeds.iter().filter(|(kind, _)| !kind.has_fixed_probe()) {
            self.yardstick_nanoseconds.insert(*kind, Figure::measured_on(machine, *time));
        }
        self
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
    fn the_runtimes_profile_has_every_yardstick_and_a_released_one_only_its_fixed_probes() {
        assert_eq!(Profile::of_runtime().missing_yardsticks(), [""; 0]);
        let released = include_str!("../../../testing/released/adf9aef/results/profile.toml");
        let profile = Profile::parse(released).unwrap();
        assert_eq!(profile.to_toml(), released);
        assert_eq!(profile.yardstick(Kind::Wasm), profile.nanoseconds.get(&Kind::Wasm));
        assert_eq!(profile.missing_yardsticks().len(), 4);
        assert_eq!((profile.threads().get(), profile.memory_mib), (1, None));
    }

    #[test]
    fn only_the_machine_itself_is_measured_under_a_profiles_name() {
        let profile = Profile::of_runtime();
        let speeds = Kind::ALL.iter().map(|kind| (*kind, 5.0)).collect();
        let same = Machine {
            product: profile.product.clone(),
            cpu: profile.cpu.clone(),
            ..Machine::default()
        };
        let other = Machine { product: "another".into(), ..same.clone() };
        for (machine, stranger) in [(&same, &other), (&other, &same)] {
            let measured = profile.measured(machine, &speeds, &BTreeMap::new());
            assert_eq!(measured.name == profile.name, machine == &same);
            assert!(measured.is_measured_on(machine) && !measured.is_measured_on(stranger));
            assert_eq!((measured.scale(Kind::Wasm, 2.0), measured.margin), (2.5, profile.margin));
        }

        let nameless = Machine { product: UNKNOWN.into(), ..same };
        assert!(!profile.measured(&nameless, &speeds, &BTreeMap::new()).is_measured_on(&nameless));
    }
}
