//! Fees follow how full blocks are.

use crate::{calls::remark, wasm::Chain};
use assay_runtime::RuntimeCall;
use frame_support::weights::Weight;
use pallet_transaction_payment::Multiplier;
use sp_keyring::Sr25519Keyring::Bob;

fn multiplier(chain: &mut Chain) -> Multiplier {
    chain.read("TransactionPayment", "NextFeeMultiplier").unwrap()
}

/// A call of the class of `call` that states 1.2 s of weight, and is rejected.
fn heavy(call: RuntimeCall) -> RuntimeCall {
    let weight = Weight::from_parts(1_200_000_000_000, 0);
    pallet_utility::Call::with_weight { call: Box::new(call), weight }.into()
}

#[test]
fn blocks_that_are_full_by_length_raise_the_price_of_length() {
    let chain = &mut Chain::today();
    let [first, second] = [(); 2].map(|()| chain.block(Bob, [remark(3_900_000)]).fees());
    // The weight is too small a part of the fee to account for this much.
    assert!(second > first + first / 2_000);
}

#[test]
fn blocks_that_are_full_of_operational_calls_raise_fees() {
    let chain = &mut Chain::today();
    chain.block(Bob, [heavy(frame_system::Call::set_heap_pages { pages: 0 }.into())]);
    assert!(multiplier(chain) > Multiplier::from_u32(1));
}

#[test]
fn fees_rise_with_weight_as_in_the_release_and_fall_back_to_their_lowest() {
    let [today, released] = [Chain::today(), Chain::released()].map(|mut chain| {
        chain.block(Bob, [heavy(remark(0))]);
        let risen = multiplier(&mut chain);
        for _ in 0..3 {
            chain.block(Bob, []);
        }
        assert_eq!(multiplier(&mut chain), Multiplier::from_u32(1));
        risen.to_float()
    });
    assert!(today > 1.000_5 && (today - released).abs() < 1e-6, "{today} {released}");
}
