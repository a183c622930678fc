//! The commands that see and run a whole chain.

pub mod block;
pub mod call;
pub mod status;
pub mod upgrade;
