//! The `benchmark` commands.

mod extrinsics;

use crate::{cli::Cli, service::Base};
use assay_runtime::{AccountId, config::EXISTENTIAL_DEPOSIT};
use extrinsics::{Signed, empty_block_inherents};
use frame_benchmarking_cli::{
    BenchmarkCmd, ExtrinsicFactory, PalletCmd, SUBSTRATE_REFERENCE_HARDWARE,
};
use sc_cli::{Result, SubstrateCli};
use sc_service::Configuration;
use sp_runtime::traits::BlakeTwo256;
use std::io::Write;

pub fn run(cli: &Cli, command: BenchmarkCmd) -> Result<()> {
    let runner = cli.create_runner(&command)?;
    runner.sync_run(|config| match command {
        BenchmarkCmd::Pallet(command) => pallet(command),
        BenchmarkCmd::Machine(command) => {
            command.run(&config, SUBSTRATE_REFERENCE_HARDWARE.clone())
        }
        BenchmarkCmd::Block(command) => on_database(config, |_, base| command.run(base.client)),
        BenchmarkCmd::Storage(command) => {
            on_database(config, |config, Base { client, backend, .. }| {
                let cache = backend.expose_shared_trie_cache();
                command.run(config, client, backend.expose_db(), backend.expose_storage(), cache)
            })
        }
        BenchmarkCmd::Overhead(command) => on_database(config, |config, base| {
            let (name, remark) = (config.chain_spec.name().into(), Signed::remark(&base.client));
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
