//! The `equihash` crate's solver, as a program that is built whole, with link-time optimisation.
//!
//! Takes a prefix in hex and a number of nonces, and prints the solutions as `assay solve --json` does.

use serde_json::json;
use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let prefix = hex::decode(arguments.next().ok_or("the prefix is missing")?)?;
    let count: u64 = arguments.next().ok_or("the number of nonces is missing")?.parse()?;

    let mut nonces = 0..count;
    let mut solutions = Vec::new();
    // A call goes on to the next nonce, in the same memory, until one has solutions.
    while !nonces.is_empty() {
        let mut nonce = [0; 32];
        let found = equihash::tromp::solve_200_9(&prefix, || {
            nonce[..8].copy_from_slice(&nonces.next()?.to_le_bytes());
            Some(nonce)
        });
        let input = hex::encode([&prefix[..], &nonce].concat());
        let item = |solution| json!({"input": input, "solution": hex::encode(solution)});
        solutions.extend(found.into_iter().map(item));
    }
    println!("{}", json!({"solutions": solutions}));
    Ok(())
}
