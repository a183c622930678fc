//! Makes the verifiers work as the reference machine's do, since anything faster would give, or pass,
//! weights that are too low.

use super::Command;
use crate::randomx::Flags;
use assay_cpu::Cap;
use assay_randomx::{
    RESIDENT_KEY_OF_BENCHMARKS,
    engine::{Engine, ResidentDataset, Settings},
};
use assay_reference::Profile;
use frame_benchmarking_cli::BenchmarkCmd;

/// The SDK's commands follow the user's `cap` and `flags`. `calibrate` and `audit` take only a lower cap.
pub fn configure_verifiers(command: &Command, cap: Option<Cap>, flags: Flags, profile: &Profile) {
    let cap = cap.unwrap_or(profile.cap());
    let mut settings = if let Command::Sdk(_) = command {
        cap.apply();
        flags.settings(profile, false)
    } else {
        cap.min(profile.cap()).apply();
        Settings::default()
    };
    settings.huge_pages = false;
    settings.threads = settings.threads.min(profile.threads());

    match command {
        Command::Audit(_) => {
            settings.resident_dataset = ResidentDataset::WhenPrepared;
            Engine::install(settings);
        }
        // These have no chain to name a resident key.
        Command::Calibrate(_) | Command::Sdk(BenchmarkCmd::Pallet(_)) => {
            settings.resident_dataset = ResidentDataset::OnFirstUse;
            let engine = Engine::install(settings);
            engine.pin(&[RESIDENT_KEY_OF_BENCHMARKS]);
            engine.set_resident(Some(RESIDENT_KEY_OF_BENCHMARKS));
        }
        Command::Sdk(_) => {
            Engine::install(settings);
        }
    }
}
