//! What several of Assay's pallets need.

#![cfg_attr(not(feature = "std"), no_std)]

mod holds;
mod weighing;

pub use holds::{release_up_to, still_held};
pub use weighing::{carry, max_extrinsic, paying};
