//! Every call fits a block here, and on a parachain.

use assay_runtime::{
    RuntimeCall,
    config::{BlockLength, BlockWeights, MAX_PROOF_SIZE},
    extensions, own_calls,
};
use codec::Encode;
use frame_support::{
    BoundedVec,
    dispatch::{DispatchClass, GetDispatchInfo},
    traits::{Get, GetCallMetadata},
    weights::Weight,
};
use pallet_hash_chain::Segment;
use pallet_sum_trie::{Change, Claim, CompactProof, Format, Leaf, Path, Root};
use sp_runtime::traits::TransactionExtension;

type Runtime = assay_runtime::Runtime;

fn full<T: Clone, Limit: Get<u32>>(item: T) -> BoundedVec<T, Limit> {
    BoundedVec::truncate_from(vec![item; Limit::get() as usize])
}

fn largest_calls() -> Vec<RuntimeCall> {
    use {
        pallet_equihash::Call as Equihash, pallet_jobs::Call as Jobs,
        pallet_randomx::Call as RandomX, pallet_sum_trie::Call as SumTrie,
        pallet_validator_set::Call as ValidatorSet,
    };
    let (id, path, root) = (u64::MAX, Path::default(), Root::from_bytes(&[1; 48]).unwrap());

    let mut segments = full(Segment { iterations: 1, checkpoint: [0; 32] });
    let most: u32 = <Runtime as pallet_hash_chain::Config>::MaxIterations::get();
    segments[0].iterations += u64::from(most) - pallet_hash_chain::Segments::bound() as u64;

    let longest: u32 = <Runtime as pallet_sum_trie::Config>::MaxProofLength::get();
    let claim = Claim::Member {
        leaf: Leaf { path, value: vec![0; longest as usize - 256 * 48], weight: 0 },
    };
    let proof = CompactProof {
        depth: 256,
        empty_mask: vec![0; 32],
        side_nodes: vec![1; 256 * 48],
        other_leaf: None,
    };
    let changes = full(Change::Set(Leaf { path, value: [0; 32], weight: 0 }));
    let scheme =
        pallet_jobs::Scheme::RandomX { version: pallet_randomx::Version::V1, key: full(0) };
    let terms = pallet_jobs::Terms { scheme, difficulty: 1, reward: 1, budget: 1, max_workers: 1 };
    let share = pallet_jobs::Share { nonce: 0, solution: full(0) };
    vec![
        Equihash::verify {
            n: 200,
            k: 9,
            personalization: [0; 8],
            input: full(0),
            solution: full(0),
        }
        .into(),
        Equihash::verify_zcash_header {
            network: pallet_equihash::Network::Mainnet,
            header: full(0),
        }
        .into(),
        RandomX::verify {
            version: pallet_randomx::Version::V1,
            key: full(0),
            input: full(0),
            difficulty: 1,
        }
        .into(),
        RandomX::verify_monero_header { seed: [0; 32], hashing_blob: full(0), difficulty: 1 }
            .into(),
        RandomX::add_key { key: full(0) }.into(),
        RandomX::remove_key { key: full(0) }.into(),
        RandomX::retire_key { key: full(0) }.into(),
        pallet_hash_chain::Call::verify { start: [0; 32], segments }.into(),
        SumTrie::create { format: Format::Sum }.into(),
        SumTrie::update { id, path, value_hash: [0; 32], weight: 0 }.into(),
        SumTrie::remove { id, path }.into(),
        SumTrie::batch { id, changes, expected_root: Some(root), max_weight: Weight::MAX }.into(),
        SumTrie::seal { id, expected_root: Some(root) }.into(),
        SumTrie::destroy { id, max_pages: u32::MAX }.into(),
        SumTrie::verify { root, claim, proof }.into(),
        Jobs::create { terms, blocks: 1 }.into(),
        Jobs::submit_equihash { id, params: pallet_equihash::Params::N200K9, shares: full(share) }
            .into(),
        Jobs::submit_randomx {
            id,
            shares: full(pallet_jobs::Share { nonce: 0, solution: [0; 32] }),
        }
        .into(),
        Jobs::close { id }.into(),
        Jobs::clear { id, max_items: u32::MAX }.into(),
        Jobs::add_places { id, places: u32::MAX }.into(),
        ValidatorSet::add_validator { who: [0; 32].into() }.into(),
        ValidatorSet::remove_validator { who: [0; 32].into() }.into(),
        ValidatorSet::rotate_keys {}.into(),
        ValidatorSet::force_change { set_id: 0, finalized: 0, delay: 0 }.into(),
    ]
}

#[test]
fn every_call_at_its_largest_fits_one_extrinsic_in_time_length_and_proof_size() {
    let name = |call: &RuntimeCall| {
        format!(
            "{}.{}",
            call.get_call_metadata().pallet_name,
            call.get_call_metadata().function_name
        )
    };
    assert_eq!(largest_calls().iter().map(name).collect::<Vec<_>>(), own_calls());

    let limit = BlockWeights::get().get(DispatchClass::Normal).max_extrinsic.unwrap();
    for call in largest_calls() {
        let (weight, len) = (
            call.get_dispatch_info().call_weight + extensions(0).weight(&call),
            call.encoded_size(),
        );
        assert!(weight.all_lte(limit), "{} takes {weight}", name(&call));
        assert!(
            len < *BlockLength::get().max.get(DispatchClass::Normal) as usize,
            "{}",
            name(&call)
        );
        // A parachain's proof holds the block's own bytes too.
        assert!(
            weight.proof_size() + (len as u64) < MAX_PROOF_SIZE,
            "{} takes {weight}",
            name(&call)
        );
    }
}
