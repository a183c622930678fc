//! A snapshot's receipts and samples.

#![no_main]

use assay_snapshot::{Receipt, Sample};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Receipt::parse(bytes).and_then(|receipt| receipt.check(&receipt.root));
    if let Ok(sample) = Sample::parse(bytes)
        && let Some(first) = sample.rows.first()
    {
        let _ = sample.check(&first.receipt.root, &[0], sample.rows.len());
    }
});
