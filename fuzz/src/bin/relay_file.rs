//! Files of headers, and the relays' proof files.

#![no_main]

use assay_formats::{
    header_file::{RawHeader, from_reader},
    relay_proof::ProofFile,
};
use std::fmt::Debug;

fn read_and_write<Proof: ProofFile + Debug + PartialEq>(bytes: &[u8]) -> Option<Proof> {
    let proof = Proof::parse(bytes.into()).ok()?;
    let written = serde_json::to_vec(&proof.to_json().unwrap()).unwrap();
    assert_eq!(Proof::parse(written).unwrap(), proof);
    Some(proof)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = from_reader(bytes, RawHeader::zcash);
    let _ = from_reader(bytes, RawHeader::monero);
    if let Some(proof) = read_and_write::<assay_zcash::Proof>(bytes) {
        assert!(proof.verify(&[0; 32]).is_err());
    }
    if let Some(proof) = read_and_write::<assay_monero::Proof>(bytes) {
        let block =
            assay_monero::Detail { merkle_root: [0; 32], transactions: proof.height.into() };
        assert!(proof.verify(&block).is_err());
    }
});
