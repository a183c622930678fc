//! What several of Assay's pallets need.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod holds;
mod limits;
mod weighing;

pub use holds::{release_up_to, still_held};
pub use limits::{extension_allowance, fits_extrinsic, list_len};
pub use weighing::{carry, metered, pass_on};
