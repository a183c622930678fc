//! The RPC methods that the node adds to the SDK's: account nonces, dry runs, fees, finality and host functions.

use super::types::{Backend, Client, Pool};
use assay_reference::HostFunctions;
use assay_runtime::{BlockNumber, OpaqueBlock};
use jsonrpsee::RpcModule;
use pallet_transaction_payment_rpc::{TransactionPayment, TransactionPaymentApiServer};
use sc_consensus_grandpa::{
    FinalityProofProvider, GrandpaJustificationStream, SharedAuthoritySet, SharedVoterState,
};
use sc_consensus_grandpa_rpc::{Grandpa, GrandpaApiServer};
use sc_executor::sp_wasm_interface::HostFunctions as _;
use sc_rpc::SubscriptionTaskExecutor;
use sc_service::error::Result;
use sp_core::H256;
use std::sync::Arc;
use substrate_frame_rpc_system::{System, SystemApiServer};

/// What the methods answer from.
pub struct Methods {
    pub client: Arc<Client>,
    pub pool: Arc<Pool>,
    pub authorities: SharedAuthoritySet<H256, BlockNumber>,
    pub voter_state: SharedVoterState,
    pub justifications: GrandpaJustificationStream<OpaqueBlock>,
    pub finality_proofs: Arc<FinalityProofProvider<Backend, OpaqueBlock>>,
}

impl Methods {
    pub fn build(&self, subscriptions: SubscriptionTaskExecutor) -> Result<RpcModule<()>> {
        let finality = Grandpa::new(
            subscriptions,
            self.authorities.clone(),
            self.voter_state.clone(),
            self.justifications.clone(),
            self.finality_proofs.clone(),
        );
        let mut module = RpcModule::new(());
        module
            .merge(System::new(self.client.clone(), self.pool.clone()).into_rpc())
            .and_then(|()| module.merge(TransactionPayment::new(self.client.clone()).into_rpc()))
            .and_then(|()| module.merge(finality.into_rpc()))
            .and_then(|()| {
                module.register_method("assay_hostFunctions", |_, _, _| host_functions())
            })
            .map_err(|clash| sc_service::Error::Application(clash.into()))?;
        Ok(module)
    }
}

/// The names that a runtime may import.
fn host_functions() -> Vec<String> {
    HostFunctions::host_functions().iter().map(|function| function.name().into()).collect()
}
