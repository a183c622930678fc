//! Zcash blocks and headers, and Equihash solutions of any parameters.

#![no_main]

use assay_equihash::{Params, Proof};
use assay_formats::blocks;
use assay_zcash::PublicNetwork;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = blocks::zcash_header(bytes.into());
    assert!(header == bytes || header == bytes[..assay_zcash::HEADER_LEN]);
    let _ = assay_zcash::verify_header(PublicNetwork::Testnet, &header);
    for &params in Params::ALL {
        let (input, solution) = bytes.split_at(bytes.len().saturating_sub(params.solution_len()));
        let _ = Proof { params, personalization: assay_zcash::PERSONALIZATION, input, solution }
            .verify();
    }
});
