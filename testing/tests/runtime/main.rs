//! The runtime's Wasm blob as an author, a pool and an importer run it.

mod call_limits;
#[path = "../support/calls.rs"]
mod calls;
mod fees;
mod heap;
mod metadata;
mod randomx;
mod relays;
mod validator_set;
#[path = "../support/wasm.rs"]
mod wasm;
mod zcash;
