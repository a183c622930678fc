//! Valid proofs for tests and benchmarks.
//!
//! `cargo run --release -p assay-solver --example samples` mines them again.

use crate::{Params, Proof};

/// The length of each sample's input. It is the slowest to verify: the longest whose counter runs
/// into a second BLAKE2b block, so that every leaf costs two compressions.
pub const INPUT_LEN: usize = 1023;

/// A valid proof under Zcash's personalisation.
pub fn proof(params: Params) -> Proof<'static> {
    let file: &[u8] = match params {
        Params::N200K9 => include_bytes!("../samples/200-9.bin"),
        Params::N144K5 => include_bytes!("../samples/144-5.bin"),
        Params::N192K7 => include_bytes!("../samples/192-7.bin"),
        Params::N96K5 => include_bytes!("../samples/96-5.bin"),
        Params::N48K5 => include_bytes!("../samples/48-5.bin"),
    };
    let (input, solution) = file.split_at(INPUT_LEN);
    Proof { params, personalization: *b"ZcashPoW", input, solution }
}
