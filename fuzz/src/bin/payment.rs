//! Monero payments: a wallet's text, and the proof that the chain takes.

#![no_main]

use assay_formats::monero_wallet::{NetworkAddress, WalletProof};
use assay_monero::{
    PaymentProof, Prover, Transaction,
    synthetic::{Transfer, Wallet},
    wire::keccak,
};
use codec::{DecodeAll, Encode};
use std::sync::LazyLock;

static HONEST: LazyLock<PaymentProof> = LazyLock::new(|| {
    let wallet = Wallet::new(1, true);
    let transfer = Transfer::new(&[(wallet, 5), (wallet, 70)], true).unwrap();
    transfer.proof(&wallet, Prover::Sender, b"order", &[0, 2]).unwrap()
});

/// Checks the proof against a block that holds whatever transaction it has.
fn is_valid(bytes: &[u8]) -> bool {
    let Ok(proof) = PaymentProof::decode_all(&mut &bytes[..]) else { return false };
    let [prefix, base] = [&proof.prefix[..], &proof.base].map(|part| keccak(&[part]));
    proof.verify(&Transaction { prefix, base, prunable: [4; 32] }).is_ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = WalletProof::parse(bytes);
    let _ = String::from_utf8_lossy(bytes).parse::<NetworkAddress>();
    assert!(!is_valid(bytes));

    // Random bytes seldom get past the parser, so they also serve as changes to an honest proof.
    let honest = HONEST.encode();
    let mut changed = honest.clone();
    for &[high, low, mask] in bytes.as_chunks().0 {
        changed[usize::from(u16::from_be_bytes([high, low])) % honest.len()] ^= mask;
    }
    assert_eq!(is_valid(&changed), changed == honest);
});
