use super::mock::*;
use crate::*;
use assay_sum_trie::{Digest, Native, Proof, root_of};
use sp_runtime::{
    DispatchResult,
    traits::{BlakeTwo256, Hash},
};

fn verify(ProvenClaim { root, claim, proof }: ProvenClaim<CompactProof>) -> DispatchResult {
    weigh(STRANGER, Call::verify { root, claim, proof }).0
}

#[test]
fn the_api_gives_what_the_call_takes() {
    with_trie(|| {
        fill(40);
        let [present, absent] = [3, 99].map(|number| leaf(number, 0).path);
        for query in
            [Query::Key(present), Query::Key(absent), Query::Closest(absent), Query::AtWeight(399)]
        {
            let witness = SumTrie::prove(ID, query).unwrap();
            assert_ok!(verify(witness.clone()));
            let claim_hash = BlakeTwo256::hash_of(&witness.claim);
            System::assert_last_event(
                Event::ProofVerified { who: STRANGER, root: witness.root, claim_hash }.into(),
            );
        }
        assert_eq!(
            SumTrie::prove(ID, Query::AtWeight(400)).map(drop),
            refused(Error::PositionOutOfRange)
        );
    });
}

#[test]
fn a_false_claim_is_refused_by_name() {
    with_trie(|| {
        fill(40);
        let true_leaf = leaf(3, 10);
        let witness = SumTrie::prove(ID, Query::Key(true_leaf.path)).unwrap();
        let member = |leaf: Leaf| Claim::Member { leaf: leaf.into() };
        for (claim, error) in [
            (member(leaf(3, 11)), Error::RootMismatch),
            (member(leaf(4, 10)), Error::RootMismatch),
            (member(leaf(3, u64::MAX)), Error::SumOverflow),
            (Claim::Absent { path: true_leaf.path }, Error::RootMismatch),
            (
                Claim::Closest { path: true_leaf.path.flipped(0), leaf: Some(true_leaf.into()) },
                Error::NotClosest,
            ),
            (Claim::Closest { path: true_leaf.path, leaf: None }, Error::Malformed),
            (Claim::AtWeight { position: 400, leaf: true_leaf.into() }, Error::NotAtWeight),
            (
                Claim::Member {
                    leaf: Leaf { path: true_leaf.path, value: vec![0; 20_000], weight: 10 },
                },
                Error::ProofTooLong,
            ),
        ] {
            assert_eq!(verify(ProvenClaim { claim, ..witness.clone() }), refused(error));
        }
    });
}

#[test]
fn a_foreign_trie_may_store_values_themselves() {
    with_trie(|| {
        let leaves = [(0, vec![]), (255, vec![7; 5_000])].map(|(byte, value)| Leaf {
            path: Path([byte; 32]),
            value,
            weight: 0,
        });
        for format in [Format::Sum, Format::Plain] {
            let root = root_of::<Native>(format, &leaves).unwrap();
            for (leaf, sibling) in leaves.iter().zip(leaves.iter().rev()) {
                let side_nodes: Vec<Digest> = vec![format.leaf_digest::<Native>(sibling)];
                let proof = Proof { side_nodes, other_leaf: None }.compact(format);
                assert_ok!(verify(ProvenClaim {
                    root,
                    claim: Claim::Member { leaf: leaf.clone() },
                    proof
                }));
            }
        }
    });
}
