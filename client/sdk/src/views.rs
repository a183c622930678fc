//! A pallet's view functions, which answer for its runtime API on a chain that lacks that.

use crate::{
    error::{Error, Result},
    layout,
    state::State,
};
use codec::{Decode, Encode};
use subxt::{
    ext::scale_decode::DecodeAsType,
    runtime_apis::Payload,
    view_functions::{self, Payload as _},
};

const EXECUTE: &str = "RuntimeViewFunction_execute_view_function";
const ID_LEN: usize = 32;

/// The view function for a method of a runtime API: `SumTrie.view_root` for `SumTrieApi.root`.
pub struct View<'a, Method> {
    method: &'a Method,
    pallet: &'a str,
    name: String,
    output_type: u32,
}

impl<'a, Method: Payload> View<'a, Method> {
    /// `None` if the chain has the runtime API itself, or no such view function either.
    pub fn in_place_of(method: &'a Method, state: &State) -> Option<Self> {
        let metadata = state.block.metadata_ref();
        if metadata.runtime_api_trait_by_name(method.trait_name()).is_some() {
            return None;
        }
        let pallet = method.trait_name().strip_suffix("Api")?;
        let name = format!("view_{}", method.method_name());
        let function = metadata.pallet_by_name(pallet)?.view_function_by_name(&name)?;
        Some(Self { method, pallet, output_type: function.output_ty(), name })
    }

    pub async fn call(&self, state: &State) -> Result<Method::ReturnType> {
        layout::check_exactly(state.block.metadata_ref())?;
        let encoded = state.block.view_functions().encode_args(self);
        let encoded = encoded.map_err(|error| self.incompatible(error))?;
        // The runtime takes the arguments, and gives the answer, each as one list of bytes.
        let (id, arguments) = encoded.split_at(ID_LEN);
        let request = [id, &arguments.encode()].concat();
        let reply = state.rpc.methods.state_call(EXECUTE, Some(&request), Some(state.hash()));
        let reply = state.rpc.answer(reply).await?;

        let answer = Result::<Vec<u8>, ()>::decode(&mut &reply[..]).map_err(Error::unexpected)?;
        let answer = answer.map_err(|()| self.incompatible("the runtime cannot run it"))?;
        let types = state.block.metadata_ref().types();
        DecodeAsType::decode_as_type(&mut &answer[..], self.output_type, types)
            .map_err(|error| self.incompatible(error))
    }

    fn incompatible(&self, cause: impl std::fmt::Display) -> Error {
        Error::incompatible(self.pallet_name(), self.function_name(), cause)
    }
}

impl<Method: Payload> view_functions::Payload for View<'_, Method> {
    type ArgsType = Method::ArgsType;
    type ReturnType = Method::ReturnType;

    fn pallet_name(&self) -> &str {
        self.pallet
    }

    fn function_name(&self) -> &str {
        &self.name
    }

    fn args(&self) -> &Self::ArgsType {
        self.method.args()
    }
}
