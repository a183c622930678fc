//! Monero's rules, on made-up and real data.

mod encodings;
mod rules;
mod vectors;
