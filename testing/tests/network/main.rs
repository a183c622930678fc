//! What an operator sees: real slots, peers and crashes, on loopback. These take some minutes.

mod flood;
#[path = "../support/raw.rs"]
mod raw;
mod validators;
