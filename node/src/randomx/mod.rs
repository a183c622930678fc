//! The node's side of RandomX: the engine's mode and its metrics.

mod metrics;

use assay_randomx::engine::Settings;
pub use metrics::register_metrics;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// 256 MiB for each active key. Weights assume this mode.
    #[default]
    Light,
    /// As light, with a 2 GiB dataset for the newest key, built in the background.
    Fast,
    /// Without RandomX's JIT compiler, as a check on it. Too slow for a validator.
    Interpreted,
}

impl Mode {
    pub fn settings(self) -> Settings {
        let mut settings = Settings::default();
        settings.jit = self != Self::Interpreted;
        settings.dataset = self == Self::Fast;
        settings
    }
}
