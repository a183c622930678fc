//! A runtime's Wasm, as it is benchmarked and audited.

use crate::{GenesisBuilder, code_cache};
use sc_chain_spec::json_patch;
use sc_executor::{RuntimeVersion, read_embedded_version};
use sc_executor_common::runtime_blob::RuntimeBlob;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use sp_core::storage::Storage;
use sp_genesis_builder::DEV_RUNTIME_PRESET;
use std::{fmt, fs, path::Path};

/// What a runtime may call: the SDK's host functions, a parachain's, and Assay's.
pub type HostFunctions = (
    sp_io::SubstrateHostFunctions,
    cumulus_primitives_proof_size_hostfunction::storage_proof_size::HostFunctions,
    assay_host::HostFunctions,
);

/// A runtime, compressed or not.
#[derive(Clone)]
pub struct Blob {
    code: Vec<u8>,
    version: RuntimeVersion,
}

/// Names the very code that something was measured on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlobId {
    /// The runtime's name.
    pub spec_name: String,
    /// Its version.
    pub spec_version: u32,
    /// The hash of its file, in hex.
    pub sha256: String,
}

impl Blob {
    /// Checks that `code` is Wasm that states a runtime version.
    pub fn new(code: Vec<u8>) -> Result<Self, String> {
        let wasm = RuntimeBlob::uncompress_if_needed(&code);
        let wasm = wasm.map_err(|_| "it is not a Wasm blob")?;
        let version = read_embedded_version(&wasm).map_err(|error| error.to_string())?;
        Ok(Self { version: version.ok_or("it states no runtime version")?, code })
    }

    /// Reads a file.
    pub fn load(path: &Path) -> Result<Self, String> {
        let code = fs::read(path).map_err(|error| error.to_string());
        code.and_then(Self::new).map_err(|cause| format!("the runtime {path:?}: {cause}"))
    }

    /// Its bytes.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// Its Wasm, decompressed.
    pub fn wasm(&self) -> Result<Vec<u8>, String> {
        let blob = RuntimeBlob::uncompress_if_needed(&self.code);
        Ok(blob.map_err(|error| error.to_string())?.serialize())
    }

    /// Whether it has the runtime API called `name`.
    pub fn has_api(&self, name: &str) -> bool {
        self.version.api_version(&sp_crypto_hashing::blake2_64(name.as_bytes())).is_some()
    }

    /// Whether a relay chain validates its blocks.
    pub fn is_parachain(&self) -> bool {
        self.has_api("CollectCollationInfo")
    }

    /// Its version, and its APIs.
    pub fn version(&self) -> &RuntimeVersion {
        &self.version
    }

    /// What results record of it.
    pub fn id(&self) -> BlobId {
        BlobId {
            spec_name: self.version.spec_name.to_string(),
            spec_version: self.version.spec_version,
            sha256: hex::encode(Sha256::digest(&self.code)),
        }
    }

    /// The state of its `development` preset, with any `patch` to that preset's JSON.
    pub fn development_genesis(&self, patch: Option<Value>) -> Result<Storage, String> {
        let executor = code_cache::executor::<HostFunctions>();
        let builder = GenesisBuilder { executor: &executor, code: &self.code };
        let preset = builder.preset(Some(DEV_RUNTIME_PRESET));
        let mut config =
            preset.map_err(|cause| format!("the runtime needs a development preset: {cause}"))?;
        if let Some(patch) = patch {
            json_patch::merge(&mut config, patch);
        }
        builder.build(config).map_err(|cause| format!("cannot build the genesis state: {cause}"))
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { spec_name, spec_version, sha256 } = self;
        write!(formatter, "{spec_name:?} {spec_version}, with SHA-256 {sha256:.16}")
    }
}
