//! Both relays' headers and transactions.

#![no_main]

use assay_header_chain::Rules;

fn zcash(bytes: &[u8]) {
    use assay_zcash::{Context, Network, Transaction, synthetic::Builder};
    for network in [Network::regtest(), Network::testnet()] {
        let checkpoint = Builder::new(network, 5_000_000, 1 << 30).checkpoint();
        let context = Context { network: &checkpoint.network, now: u64::MAX };
        if let Ok((_, header)) = context.parse(bytes) {
            let _ = context.check(&header, checkpoint.height + 1, &checkpoint.history);
        }
    }
    if let Ok(transaction) = Transaction::parse(bytes) {
        assert!(transaction.txid().is_ok() || bytes.len() == 64);
        assert_ne!(transaction.output(1), Err(assay_zcash::Error::MalformedTransaction));
    }
    // The chain takes these bytes without parsing all of them.
    if let Ok(unchecked) = bytes.to_vec().try_into() {
        let transaction = Transaction::Whole(unchecked);
        let _ = (transaction.txid(), transaction.output(u32::MAX), transaction.output(0));
    }
}

fn monero(bytes: &[u8]) {
    use assay_monero::{Context, Network, Transaction, synthetic::Builder};
    let checkpoint = Builder::new(70, 1 << 30).checkpoint(Network::regtest());
    let context = Context { network: &checkpoint.network, seeds: &checkpoint.seeds, now: u64::MAX };
    if let Ok((_, header)) = context.parse(bytes) {
        let _ = context.check(&header, checkpoint.height + 1, &checkpoint.history);
    }
    let _ = Transaction::from_pruned(bytes, [0; 32]);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    zcash(bytes);
    monero(bytes);
});
