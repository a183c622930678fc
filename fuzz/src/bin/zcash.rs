//! Zcash blocks and headers, and Equihash solutions of any parameters.

#![no_main]

use assay_equihash::{Params, Proof, zcash};
use assay_formats::blocks;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = blocks::zcash_header(bytes.into());
    assert!(header == bytes || header == bytes[..zcash::HEADER_LEN]);
    let _ = zcash::verify_header(zcash::Network::Testnet, &header);
    for &params in Params::ALL {
        let (input, solution) = bytes.split_at(bytes.len().saturating_sub(params.solution_len()));
        let _ = Proof { params, personalization: zcash::PERSONALIZATION, input, solution }.verify();
    }
});
