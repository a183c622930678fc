//! The built-in chains, and the genesis state of any chain.

use assay_audit::Population;
use assay_reference::{Blob, GenesisBuilder, HostFunctions, code_cache};
use assay_runtime::{
    config::{TOKEN_DECIMALS, TOKEN_SYMBOL},
    genesis,
};
use sc_chain_spec::ChainSpecBuilder;
use sc_service::{ChainType, GenericChainSpec, NoExtension, Properties};
use serde::Deserialize;
use serde_json::Value;
use sp_core::{Bytes, traits::CodeExecutor};
use sp_genesis_builder::{DEV_RUNTIME_PRESET, LOCAL_TESTNET_RUNTIME_PRESET};

/// Building a genesis state loads the runtime, which imports Assay's host functions.
pub type ChainSpec = GenericChainSpec<NoExtension, assay_host::HostFunctions>;

/// The development chain with the audit's large state.
const POPULATED: &str = "populated";

/// The chain that `--chain` names: `dev`, `local`, `populated`, or a file.
pub fn load(name: &str) -> Result<ChainSpec, String> {
    let (id, title, chain_type, preset) = match name {
        "dev" => ("dev", "Assay Development", ChainType::Development, DEV_RUNTIME_PRESET),
        "" | "local" => ("local", "Assay Local", ChainType::Local, LOCAL_TESTNET_RUNTIME_PRESET),
        POPULATED => return populated(),
        path => return ChainSpec::from_json_file(path.into()),
    };
    let patch = genesis::preset_patch(preset).ok_or("the runtime lacks the chain's preset")?;
    let builder = builder()?.with_id(id).with_name(title).with_chain_type(chain_type);
    Ok(builder.with_genesis_config_patch(patch).build())
}

/// A specification so far with the built-in runtime and its token.
pub fn builder() -> Result<ChainSpecBuilder<NoExtension, assay_host::HostFunctions>, String> {
    let properties = Properties::from_iter([
        ("tokenSymbol".into(), TOKEN_SYMBOL.into()),
        ("tokenDecimals".into(), TOKEN_DECIMALS.into()),
    ]);
    Ok(ChainSpec::builder(runtime()?, None).with_properties(properties))
}

fn runtime() -> Result<&'static [u8], &'static str> {
    assay_runtime::WASM_BINARY.ok_or("this node was built without its runtime")
}

fn populated() -> Result<ChainSpec, String> {
    let mut genesis = Blob::new(runtime()?.into())?.development_genesis(None)?;
    assay_audit::populate(&mut genesis, Population::FULL)?;
    let builder = builder()?.with_id(POPULATED).with_name("Assay Development");
    let mut spec = builder.with_chain_type(ChainType::Development).build();
    sc_service::ChainSpec::set_storage(&mut spec, genesis);
    Ok(spec)
}

/// The part of a specification's JSON that tells how its genesis state is made.
#[derive(Deserialize)]
struct SpecJson {
    genesis: GenesisJson,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GenesisJson {
    /// Absent from a raw specification.
    runtime_genesis: Option<RuntimeGenesis>,
}

#[derive(Deserialize)]
struct RuntimeGenesis {
    code: Bytes,
    patch: Option<Value>,
}

/// Builds the state of a specification that has a patch. The SDK would compile the runtime again for that.
pub fn make_raw(
    spec: &mut dyn sc_service::ChainSpec,
    executor: &impl CodeExecutor,
) -> Result<(), String> {
    // That one is raw already, and its JSON would take a gigabyte.
    if spec.id() == POPULATED {
        return Ok(());
    }
    let json: SpecJson =
        serde_json::from_str(&spec.as_json(false)?).map_err(|error| error.to_string())?;
    if let Some(RuntimeGenesis { code, patch: Some(patch) }) = json.genesis.runtime_genesis {
        spec.set_storage(GenesisBuilder { executor, code: &code }.build(patch)?);
    }
    Ok(())
}

/// As [`make_raw`], for a command that starts no node.
pub fn make_raw_for_export(spec: &mut dyn sc_service::ChainSpec) -> Result<(), String> {
    make_raw(spec, &code_cache::executor::<HostFunctions>())
}
