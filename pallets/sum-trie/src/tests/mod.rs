mod calls;
mod depth;
mod mock;
mod proofs;
