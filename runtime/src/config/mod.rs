//! The chain's limits and prices, and each pallet's configuration.

mod assay;
mod chain;
mod consensus;
mod fees;
mod money;
mod relays;

pub use chain::{BlockLength, BlockWeights, MAX_BLOCK_LEN, MAX_PROOF_SIZE, SLOT_MILLISECONDS};
pub use consensus::MAX_AUTHORITIES;
pub use money::{EXISTENTIAL_DEPOSIT, TOKEN_DECIMALS, TOKEN_SYMBOL, UNIT};
