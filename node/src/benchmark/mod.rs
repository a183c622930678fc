//! The `benchmark` commands.

mod audit;
mod audited_node;
mod calibrate;
mod extrinsics;
mod machine;
mod verifiers;

use crate::service::{Base, Client};
use assay_reference::{Blob, Profile};
use assay_runtime::{AccountId, config::EXISTENTIAL_DEPOSIT};
use assay_weights::Calibration;
use extrinsics::{Signed, empty_block_inherents};
use frame_benchmarking_cli::{BenchmarkCmd, ExtrinsicFactory, PalletCmd, StorageCmd};
pub use machine::warn_if_slow;
use sc_cli::{Result, SubstrateCli};
use sc_client_api::StorageProvider;
use sc_service::Configuration;
use sp_runtime::traits::BlakeTwo256;
use std::{io::Write, path::PathBuf};
pub use verifiers::configure_verifiers;

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "one is made, once")]
pub enum Command {
    /// Hold the weight of each call against the time that full blocks of it take to import.
    Audit(audit::AuditCmd),
    /// Find the benchmarks that have changed, time them, and write weights for the reference machine.
    Calibrate(calibrate::CalibrateCmd),
    #[command(flatten)]
    Sdk(BenchmarkCmd),
}

impl Command {
    /// The profile that an earlier run left in the command's folder of results.
    pub fn saved_profile(&self) -> Option<PathBuf> {
        let folder = match self {
            Self::Audit(command) => command.folder()?,
            Self::Calibrate(command) => command.folder(),
            Self::Sdk(_) => return None,
        };
        Some(Calibration::profile_in(folder)).filter(|path| path.exists())
    }
}

pub fn run(cli: &impl SubstrateCli, command: Command, profile: &Profile) -> Result<()> {
    match command {
        Command::Audit(command) => {
            let run = |config| command.run(config, profile).map_err(|error| error.to_string());
            cli.create_runner(&command)?.sync_run(|config| Ok(run(config)?))
        }
        Command::Calibrate(command) => {
            Ok(command.run(profile).map_err(|error| error.to_string())?)
        }
        Command::Sdk(command) => run_sdk(cli, command, profile),
    }
}

/// Takes a `WASM_BINARY` constant.
fn built_in(code: Option<&[u8]>) -> std::result::Result<Blob, String> {
    Blob::new(code.ok_or("this node was built without its runtime")?.into())
}

fn run_sdk(cli: &impl SubstrateCli, command: BenchmarkCmd, profile: &Profile) -> Result<()> {
    let runner = cli.create_runner(&command)?;
    runner.sync_run(|config| match command {
        BenchmarkCmd::Pallet(command) => pallet(command, config),
        BenchmarkCmd::Machine(command) => machine::run(&command, &config, profile),
        BenchmarkCmd::Block(command) => {
            on_database(config, |_, base| command.run(base.client.clone()))
        }
        BenchmarkCmd::Storage(command) => {
            on_database(config, |config, Base { client, backend, .. }| {
                ensure_whole_batch(&command, client)?;
                let cache = backend.expose_shared_trie_cache();
                command.run(
                    config,
                    client.clone(),
                    backend.expose_db(),
                    backend.expose_storage(),
                    cache,
                )
            })
        }
        BenchmarkCmd::Overhead(command) => on_database(config, |config, base| {
            let name = config.chain_spec.name().into();
            let remark = Signed::remark(&base.client);
            command.run(
                name,
                base.client.clone(),
                empty_block_inherents()?,
                Vec::new(),
                &remark,
                false,
            )
        }),
        BenchmarkCmd::Extrinsic(command) => on_database(config, |_, base| {
            let transfer =
                Signed::transfer(&base.client, AccountId::new([1; 32]), EXISTENTIAL_DEPOSIT);
            let calls =
                ExtrinsicFactory(vec![Box::new(Signed::remark(&base.client)), Box::new(transfer)]);
            command.run(base.client.clone(), empty_block_inherents()?, Vec::new(), &calls)
        }),
    })
}

fn on_database(
    mut config: Configuration,
    work: impl FnOnce(Configuration, &Base) -> Result<()>,
) -> Result<()> {
    let (base, tasks) = Base::open(&mut config)?;
    let result = work(config, &base);
    // The tasks end first, or they would take the end of the other parts for a failure.
    drop(tasks);
    result
}

/// The SDK times only whole batches of writes, and has no result without one.
fn ensure_whole_batch(command: &StorageCmd, client: &Client) -> Result<()> {
    let params = &command.params;
    if params.batch_size == 0 {
        return Err("--batch-size must be at least 1".into());
    }
    let wanted = params.keys_limit.unwrap_or(usize::MAX).min(params.batch_size);
    let keys = client.storage_keys(client.chain_info().best_hash, None, None)?.take(wanted).count();
    if keys < params.batch_size && !params.skip_write {
        return Err(format!(
            "there are {keys} keys to write, and a batch has {}; give a lower --batch-size, \
             or a larger state such as --chain populated",
            params.batch_size
        )
        .into());
    }
    Ok(())
}

/// Runs FRAME benchmarks, from the built-in blob unless `--runtime` names another.
fn pallet(mut command: PalletCmd, config: Configuration) -> Result<()> {
    let mut blob = tempfile::NamedTempFile::new()?;
    let mut spec = None;
    if command.runtime.is_none() {
        let chain = command.shared_params.chain.take();
        if chain.is_some_and(|chain| chain != "dev") {
            return Err(
                "a chain's runtime has no benchmarks: leave --chain out, or give --runtime".into(),
            );
        }
        // A `--genesis-builder` may take the state from the chain, while the code stays the benchmarks'.
        spec = command.genesis_builder.is_some().then_some(config.chain_spec);
        blob.write_all(built_in(assay_runtime::with_benchmarks::WASM_BINARY)?.code())?;
        command.runtime = Some(blob.path().into());
    }
    command.run_with_spec::<BlakeTwo256, assay_host::HostFunctions>(spec)
}
