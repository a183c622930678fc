//! Every call fits a block here, and on a parachain.

use assay_audit::largest_calls;
use assay_runtime::{
    RuntimeCall,
    config::{BlockLength, BlockWeights, MAX_PROOF_SIZE},
    extensions, own_calls,
};
use codec::Encode;
use frame_support::{
    dispatch::{DispatchClass::Normal, GetDispatchInfo},
    traits::GetCallMetadata,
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
