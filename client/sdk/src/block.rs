//! A block's body, which a node keeps long after its state.

use crate::{
    error::Result,
    rpc::{Bytes, Rpc},
};
use serde::Deserialize;
use serde_json::json;
use subxt::utils::H256;

#[derive(Deserialize)]
pub struct Block {
    pub extrinsics: Vec<Bytes>,
}

impl Block {
    /// `None` if the node does not have it.
    pub async fn fetch(rpc: &Rpc, hash: H256) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Reply {
            block: Block,
        }

        let reply: Option<Reply> = rpc.request("chain_getBlock", &[json!(hash)]).await?;
        Ok(reply.map(|reply| reply.block))
    }
}
