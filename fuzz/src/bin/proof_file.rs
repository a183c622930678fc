//! Proof files in JSON and gob, and with them all that DATA may hold.

#![no_main]

use assay_formats::{
    data::Data,
    hash_chain_file::HashChainFile,
    proof_file::{ProofFile, Statement},
};
use assay_sum_trie::{Path, Root};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Data::parse(bytes.into()).and_then(Data::into_bytes);
    let _ = HashChainFile::parse(bytes.into()).map(|file| file.proof().iterations());

    // A JSON file is read no further than its root, unless that is the one expected.
    let file = serde_json::from_slice::<serde_json::Value>(bytes).unwrap_or_default();
    let stated = file["root"].as_str().and_then(|root| assay_formats::data::from_hex(root).ok());
    let roots = stated.into_iter().chain([vec![1; 32], vec![1; 48]]);
    for root in roots.filter_map(|root| Root::from_bytes(&root)) {
        let path = Path::of(b"alice");
        let member = Statement::Member { path, value: vec![7; 32], weight: Some(1) };
        for statement in
            [member, Statement::Absent(path), Statement::Closest(path), Statement::AtWeight(0)]
        {
            let _ = ProofFile::parse(bytes.into(), root).and_then(|file| file.verify(statement));
        }
    }
});
