//! Monero blocks and hashing blobs.

#![no_main]

use assay_monero::{HashingBlob, hashing_blob_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(blob) = hashing_blob_of(bytes) {
        HashingBlob::parse(&blob).expect("a block's blob is one").id();
    }
    if HashingBlob::parse(bytes).is_ok() {
        assert!(HashingBlob::parse(&[bytes, &[0]].concat()).is_err());
        assert!(HashingBlob::parse(&bytes[..bytes.len() - 1]).is_err());
    }
});
