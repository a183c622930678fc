//! Zcash's rules, on made-up and real data.

mod real_blocks;
mod rules;
mod standalone;
mod vectors;
