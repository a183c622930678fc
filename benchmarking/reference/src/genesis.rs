//! A runtime's `GenesisBuilder` API, on an executor of the caller's.
//!
//! The SDK's own caller makes a new executor each time, which compiles the runtime again.

use codec::{Decode, Encode};
use sc_chain_spec::json_patch;
use serde_json::Value;
use sp_core::{
    storage::{Storage, well_known_keys::CODE},
    traits::{CallContext, CodeExecutor, RuntimeCode, WrappedRuntimeCode},
};
use sp_state_machine::BasicExternalities;

/// Builds genesis states with a runtime.
pub struct GenesisBuilder<'a, Executor> {
    /// The executor, which keeps the compiled runtime.
    pub executor: &'a Executor,
    /// The runtime.
    pub code: &'a [u8],
}

impl<Executor: CodeExecutor> GenesisBuilder<'_, Executor> {
    /// The patch of the preset called `name`, or without a name the default configuration.
    pub fn preset(&self, name: Option<&str>) -> Result<Value, String> {
        let mut state = BasicExternalities::new_empty();
        let json: Option<Vec<u8>> = self.call(&mut state, "GenesisBuilder_get_preset", name)?;
        let json = json.ok_or("the runtime has no such preset")?;
        serde_json::from_slice(&json).map_err(|error| error.to_string())
    }

    /// The state, with the runtime in it, that the default configuration gives after `patch`.
    pub fn build(&self, patch: Value) -> Result<Storage, String> {
        let mut config = self.preset(None)?;
        json_patch::merge(&mut config, patch);
        let mut state = BasicExternalities::new_empty();
        let built: sp_genesis_builder::Result =
            self.call(&mut state, "GenesisBuilder_build_state", config.to_string())?;
        built?;
        let mut storage = state.into_storages();
        storage.top.insert(CODE.into(), self.code.into());
        Ok(storage)
    }

    fn call<Reply: Decode>(
        &self,
        state: &mut BasicExternalities,
        method: &str,
        argument: impl Encode,
    ) -> Result<Reply, String> {
        let code = RuntimeCode {
            code_fetcher: &WrappedRuntimeCode(self.code.into()),
            heap_pages: None,
            // A node's state gives the same hash, so its executor finds the runtime compiled.
            hash: sp_io::hashing::blake2_256(self.code).into(),
        };
        let (reply, _) =
            self.executor.call(state, &code, method, &argument.encode(), CallContext::Offchain);
        let reply = reply.map_err(|error| error.to_string())?;
        Reply::decode(&mut &reply[..]).map_err(|error| error.to_string())
    }
}
