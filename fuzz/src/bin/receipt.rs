//! A snapshot's receipts and samples.

#![no_main]

use assay_snapshot::{Receipt, Sample};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(receipt) = Receipt::parse(bytes) {
        let _ = receipt.check(&receipt.key, &receipt.root, &receipt.unit);
    }
    // The corpus has a sample of this seed and count.
    let _ = Sample::read(bytes, &[0], 2);
});
