//! The `benchmark` commands.

mod audit;
mod extrinsics;
mod machine;

use crate::service::Base;
use assay_reference::Profile;
use assay_runtime::{AccountId, config::EXISTENTIAL_DEPOSIT};
use extrinsics::{Signed, empty_block_inherents};
use frame_benchmarking_cli::{BenchmarkCmd, ExtrinsicFactory, PalletCmd};
pub use machine::warn_if_slow;
use sc_cli::{Result, SubstrateCli};
use sc_service::Configuration;
use sp_runtime::traits::BlakeTwo256;
use std::io::Write;

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "one is made, once")]
pub enum Command {
    /// Hold the weight of each call against the time that full blocks of it take to import.
    Audit(audit::AuditCmd),
    #[command(flatten)]
    Sdk(BenchmarkCmd),
}

pub fn run(cli: &impl SubstrateCli, command: Command, profile: &Profile) -> Result<()> {
    match command {
        Command::Audit(command) => {
            cli.create_runner(&command)?.sync_run(|config| command.run(config, profile))
        }
        Command::Sdk(command) => run_sdk(cli, command, profile),
    }
}

fn run_sdk(cli: &impl SubstrateCli, command: BenchmarkCmd, profile: &Profile) -> Result<()> {
    let runner = cli.create_runner(&command)?;
    runner.sync_run(|config| match command {
        BenchmarkCmd::Pallet(command) => pallet(command),
        BenchmarkCmd::Machine(command) => machine::run(&command, &config, profile),
        BenchmarkCmd::Block(command) => on_database(config, |_, base| command.run(base.client)),
        BenchmarkCmd::Storage(command) => {
            on_database(config, |config, Base { client, backend, .. }| {
                let cache = backend.expose_shared_trie_cache();
                command.run(config, client, backend.expose_db(), backend.expose_storage(), cache)
            })
        }
        BenchmarkCmd::Overhead(command) => on_database(config, |config, base| {
            let name = config.chain_spec.name().into();
            let remark = Signed::remark(&base.client);
            command.run(name, base.client, empty_block_inherents()?, Vec::new(), &remark, false)
        }),
        BenchmarkCmd::Extrinsic(command) => on_database(config, |_, base| {
            let transfer =
                Signed::transfer(&base.client, AccountId::new([1; 32]), EXISTENTIAL_DEPOSIT);
            let calls =
                ExtrinsicFactory(vec![Box::new(Signed::remark(&base.client)), Box::new(transfer)]);
            command.run(base.client, empty_block_inherents()?, Vec::new(), &calls)
        }),
    })
}

fn on_database(
    config: Configuration,
    work: impl FnOnce(Configuration, Base) -> Result<()>,
) -> Result<()> {
    let (base, _tasks) = Base::open(&config)?;
    work(config, base)
}

/// Runs FRAME benchmarks, from the built-in blob unless `--runtime` names another.
fn pallet(mut command: PalletCmd) -> Result<()> {
    let mut blob = tempfile::NamedTempFile::new()?;
    if command.runtime.is_none() {
        let chain = command.shared_params.chain.take();
        if chain.is_some_and(|chain| chain != "dev") {
            return Err(
                "a chain's runtime has no benchmarks: leave --chain out, or give --runtime".into(),
            );
        }
        let code = assay_runtime::with_benchmarks::WASM_BINARY;
        blob.write_all(code.ok_or("this node was built without its runtime")?)?;
        command.runtime = Some(blob.path().into());
    }
    command.run_with_spec::<BlakeTwo256, assay_host::HostFunctions>(None)
}
