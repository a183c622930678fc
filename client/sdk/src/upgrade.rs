//! Replacing a chain's runtime.

use crate::{
    calls,
    chain::Chain,
    error::{Error, Result},
    generated::runtime::{self, runtime_types::frame_system::pallet::Call as SystemCall},
    outcome::Outcome,
    sender::Sender,
};
use codec::Decode;
use sp_maybe_compressed_blob::{CODE_BLOB_BOMB_LIMIT, decompress};
use std::{collections::BTreeSet, fmt::Display, time::Duration};
use wasmparser::{Parser, Payload, TypeRef};

const POLL_PAUSE: Duration = Duration::from_millis(250);
/// The most missing host functions that an error names.
const MAX_NAMED: usize = 5;

/// Why a blob must not become a chain's runtime.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum UnfitRuntime {
    /// It is no runtime at all, for this reason.
    #[error("this is not a runtime's Wasm blob: {0}")]
    InvalidBlob(String),
    /// No block can hold it.
    #[error("the blob has {len} bytes, and a block only {limit}; use the compressed one")]
    BlobTooLarge {
        /// The blob's bytes.
        len: usize,
        /// The most bytes of a block.
        limit: usize,
    },
    /// Its `spec_name` is not the chain's.
    #[error("the blob is of the runtime {offered:?}, and the chain runs {running:?}")]
    OtherRuntime {
        /// The blob's name.
        offered: String,
        /// The chain's.
        running: String,
    },
    /// Its `spec_version` is not above the chain's.
    #[error("the blob has version {offered}, and the chain runs version {running} already")]
    NotNewer {
        /// The blob's version.
        offered: u32,
        /// The chain's.
        running: u32,
    },
    /// The node could not run it, and would stop following the chain.
    #[error("the blob needs host functions that the node lacks, such as {0:?}")]
    MissingHostFunctions(Vec<String>),
}

/// A runtime's Wasm, compressed or not.
#[derive(Clone)]
pub struct RuntimeBlob {
    code: Vec<u8>,
    version: Version,
    host_functions: BTreeSet<String>,
}

/// How the SDK's `RuntimeVersion` starts.
#[derive(Clone, Decode)]
struct Version {
    spec_name: String,
    _impl_name: String,
    _authoring_version: u32,
    spec_version: u32,
}

impl RuntimeBlob {
    /// Reads the version and the imports of `code`.
    pub fn new(code: Vec<u8>) -> Result<Self> {
        let wasm = decompress(&code, CODE_BLOB_BOMB_LIMIT).map_err(invalid)?;
        if !Parser::is_core_wasm(&wasm) {
            return Err(invalid("it does not start as Wasm does"));
        }
        let mut version = None;
        let mut host_functions = BTreeSet::new();
        for section in Parser::new(0).parse_all(&wasm) {
            match section.map_err(invalid)? {
                Payload::CustomSection(section) if section.name() == "runtime_version" => {
                    version.get_or_insert(Version::decode(&mut section.data()).map_err(invalid)?);
                }
                Payload::ImportSection(imports) => {
                    for import in imports {
                        let import = import.map_err(invalid)?;
                        if let TypeRef::Func(_) = import.ty {
                            host_functions.insert(import.name.to_owned());
                        }
                    }
                }
                _ => {}
            }
        }
        let version = version.ok_or_else(|| invalid("it states no runtime version"))?;
        Ok(Self { code, version, host_functions })
    }

    /// Its `spec_version`.
    pub fn version(&self) -> u32 {
        self.version.spec_version
    }
}

fn invalid(cause: impl Display) -> Error {
    UnfitRuntime::InvalidBlob(cause.to_string()).into()
}

impl Chain {
    /// Checks that `blob` can follow the chain's runtime on this node. Returns the version that it would replace.
    pub async fn check_upgrade(&self, blob: &RuntimeBlob) -> Result<u32> {
        let current = self.rpc.answer(self.rpc.methods.state_get_runtime_version(None)).await?;
        let name = current.other.get("specName").and_then(|name| name.as_str()).unwrap_or_default();
        if blob.version.spec_name != name {
            let offered = blob.version.spec_name.clone();
            return Err(UnfitRuntime::OtherRuntime { offered, running: name.into() }.into());
        }
        let running = current.spec_version;
        if blob.version() <= running {
            return Err(UnfitRuntime::NotNewer { offered: blob.version(), running }.into());
        }

        let lengths = self.best().await?.constant(runtime::constants().system().block_length())?;
        let (len, limit) = (blob.code.len(), lengths.max.operational as usize);
        if len >= limit {
            return Err(UnfitRuntime::BlobTooLarge { len, limit }.into());
        }

        let provided = self.rpc.optional_request("assay_hostFunctions").await?;
        let provided = serde_json::from_value(provided).map_err(|_| {
            Error::unexpected("it does not list its host functions, so replace it with a newer one")
        })?;
        let missing = blob.host_functions.difference(&provided).take(MAX_NAMED);
        let missing = Vec::from_iter(missing.cloned());
        if !missing.is_empty() {
            return Err(UnfitRuntime::MissingHostFunctions(missing).into());
        }
        Ok(running)
    }

    /// Waits for a block after number `set_in` that has the runtime `version`.
    async fn wait_for_runtime(&self, version: u32, set_in: u64) -> Result<()> {
        // Such a node makes its next block only for the next transaction.
        let seals_instantly = self.finality().await?.set_id.is_none();
        loop {
            let hash = self.latest_hash().await?;
            let running = self.rpc.answer(self.rpc.methods.state_get_runtime_version(Some(hash)));
            let has_version = running.await?.spec_version >= version;
            if has_version && (seals_instantly || self.number_of(hash).await? > set_in) {
                return Ok(());
            }
            tokio::time::sleep(POLL_PAUSE).await;
        }
    }
}

impl Sender {
    /// Runs [`Chain::check_upgrade`], has the sudo key set the code, and waits until the new runtime has made a block.
    /// Also returns the version that it replaced.
    pub async fn upgrade(&mut self, blob: &RuntimeBlob) -> Result<(u32, Outcome)> {
        let old_version = self.chain.check_upgrade(blob).await?;
        let set_code = runtime::Call::System(SystemCall::set_code { code: blob.code.clone() });
        let outcome = self.submit(&calls::sudo(set_code)).await?;

        let runs = self.chain.wait_for_runtime(blob.version(), outcome.receipt.block);
        match self.chain.rpc.in_time(runs).await.flatten() {
            Ok(()) => Ok((old_version, outcome)),
            Err(Error::Node(cause)) => {
                Err(Error::Unconfirmed { transaction: outcome.receipt.transaction, cause })
            }
            Err(other) => Err(other),
        }
    }
}
