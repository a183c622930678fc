//! The node's side of RandomX: the engine's flags, its start-up steps and its metrics.

mod metrics;

use assay_randomx::{
    Version,
    engine::{Engine, ResidentDataset, Settings, all_cores},
};
use assay_reference::Profile;
pub use metrics::register_metrics;
use std::num::NonZeroUsize;

/// None of these changes a hash.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(id = "randomx")]
pub struct Flags {
    /// How RandomX hashes are computed. Every mode gives the same hashes.
    #[arg(long, global = true, value_enum, value_name = "MODE", default_value_t)]
    pub randomx_mode: Mode,

    /// Whose code computes RandomX v1.
    #[arg(long, global = true, value_enum, value_name = "ENGINE", default_value_t)]
    randomx_engine: EngineName,

    /// The most threads for one batch of RandomX hashes [default: 4, or the cores if they are fewer].
    #[arg(long, global = true, value_name = "N")]
    randomx_threads: Option<NonZeroUsize>,

    /// Validate without the resident key's dataset of 2 GiB. Blocks that this node makes then hold fewer proofs.
    #[arg(long)]
    no_resident_dataset: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// 256 MiB for each active key, and on a validator a 2 GiB dataset for the resident key. Weights assume this mode.
    #[default]
    Light,
    /// As light, with a dataset on any node: for the resident key, or else for the newest.
    Fast,
    /// Without a JIT compiler, as a check on it. Too slow for a validator.
    Interpreted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum EngineName {
    /// Assay's own on x86-64 with AES-NI, and the reference library elsewhere. Weights assume Assay's own.
    #[default]
    Assay,
    /// The reference library.
    Reference,
}

impl Flags {
    pub fn settings(self, profile: &Profile, is_validator: bool) -> Settings {
        let mut settings = Settings::default();
        settings.jit = self.randomx_mode != Mode::Interpreted;
        settings.dataset = self.randomx_mode == Mode::Fast;
        settings.library = self.randomx_engine == EngineName::Reference;
        let useful_threads = settings.threads.max(profile.cores_without_dataset());
        settings.threads = self.randomx_threads.unwrap_or(useful_threads.min(all_cores()));
        if is_validator && !self.no_resident_dataset {
            settings.resident_dataset = ResidentDataset::WhenPrepared;
        }
        settings
    }
}

/// Waits for the resident key's dataset, on which weights count.
pub fn prepare_to_author() {
    if Engine::global().has_resident_key() {
        log::info!("Preparing the resident RandomX key");
        if let Err(fault) = Engine::global().prepare() {
            log::warn!("This validator's blocks will hold fewer RandomX proofs: {fault}");
        }
    }
}

pub fn warn_of_reference_library() {
    if Engine::global().settings().uses_library(Version::V1) {
        log::warn!(
            "RandomX runs on the reference library, which is slower than weights assume. \
             This node may fall behind full blocks, above all of RandomX v2."
        );
    }
}
