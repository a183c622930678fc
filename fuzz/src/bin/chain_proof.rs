//! A trie proof as the chain takes it.

#![no_main]

use assay_sum_trie::{CompactProof, Native, ProvenClaim};
use codec::DecodeAll;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(ProvenClaim { root, claim, proof }) =
        ProvenClaim::<CompactProof>::decode_all(&mut &*bytes)
    else {
        return;
    };
    if let Ok(expanded) = proof.clone().expand(root.format()) {
        let _ = expanded.verify::<Native>(&root, &claim);
        assert_eq!(expanded.compact(root.format()), proof, "one proof has one encoding");
    }
});
