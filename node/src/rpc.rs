//! The RPC methods that the node adds to the SDK's: account nonces, dry runs and fees.

use crate::service::{Client, Pool};
use jsonrpsee::RpcModule;
use pallet_transaction_payment_rpc::{TransactionPayment, TransactionPaymentApiServer};
use std::sync::Arc;
use substrate_frame_rpc_system::{System, SystemApiServer};

pub fn methods(client: &Arc<Client>, pool: &Arc<Pool>) -> sc_service::error::Result<RpcModule<()>> {
    let mut module = RpcModule::new(());
    module
        .merge(System::new(client.clone(), pool.clone()).into_rpc())
        .and_then(|()| module.merge(TransactionPayment::new(client.clone()).into_rpc()))
        .map_err(|clash| sc_service::Error::Application(clash.into()))?;
    Ok(module)
}
