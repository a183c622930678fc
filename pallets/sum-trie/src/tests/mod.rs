mod calls;
mod depth;
mod keeping;
mod mock;
mod proofs;
