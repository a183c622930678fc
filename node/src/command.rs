//! Runs the command that the user gave.

use crate::{
    benchmark, chain_spec,
    cli::{Cli, Command},
    randomx::{self, Mode},
    service::{self, Base, Disk},
};
use assay_cpu::Cap;
use assay_randomx::engine::{Engine, Settings};
use assay_reference::Profile;
use assay_runtime::OpaqueBlock;
use futures::FutureExt;
use sc_cli::{CliConfiguration, Result, SubstrateCli};
use sc_service::{ChainSpec, ChainType, Configuration};

pub fn run() -> Result<()> {
    let mut cli = Cli::from_args();
    let profile = profile_for(&cli)?;
    configure_verifiers(&cli, &profile)?;

    match cli.command.take() {
        None => run_node(&cli, &profile),
        Some(Command::Benchmark(command)) => benchmark::run(&cli, command, &profile),
        Some(Command::Key(command)) => command.run(&cli),
        Some(Command::NewChainSpec(command)) => command.run(),
        Some(Command::ExportChainSpec(command)) => {
            command.run(for_export(cli.load_spec(&command.chain)?, command.raw)?)
        }
        Some(Command::BuildSpec(command)) => cli.create_runner(&command)?.sync_run(|config| {
            command.run(for_export(config.chain_spec, command.raw)?, config.network)
        }),
        Some(Command::ChainInfo(command)) => {
            cli.create_runner(&command)?.sync_run(|config| command.run::<OpaqueBlock>(&config))
        }
        Some(Command::PurgeChain(command)) => {
            cli.create_runner(&command)?.sync_run(|config| command.run(config.database))
        }
        Some(Command::CheckBlock(command)) => {
            on_database(&cli, &command, |_, base| command.run(base.client, base.import_queue))
        }
        Some(Command::ImportBlocks(command)) => {
            on_database(&cli, &command, |_, base| command.run(base.client, base.import_queue))
        }
        Some(Command::ExportBlocks(command)) => {
            on_database(&cli, &command, |config, base| command.run(base.client, config.database))
        }
        Some(Command::ExportState(command)) => {
            on_database(&cli, &command, |config, base| command.run(base.client, config.chain_spec))
        }
        Some(Command::Revert(command)) => on_database(&cli, &command, |_, base| {
            let revert_votes =
                |client, _, blocks| Ok(sc_consensus_grandpa::revert(client, blocks)?);
            command.run(base.client, base.backend, Some(Box::new(revert_votes)))
        }),
    }
}

fn for_export(mut spec: Box<dyn ChainSpec>, is_raw: bool) -> Result<Box<dyn ChainSpec>> {
    if is_raw {
        chain_spec::make_raw_for_export(&mut *spec)?;
    }
    Ok(spec)
}

fn profile_for(cli: &Cli) -> Result<Profile> {
    let saved = match &cli.command {
        Some(Command::Benchmark(command)) => command.saved_profile(),
        _ => None,
    };
    match cli.profile.clone().or(saved) {
        Some(path) => Ok(Profile::load(&path)?),
        None => Ok(Profile::of_runtime()),
    }
}

fn configure_verifiers(cli: &Cli, profile: &Profile) -> Result<()> {
    if let Some(Command::Benchmark(command)) = &cli.command {
        benchmark::configure_verifiers(command, cli.cpu_cap, cli.randomx, profile);
        return Ok(());
    }
    cli.cpu_cap.into_iter().for_each(Cap::apply);
    let is_validator = cli.command.is_none() && cli.run.role(cli.run.is_dev()?)?.is_authority();
    Engine::install(cli.randomx.settings(profile, is_validator));
    Ok(())
}

fn run_node(cli: &Cli, profile: &Profile) -> Result<()> {
    let runner = cli.create_runner(&cli.run)?;
    let config = runner.config();
    if cli.randomx.randomx_mode == Mode::Interpreted && config.role.is_authority() {
        return Err(
            "a validator cannot use --randomx-mode interpreted: weights assume the JIT".into()
        );
    }
    let is_development = config.chain_spec.chain_type() == ChainType::Development;
    if cli.instant_seal && !is_development {
        return Err("--instant-seal makes unsigned blocks, so it needs --dev".into());
    }
    if !Settings::allowed_here().jit {
        return Err("this system forbids running generated code, which the node's Wasm executor \
                    needs in every RandomX mode"
            .into());
    }
    let disk = Disk::of(config);
    disk.ensure_room()?;
    randomx::warn_of_reference_library();
    if config.role.is_authority() && !is_development && !cli.no_hardware_benchmarks {
        benchmark::warn_if_slow(profile)?;
    }
    let ended = runner.run_node_until_exit(|config| async {
        service::start(config, disk.clone(), cli.instant_seal)
    });
    // The service says only that a task of its own has ended.
    disk.fault().map_or(Ok(()), Err)?;
    Ok(ended?)
}

/// Opens the chain's database, without a network, for as long as `work` takes.
fn on_database<Work: Future<Output = Result<()>>>(
    cli: &Cli,
    command: &impl CliConfiguration,
    work: impl FnOnce(Configuration, Base) -> Work,
) -> Result<()> {
    cli.create_runner(command)?.async_run(|mut config| {
        Engine::global().self_test().map_err(|fault| fault.to_string())?;
        let (base, tasks) = Base::open(&mut config)?;
        // Without the pool its tasks would end, and be logged as failures.
        let pool = base.pool.clone();
        let work = work(config, base).inspect(move |_| drop(pool));
        Ok::<_, sc_cli::Error>((work, tasks))
    })
}
