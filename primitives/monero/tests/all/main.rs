//! Monero's rules, on made-up and real data.

mod encodings;
mod payments;
mod rules;
mod vectors;
