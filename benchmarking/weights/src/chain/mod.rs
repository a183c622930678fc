//! Makes the blocks of any runtime, a parachain's too, with no node.

mod accounts;
mod author;
mod interface;
mod parachain;
mod runtime;
mod state;

pub use accounts::fund;
pub use author::{Author, AuthoredBlock};
pub use cumulus_primitives_core::relay_chain::MAX_POV_SIZE;
pub use interface::Interface;
pub use parachain::Candidate;
use sp_runtime::{OpaqueExtrinsic, generic, traits::BlakeTwo256};
pub use state::{BlockState, Recording};

/// A block's header.
pub type Header = generic::Header<u32, BlakeTwo256>;
/// A block of any runtime.
pub type Block = generic::Block<Header, OpaqueExtrinsic>;
