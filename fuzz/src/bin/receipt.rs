//! A snapshot's receipts and samples.

#![no_main]

use assay_snapshot::{Receipt, Sample};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for receipt in Receipt::parse_all(bytes).unwrap_or_default() {
        let _ = receipt.check(&receipt.key, &receipt.root, &receipt.unit);
    }
    // The corpus has a sample of this seed and count.
    let _ = Sample::read(bytes, &[0], 2);
});
