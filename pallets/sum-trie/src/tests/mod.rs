mod calls;
mod depth;
mod keeping;
pub mod mock;
mod proofs;
mod witnessed;
