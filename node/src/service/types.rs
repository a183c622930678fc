//! The SDK's generic parts, as this node has them.

use super::{disk::RoomCheckingImport, executor::Executor};
use assay_pinning::PinningImport;
use assay_runtime::{OpaqueBlock, RuntimeApi};

pub type Client = sc_service::TFullClient<OpaqueBlock, RuntimeApi, Executor>;
pub type Pool = sc_transaction_pool::TransactionPoolHandle<OpaqueBlock, Client>;
pub type Backend = sc_service::TFullBackend<OpaqueBlock>;
pub type SelectChain = sc_consensus::LongestChain<Backend, OpaqueBlock>;
pub type GrandpaLink = sc_consensus_grandpa::LinkHalf<OpaqueBlock, Client, SelectChain>;
pub type BlockImport = PinningImport<
    OpaqueBlock,
    Client,
    RoomCheckingImport<
        sc_consensus_grandpa::GrandpaBlockImport<Backend, OpaqueBlock, Client, SelectChain>,
    >,
>;
