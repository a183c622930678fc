//! The built-in chains.

use assay_audit::Population;
use assay_runtime::config::{TOKEN_DECIMALS, TOKEN_SYMBOL};
use sc_chain_spec::ChainSpecBuilder;
use sc_service::{ChainType, GenericChainSpec, NoExtension, Properties};
use sp_genesis_builder::{DEV_RUNTIME_PRESET, LOCAL_TESTNET_RUNTIME_PRESET};
use sp_runtime::BuildStorage;

/// Building a genesis state loads the runtime, which imports Assay's host functions.
pub type ChainSpec = GenericChainSpec<NoExtension, assay_host::HostFunctions>;

/// The chain that `--chain` names: `dev`, `local`, `populated`, or a file.
pub fn load(name: &str) -> Result<ChainSpec, String> {
    let (id, title, chain_type, preset) = match name {
        "dev" => ("dev", "Assay Development", ChainType::Development, DEV_RUNTIME_PRESET),
        "" | "local" => ("local", "Assay Local", ChainType::Local, LOCAL_TESTNET_RUNTIME_PRESET),
        "populated" => {
            let mut spec = load("dev")?;
            let mut genesis = spec.build_storage()?;
            assay_audit::populate(&mut genesis, Population::FULL)?;
            sc_service::ChainSpec::set_storage(&mut spec, genesis);
            return Ok(spec);
        }
        path => return ChainSpec::from_json_file(path.into()),
    };
    let builder = builder()?.with_id(id).with_name(title).with_chain_type(chain_type);
    Ok(builder.with_genesis_config_preset_name(preset).build())
}

/// A specification so far with the built-in runtime and its token.
pub fn builder() -> Result<ChainSpecBuilder<NoExtension, assay_host::HostFunctions>, String> {
    let runtime = assay_runtime::WASM_BINARY.ok_or("this node was built without its runtime")?;
    let properties = Properties::from_iter([
        ("tokenSymbol".into(), TOKEN_SYMBOL.into()),
        ("tokenDecimals".into(), TOKEN_DECIMALS.into()),
    ]);
    Ok(ChainSpec::builder(runtime, None).with_properties(properties))
}
