//! Reading the chain's state after one block.

use crate::{
    error::{Error, Refusal, Result},
    generated::runtime,
    rpc::{Rpc, from_backend},
    views::View,
};
use subxt::{
    ArcMetadata, OnlineClientAtBlock, SubstrateConfig, constants,
    error::{DispatchError, RuntimeApiError, StorageError},
    ext::scale_encode::EncodeAsType,
    runtime_apis, storage,
    utils::H256,
};

/// The chain's state after one block.
#[derive(Clone)]
pub struct State {
    pub(crate) rpc: Rpc,
    pub(crate) block: OnlineClientAtBlock<SubstrateConfig>,
    pub(crate) genesis_hash: H256,
}

impl State {
    /// The block's number.
    pub fn number(&self) -> u64 {
        self.block.block_number()
    }

    /// The block's hash.
    pub fn hash(&self) -> H256 {
        self.block.block_hash()
    }

    /// The `spec_version` of the block's runtime.
    pub fn runtime_version(&self) -> u32 {
        self.block.spec_version()
    }

    /// The metadata of the block's runtime.
    pub fn metadata(&self) -> ArcMetadata {
        self.block.metadata()
    }

    /// Calls one of [`runtime::runtime_apis()`], or the pallet's view function on a chain that has only that.
    pub async fn call_api<P: runtime_apis::Payload>(&self, call: P) -> Result<P::ReturnType> {
        if let Some(view) = View::in_place_of(&call, self) {
            return view.call(self).await;
        }
        let answer = self.rpc.in_time(self.block.runtime_apis().call(&call)).await?;
        answer.map_err(|error| match error {
            RuntimeApiError::CannotCallApi(cause) => from_backend(cause),
            other => Error::incompatible(call.trait_name(), call.method_name(), other),
        })
    }

    /// Reads one of [`runtime::storage()`]. An item that has a default always has a value.
    pub async fn storage<A: storage::Address>(
        &self,
        item: A,
        keys: A::KeyParts,
    ) -> Result<Option<A::Value>> {
        let storage = self.block.storage();
        let entry = storage.entry(&item).map_err(|error| incompatible(&item, error))?;
        let value = self.rpc.in_time(entry.try_fetch(keys)).await?;
        let value = value.map_err(|error| from_storage(&item, error))?;
        let decoded = value.map(|value| value.decode()).transpose();
        decoded.map_err(|error| incompatible(&item, error))
    }

    /// All of a map whose keys are ids, in their order.
    pub(crate) async fn entries<A>(&self, map: A) -> Result<Vec<(u64, A::Value)>>
    where
        A: storage::Address<KeyParts = (u64,)>,
    {
        let entries = self.entries_under(map, ()).await?;
        Ok(entries.into_iter().map(|((id,), value)| (id, value)).collect())
    }

    /// The entries of a map whose keys start with `prefix`, in the order of their keys.
    pub(crate) async fn entries_under<A>(
        &self,
        map: A,
        prefix: impl storage::PrefixOf<A::KeyParts>,
    ) -> Result<Vec<(A::KeyParts, A::Value)>>
    where
        A: storage::Address<KeyParts: Ord>,
    {
        let storage = self.block.storage();
        let entry = storage.entry(&map).map_err(|error| incompatible(&map, error))?;
        let stream = self.rpc.in_time(entry.iter(prefix)).await?;
        let mut stream = stream.map_err(|error| from_storage(&map, error))?;
        let mut entries = Vec::new();
        while let Some(pair) = self.rpc.in_time(stream.next()).await? {
            let pair = pair.map_err(|error| from_storage(&map, error))?;
            let key = pair.key().and_then(|key| key.decode());
            let key = key.map_err(|error| incompatible(&map, error))?;
            entries.push((key, pair.value().decode().map_err(|error| incompatible(&map, error))?));
        }
        entries.sort_by(|a: &(A::KeyParts, _), b| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// Reads one of [`runtime::constants()`].
    pub fn constant<A: constants::Address>(&self, constant: A) -> Result<A::Target> {
        let value = self.block.constants().entry(&constant);
        value.map_err(|error| {
            Error::incompatible(constant.pallet_name(), constant.constant_name(), error)
        })
    }

    /// Explains an error of this block's runtime, by the name and the documentation in its metadata.
    pub(crate) fn refusal(&self, error: &runtime::DispatchError) -> Result<Refusal> {
        let metadata = self.metadata();
        let type_id = metadata.dispatch_error_ty();
        let type_id = type_id.ok_or_else(|| Error::unexpected("it has no type for errors"))?;
        let encoded = error.encode_as_type(type_id, metadata.types()).map_err(Error::unexpected)?;
        let error = DispatchError::decode_from(encoded, metadata).map_err(Error::unexpected)?;

        let DispatchError::Module(error) = error else {
            let message = error.to_string();
            return Ok(Refusal { error: None, name: None, message, receipt: None });
        };
        let variant = error.details().map_err(Error::unexpected)?.variant;
        let docs = variant.docs.join(" ");
        Ok(Refusal {
            error: error.as_root_error().ok(),
            name: Some(variant.name.clone()),
            message: docs.trim().trim_end_matches('.').into(),
            receipt: None,
        })
    }

    /// The answer of a runtime API that can fail.
    pub(crate) fn or_refusal<T>(&self, answer: Result<T, runtime::DispatchError>) -> Result<T> {
        answer.or_else(|error| Err(self.refusal(&error)?.into()))
    }
}

pub fn incompatible(item: &impl storage::Address, cause: impl std::fmt::Display) -> Error {
    Error::incompatible(item.pallet_name(), item.entry_name(), cause)
}

fn from_storage(item: &impl storage::Address, error: StorageError) -> Error {
    use StorageError::{CannotFetchValue, CannotIterateValues, StreamFailure};
    match error {
        CannotFetchValue(cause) | CannotIterateValues(cause) | StreamFailure(cause) => {
            from_backend(cause)
        }
        other => incompatible(item, other),
    }
}
