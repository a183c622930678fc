//! What the relays' headers weigh.

use assay_runtime::{
    Runtime, RuntimeCall,
    config::{BlockLength, BlockWeights},
    extensions,
};
use codec::Encode;
use frame_support::{
    dispatch::{DispatchClass::Normal, GetDispatchInfo},
    instances::Instance1,
};
use sp_runtime::traits::TransactionExtension;

/// All that a block sets aside for `call`, before any refund.
fn time_of(call: &RuntimeCall) -> u64 {
    let base = BlockWeights::get().get(Normal).base_extrinsic;
    (base + call.get_dispatch_info().call_weight + extensions(0).weight(call)).ref_time()
}

#[test]
fn a_block_takes_2_000_zcash_headers() {
    let headers = vec![vec![0; 1_487].try_into().unwrap(); 2_000].try_into().unwrap();
    let call = pallet_zcash_relay::Call::<Runtime>::submit { headers }.into();
    assert!(time_of(&call) < BlockWeights::get().get(Normal).max_extrinsic.unwrap().ref_time());
    assert!(call.encoded_size() < *BlockLength::get().max.get(Normal) as usize);
}

#[test]
fn monero_headers_weigh_at_most_a_tenth_more_than_their_hashes() {
    use pallet_randomx::VerifyRandomX;
    let batch = |len| assay_runtime::RandomX::proofs_weight(len).ref_time();
    // Several headers may have two seeds, and so take a second batch.
    for (count, hashes) in [(1, batch(1)), (32, batch(32) + batch(1))] {
        let headers = vec![vec![0; 128].try_into().unwrap(); count].try_into().unwrap();
        let time =
            time_of(&pallet_monero_relay::Call::<Runtime, Instance1>::submit { headers }.into());
        assert!(10 * time <= 11 * hashes, "{count} headers take {time}");
        assert!(time < BlockWeights::get().get(Normal).max_extrinsic.unwrap().ref_time());
    }
}
