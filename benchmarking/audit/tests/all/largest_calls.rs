//! Every call fits a block here, and on a parachain.

use assay_audit::largest_calls;
use assay_pallet_support::{extension_allowance, fits_extrinsic, list_len};
use assay_runtime::{
    Runtime, RuntimeCall,
    config::{BlockLength, BlockWeights, MAX_PROOF_SIZE},
    extensions, own_calls,
};
use codec::Encode;
use frame_support::{
    dispatch::{DispatchClass::Normal, GetDispatchInfo},
    traits::GetCallMetadata,
    weights::Weight,
};
use sp_runtime::traits::TransactionExtension;
use std::collections::BTreeSet;

fn name(call: &RuntimeCall) -> String {
    let metadata = call.get_call_metadata();
    format!("{}.{}", metadata.pallet_name, metadata.function_name)
}

#[test]
fn every_call_of_assays_own_is_listed() {
    let listed: BTreeSet<_> = largest_calls().iter().map(name).collect();
    assert_eq!(listed, BTreeSet::from_iter(own_calls()));
}

#[test]
fn every_call_at_its_largest_fits_one_extrinsic_in_time_length_and_proof_size() {
    let limit = BlockWeights::get().get(Normal).max_extrinsic.unwrap();
    for call in largest_calls() {
        let weight = call.get_dispatch_info().call_weight + extensions(0).weight(&call);
        let len = call.encoded_size() as u32;
        let name = name(&call);
        assert!(weight.all_lte(limit), "{name} takes {weight}");
        assert!(len < *BlockLength::get().max.get(Normal), "{name}");
        // A parachain's proof holds the block's own bytes too.
        assert!(weight.proof_size() + u64::from(len) < MAX_PROOF_SIZE, "{name} takes {weight}");
    }
}

#[test]
fn the_integrity_tests_leave_enough_time_for_the_extensions() {
    for call in largest_calls() {
        let allowance = extension_allowance(call.encoded_size() as u64);
        assert!(extensions(0).weight(&call).ref_time() < allowance.ref_time(), "{}", name(&call));
    }
}

#[test]
fn the_integrity_tests_count_length_and_extensions() {
    let zcash_batch_fits = |headers| {
        let len = list_len::<pallet_zcash_relay::HeaderBytes>(headers);
        fits_extrinsic::<Runtime>(Weight::zero(), len)
    };
    assert_eq!([2_000, 2_620].map(zcash_batch_fits), [true, false]);

    let limit = BlockWeights::get().get(Normal).max_extrinsic.unwrap().set_proof_size(0);
    let nearly_all = limit - limit / 50;
    assert!(fits_extrinsic::<Runtime>(nearly_all, 0));
    assert!(!fits_extrinsic::<Runtime>(nearly_all, 1 << 20));
    assert!(!fits_extrinsic::<Runtime>(limit, 0));
}
