//! Sum tries. No two calls of a block touch the same deep pages.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer, wide_path},
};
use assay_reference::Kind::{Carrying, Storage, Wasm};
use assay_runtime::{Runtime, RuntimeCall, RuntimeOrigin, SumTrie};
use assay_sum_trie::{Digest, MAX_DEPTH, Native, Proof};
use frame_support::{traits::Get, weights::Weight};
use pallet_sum_trie::{
    Change, Claim, CompactProof, Config, Format, Leaf, Path, ProvenClaim, Root, TrieId,
};
use sp_runtime::DispatchResult;
use std::convert::identity;

type Call = pallet_sum_trie::Call<Runtime>;
type Error = pallet_sum_trie::Error<Runtime>;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// A trie of hashed keys, of weight 1 each.
const WIDE_TRIE: TrieId = 0;
/// A trie of combs, each of which branches at every level below its first [`COMB_ROOT_DEPTH`].
const DEEP_TRIE: TrieId = 1;
/// Each funded account owns the empty trie whose id is this plus its own number.
const FIRST_EMPTY_TRIE: TrieId = 2;
const COMB_ROOT_DEPTH: usize = 12;
const WRONG_ROOT: Root = Root::Plain([1; 32]);

fn populate(population: Population) -> DispatchResult {
    let origin = |signer: Signer| RuntimeOrigin::signed(signer.account());
    let owners = (0..population.signers).map(Signer::Funded);
    for owner in [Signer::Alice; 2].into_iter().chain(owners) {
        SumTrie::create(origin(owner), Format::Sum)?;
    }
    let insert = |id: TrieId, paths: &[Path]| {
        let changes: Vec<_> = paths.iter().map(|path| set(*path, 1)).collect();
        let result =
            SumTrie::batch(origin(Signer::Alice), id, bounded(&changes), None, Weight::MAX);
        result.map_err(|failure| failure.error)
    };

    let mut paths: Vec<_> = (0..population.leaves).map(wide_path).collect();
    paths.sort_unstable();
    for some in paths.chunks(1_000) {
        insert(WIDE_TRIE, some)?;
    }
    for deepest in (0..population.combs).map(deepest_path) {
        insert(DEEP_TRIE, &comb(deepest).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// The paths of the comb around `deepest`.
pub fn comb(deepest: Path) -> impl Iterator<Item = Path> {
    (COMB_ROOT_DEPTH..MAX_DEPTH).map(move |depth| deepest.flipped(depth)).chain([deepest])
}

fn deep_sum(population: &Population) -> u64 {
    let leaves_of_a_comb = MAX_DEPTH - COMB_ROOT_DEPTH + 1;
    u64::from(population.combs) * leaves_of_a_comb as u64
}

pub fn set(path: Path, weight: u64) -> Change {
    Change::Set(Leaf { path, value: [7; 32], weight })
}

/// The path of a comb's deepest leaf. Combs part within their first levels.
pub fn deepest_path(comb: u32) -> Path {
    let mut path = Path::default();
    path.0[..4].copy_from_slice(&comb.reverse_bits().to_be_bytes());
    path
}

fn max_proof_length() -> usize {
    <<Runtime as Config>::MaxProofLength as Get<u32>>::get() as usize
}

fn largest_calls() -> Vec<RuntimeCall> {
    let id = TrieId::MAX;
    let path = Path::default();
    let digest = Digest { hash: [1; 32], sum: 1, count: 1 };
    let expected_root = Some(Root::Sum(digest));
    let value = vec![0; max_proof_length() - MAX_DEPTH * Format::Sum.digest_len()];
    let claim = Claim::Member { leaf: Leaf { path, value, weight: 0 } };
    let proof = Proof { side_nodes: vec![digest; MAX_DEPTH], other_leaf: None };
    vec![
        Call::create { format: Format::Sum }.into(),
        Call::update { id, path, value_hash: [0; 32], weight: 0 }.into(),
        Call::remove { id, path }.into(),
        Call::batch { id, changes: full(set(path, 0)), expected_root, max_weight: Weight::MAX }
            .into(),
        Call::seal { id, expected_root }.into(),
        Call::destroy { id, max_pages: u32::MAX }.into(),
        Call::verify { root: Root::Sum(digest), claim, proof: proof.compact(Format::Sum) }.into(),
    ]
}

fn cases() -> Vec<Case> {
    [lifetime(), single_changes(), batches(), proofs()].into_iter().flatten().collect()
}

fn lifetime() -> Vec<Case> {
    let create = |signer| Transaction::new(signer, Call::create { format: Format::Sum });
    let own_trie = |number: u32| FIRST_EMPTY_TRIE + u64::from(number);
    let seal = move |number, expected_root| {
        Transaction::new(Signer::Funded(number), Call::seal { id: own_trie(number), expected_root })
    };
    let destroy = |signer, id, max_pages| Transaction::new(signer, Call::destroy { id, max_pages });
    vec![
        Case::new(("SumTrie.create", "valid", Storage), move |number| {
            create(Signer::Funded(number))
        }),
        Case::new(("SumTrie.create", "refused for its deposit", Storage), move |number| {
            create(Signer::Poor(number)).refused(Error::InsufficientDeposit)
        }),
        Case::new(("SumTrie.seal", "valid", Storage), move |number| {
            seal(number, Some(Root::Sum(Digest::EMPTY)))
        }),
        Case::new(("SumTrie.seal", "refused for its root", Storage), move |number| {
            seal(number, Some(WRONG_ROOT)).refused(Error::UnexpectedRoot)
        }),
        Case::new(("SumTrie.destroy", "valid, the most pages", Storage), move |_| {
            destroy(Signer::Alice, WIDE_TRIE, u32::MAX)
        }),
        Case::new(("SumTrie.destroy", "valid, the last step", Storage), move |number| {
            destroy(Signer::Funded(number), own_trie(number), 0)
        }),
        Case::new(("SumTrie.destroy", "refused at the last check", Storage), move |number| {
            destroy(Signer::Funded(number), WIDE_TRIE, 0).refused(Error::NotOwner)
        }),
    ]
}

fn single_changes() -> Vec<Case> {
    let update = |id, path, weight| {
        Transaction::new(Signer::Alice, Call::update { id, path, value_hash: [8; 32], weight })
    };
    let remove = |id, path| Transaction::new(Signer::Alice, Call::remove { id, path });
    vec![
        Case::new(("SumTrie.update", "valid, 256 levels deep", Storage), move |comb| {
            update(DEEP_TRIE, deepest_path(comb), 2)
        }),
        Case::new(("SumTrie.update", "valid, in the wide trie", Storage), move |number| {
            update(WIDE_TRIE, wide_path(number), 2)
        }),
        Case::with(
            ("SumTrie.update", "refused at the root, by its sum", Storage),
            identity,
            move |population, number| {
                update(
                    DEEP_TRIE,
                    deepest_path(number % population.combs),
                    u64::MAX - deep_sum(population) + 2,
                )
                .refused(Error::SumOverflow)
            },
        ),
        Case::new(("SumTrie.remove", "valid, 256 levels deep", Storage), move |comb| {
            remove(DEEP_TRIE, deepest_path(comb))
        }),
        Case::with(
            ("SumTrie.remove", "refused at the deepest page", Storage),
            identity,
            move |population, number| {
                remove(DEEP_TRIE, deepest_path(number % population.combs).flipped(254).flipped(255))
                    .refused(Error::LeafNotFound)
            },
        ),
    ]
}

fn batches() -> Vec<Case> {
    const CALL: &str = "SumTrie.batch";
    // Each size is about the most whose pages fit the proof size of a batch.
    let batch = |changes: Vec<Change>, expected_root| {
        Transaction::new(
            Signer::Alice,
            Call::batch {
                id: WIDE_TRIE,
                changes: bounded(&changes),
                expected_root,
                max_weight: Weight::MAX,
            },
        )
    };
    let scattered = |population: &Population, number: u32| {
        (0..240)
            .map(|index| set(wide_path((240 * number + index) % population.leaves), 2))
            .collect::<Vec<_>>()
    };
    let new_path = |number: u32| wide_path(u32::MAX - number);
    let twins = move |number: u32| {
        (0..14)
            .map(move |index| new_path(14 * number + index))
            .flat_map(|path| [set(path, 1), set(path.flipped(255), 1)])
            .collect()
    };
    let packed = move |number: u32| {
        let neighbour = |index: u32| {
            let mut path = new_path(number);
            path.0[4..6].copy_from_slice(&((index << 3) as u16).to_be_bytes());
            set(path, 1)
        };
        (0..<<Runtime as Config>::MaxBatchChanges as Get<u32>>::get()).map(neighbour).collect()
    };
    vec![
        Case::with(
            (CALL, "valid, scattered over the wide trie", Storage),
            identity,
            move |population, number| batch(scattered(population, number), None),
        )
        .sustained(),
        Case::new((CALL, "valid, pairs that share 255 bits", Storage), move |number| {
            batch(twins(number), None)
        }),
        Case::new((CALL, "valid, the most changes", Wasm), move |number| {
            batch(packed(number), None)
        }),
        Case::with((CALL, "refused for its root", Storage), identity, move |population, number| {
            batch(scattered(population, number), Some(WRONG_ROOT)).refused(Error::UnexpectedRoot)
        }),
    ]
}

/// A closest proof with a side node at every level. It holds for the challenge that always turns left.
pub fn deepest_proof(value_len: usize, challenge: Path) -> ProvenClaim<CompactProof> {
    let leaf = Leaf { path: Path::default(), value: vec![7; value_len], weight: 1 };
    let side_nodes = vec![Digest { hash: [7; 32], sum: 1, count: 1 }; MAX_DEPTH];
    let climb = |below, side| Format::Sum.inner_digest::<Native>(&below, side);
    let top = side_nodes.iter().try_fold(Format::Sum.leaf_digest::<Native>(&leaf), climb);
    ProvenClaim {
        root: top.map_or(WRONG_ROOT, Root::Sum),
        claim: Claim::Closest { path: challenge, leaf: Some(leaf) },
        proof: Proof { side_nodes, other_leaf: None }.compact(Format::Sum),
    }
}

/// About the longest value that leaves room for the deepest proof.
pub fn longest_value() -> usize {
    max_proof_length() - (MAX_DEPTH + 4) * Format::Sum.digest_len()
}

fn proofs() -> Vec<Case> {
    const CALL: &str = "SumTrie.verify";
    let deepest = |value_len: usize, challenge: Path| {
        let ProvenClaim { root, claim, proof } = deepest_proof(value_len, challenge);
        Call::verify { root, claim, proof }
    };
    let send = |call: &Call, number| Transaction::new(Signer::Funded(number), call.clone());
    vec![
        Case::with(
            (CALL, "valid, 256 levels deep", Wasm),
            move |_| deepest(32, Path::default()),
            send,
        ),
        Case::with(
            (CALL, "valid, the longest value", Carrying),
            move |_| deepest(longest_value(), Path::default()),
            send,
        ),
        Case::with(
            (CALL, "refused at the last check", Wasm),
            move |_| deepest(32, Path::default().flipped(0)),
            move |call, number| send(call, number).refused(Error::NotClosest),
        ),
    ]
}
