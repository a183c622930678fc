//! Mines the files behind `assay_equihash::samples` and `ZCASH_HEADER`. Takes a minute and 2 GiB of memory.

use assay_equihash::{Params, samples};
use assay_solver::{Budget, NONCE_LEN, Solver, with_nonce};
use assay_zcash::PublicNetwork;
use std::{fs, io, path::Path};

/// Every solved input that starts with `prefix`, with its solution, in the order of the nonces.
fn mine(params: Params, prefix: &[u8]) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
    let mut solver = Solver::new(params, &Budget::new(2 << 30)).expect("there is memory enough");
    (0..).map(|nonce| with_nonce(prefix, nonce)).flat_map(move |input| {
        let solutions =
            solver.solve(&assay_zcash::PERSONALIZATION, &input).expect("nothing spills");
        solutions.into_iter().map(move |solution| (input.clone(), solution))
    })
}

fn zcash_header() -> Vec<u8> {
    let version = 4_u32;
    let time = 1_700_000_000_u32;
    let easiest_testnet_bits = 0x2007_ffff_u32;
    let hashes: Vec<u8> = (0..96).collect();
    let prefix = [
        &version.to_le_bytes()[..],
        &hashes,
        &time.to_le_bytes(),
        &easiest_testnet_bits.to_le_bytes(),
    ];
    mine(Params::N200K9, &prefix.concat())
        .map(|(input, solution)| [&input[..], &assay_zcash::SOLUTION_PREFIX, &solution].concat())
        .find(|header| assay_zcash::verify_header(PublicNetwork::Testnet, header).is_ok())
        .expect("the nonces never run out")
}

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../primitives");
    let prefix: Vec<u8> = (0..=u8::MAX).cycle().take(samples::INPUT_LEN - NONCE_LEN).collect();
    fs::write(folder.join("zcash/samples/header.bin"), zcash_header())?;
    for &params in Params::ALL.iter().rev() {
        let (input, solution) = mine(params, &prefix).next().expect("the nonces never run out");
        let name = format!("equihash/samples/{}-{}.bin", params.n(), params.k());
        fs::write(folder.join(name), [input, solution].concat())?;
    }
    Ok(())
}
