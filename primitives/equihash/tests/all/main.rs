//! Verification, on made-up and real solutions.

mod solutions;
mod vectors;
