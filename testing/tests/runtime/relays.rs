//! What the relays' headers weigh.

use crate::{calls, wasm::Chain};
use assay_runtime::{
    Runtime, RuntimeCall, RuntimeEvent,
    config::{BlockLength, BlockWeights},
    extensions,
};
use assay_solver::{Budget, Solver};
use assay_zcash::{Network, PERSONALIZATION, synthetic::Builder};
use codec::{Decode, Encode};
use frame_support::{
    dispatch::{DispatchClass::Normal, GetDispatchInfo},
    instances::Instance1,
    view_functions::{ViewFunction, ViewFunctionDispatchError},
};
use sp_keyring::Sr25519Keyring::Alice;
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

#[test]
fn one_zcash_header_is_charged_under_100_kb_of_proof_and_more_for_each_fork() {
    let mut solver = Solver::new(assay_equihash::Params::N48K5, &Budget::new(1 << 24)).unwrap();
    let mut mine = |builder: &mut Builder, root| {
        let mut solve = |input: &[u8]| solver.solve(&PERSONALIZATION, input).unwrap();
        builder.mine(builder.tip().time + 1, [root; 32], &mut solve).unwrap()
    };
    let mut builder = Builder::new(Network::regtest(), 1_000, 100);
    let chain = &mut Chain::today();
    let start = pallet_zcash_relay::Call::<Runtime>::start { checkpoint: builder.checkpoint() };
    assert_eq!(chain.block(Alice, [calls::sudo(start)]).errors(), []);
    let mut charge_for = |header: Vec<u8>| {
        let headers = vec![header.try_into().unwrap()].try_into().unwrap();
        let call = pallet_zcash_relay::Call::<Runtime>::submit { headers }.into();
        match chain.block(Alice, [call]).events.pop().unwrap() {
            RuntimeEvent::System(frame_system::Event::ExtrinsicSuccess { dispatch_info }) => {
                dispatch_info.weight.proof_size()
            }
            other => panic!("{other:?}"),
        }
    };

    let rival = mine(&mut builder.clone(), 1);
    let without_forks = charge_for(mine(&mut builder, 0));
    assert!(without_forks < 100_000, "{without_forks}");
    charge_for(rival);
    assert!(charge_for(mine(&mut builder, 0)) > without_forks);

    type View = pallet_zcash_relay::ViewStatusViewFunction<Runtime, ()>;
    let answer: Result<Vec<u8>, ViewFunctionDispatchError> =
        chain.call("RuntimeViewFunction_execute_view_function", (View::id(), [0_u8])).unwrap();
    let status = Option::<pallet_zcash_relay::Status>::decode(&mut &answer.unwrap()[..]).unwrap();
    assert_eq!(status.unwrap().height, 1_002);
}
