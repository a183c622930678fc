//! What a call may be, and what it pays for being decoded, weighed and carried.

use crate::{
    calls::{after_failure, batch, batch_all, remark, sudo, weightless},
    wasm::Chain,
};
use assay_runtime::{AccountId, Runtime, RuntimeCall, WASM_BINARY, config::UNIT};
use codec::Encode;
use frame_support::dispatch::{DispatchClass, DispatchInfo};
use frame_system::ConsumedWeight;
use pallet_call_limits::LimitCalls;
use pallet_transaction_payment::RuntimeDispatchInfo;
use sp_keyring::Sr25519Keyring::{Alice, Bob};
use sp_runtime::{
    traits::TransactionExtension,
    transaction_validity::{InvalidTransaction, TransactionValidityError},
};

fn nested(levels: u32, call: RuntimeCall) -> RuntimeCall {
    (0..levels).fold(call, |call, _| batch(vec![call]))
}

fn pool_refusal(chain: &mut Chain, call: RuntimeCall) -> Option<TransactionValidityError> {
    chain.validate(chain.sign(Bob, call, None)).err()
}

/// The picoseconds that a block of `call` alone is charged.
fn time_charged(chain: &mut Chain, call: RuntimeCall) -> u64 {
    chain.block(Bob, [call]);
    chain.read::<ConsumedWeight>("System", "BlockWeight").unwrap().total().ref_time()
}

#[test]
fn the_pool_refuses_a_call_of_over_sixteen_levels() {
    assert_eq!(pool_refusal(&mut Chain::today(), nested(16, remark(0))), None);
    for levels in [17, 250] {
        let chain = &mut Chain::today();
        assert!(
            pool_refusal(chain, nested(levels, remark(0))) == Some(InvalidTransaction::Call.into())
        );
    }
}

#[test]
fn the_pool_refuses_a_call_that_decodes_to_more_than_a_block() {
    for calls in [17_000, 60_000] {
        let chain = &mut Chain::today();
        let refusal = pool_refusal(chain, weightless(batch(vec![remark(0); calls])));
        assert_eq!(refusal, Some(InvalidTransaction::ExhaustsResources.into()));
    }
}

#[test]
fn an_author_cannot_pass_the_limits_with_unsigned_calls() {
    let chain = &mut Chain::today();
    assert_eq!(chain.bare_calls_taken(vec![nested(17, remark(0))]), 0);
    let over_half_a_block = weightless(batch(vec![remark(0); 12_000]));
    let chain = &mut Chain::today();
    assert!(chain.bare_calls_taken(vec![over_half_a_block.clone(); 3]) == 1);
}

#[test]
fn a_mandatory_inherent_is_exempt_from_the_limits() {
    type Limits = LimitCalls<Runtime, ()>;
    let too_deep = nested(17, remark(0));
    for (class, verdict) in [
        (DispatchClass::Mandatory, Ok(())),
        (DispatchClass::Operational, Err(InvalidTransaction::Call.into())),
        (DispatchClass::Normal, Err(InvalidTransaction::Call.into())),
    ] {
        let info = DispatchInfo { class, ..DispatchInfo::default() };
        let len = too_deep.encoded_size();
        assert_eq!(Limits::bare_validate(&too_deep, &info, len).map(drop), verdict);
        assert_eq!(Limits::bare_validate_and_prepare(&too_deep, &info, len), verdict);
    }
}

#[test]
fn the_longest_remark_that_the_pool_takes_fits_a_block() {
    let chain = &mut Chain::today();
    let lengths: Vec<usize> = (3_900_000..3_940_000).collect();
    let taken = lengths.partition_point(|len| pool_refusal(chain, remark(*len)).is_none());
    assert_eq!(chain.try_block(Bob, [remark(lengths[taken - 1])]).unwrap().included, 1);
}

#[test]
fn calls_that_never_run_are_paid_for() {
    let hidden_by_weight = |calls| weightless(batch(calls));
    for wrap in [hidden_by_weight as fn(_) -> _, after_failure] {
        let chain = &mut Chain::today();
        let [few, many] =
            [1, 10_001].map(|count| time_charged(chain, wrap(vec![remark(0); count])));
        // No machine decodes a call four times over in a tenth of a microsecond.
        assert!(many > few + 10_000 * 100_000);
    }
}

#[test]
fn each_level_pays_for_weighing_all_that_it_holds() {
    let chain = &mut Chain::today();
    let mut cost_of_levels = |count| {
        let unrun = || after_failure(vec![remark(0); count]);
        time_charged(chain, nested(14, unrun())) - time_charged(chain, unrun())
    };
    assert!(cost_of_levels(10_000) > cost_of_levels(1));
}

#[test]
fn the_fee_that_is_quoted_is_the_fee_that_is_paid() {
    let mut chain = Chain::today();
    let call = weightless(batch(vec![remark(0); 1_000]));
    let transaction = chain.sign(Bob, call.clone(), None);
    let arguments = (&transaction, transaction.encoded_size() as u32);
    let quote: RuntimeDispatchInfo<u128> =
        chain.call("TransactionPaymentApi_query_info", arguments).unwrap();
    assert_eq!(chain.block(Bob, [call]).fees(), quote.partial_fee);
    // A thousand decoded calls take 240,000 bytes of the block.
    assert!(quote.partial_fee > UNIT / 100 * 24);
}

#[test]
fn real_use_is_within_the_limits() {
    let transfer = |number: u32| {
        let dest = AccountId::new(sp_io::hashing::blake2_256(&number.encode())).into();
        pallet_balances::Call::transfer_keep_alive { dest, value: UNIT }.into()
    };
    let code = WASM_BINARY.unwrap().to_vec();
    let mut chain = Chain::today();
    for call in [
        batch_all((0..1_000).map(transfer).collect()),
        sudo((0..6).fold(remark(0), |call, _| batch_all(vec![call]))),
        sudo(batch_all(vec![remark(2 << 20)])),
        sudo(frame_system::Call::set_code_without_checks { code }),
    ] {
        assert!(chain.validate(chain.sign(Alice, call.clone(), None)).is_ok());
        assert_eq!(chain.block(Alice, [call]).errors(), []);
    }
}
