//! Each pallet's configuration.

mod assay;
mod own;
pub mod parachain;
