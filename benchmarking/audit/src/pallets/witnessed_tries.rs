//! Witnessed tries. The owner's copy follows each block's batches, so that every witness is fresh.

use super::sum_trie::{comb, deepest_path, set};
use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer, wide_path},
};
use assay_reference::Kind::{Carrying, Storage, Wasm};
use assay_runtime::{Runtime, RuntimeCall};
use assay_sum_trie::{Batch, MemoryTrie, Multiproof, Native, Trie};
use pallet_sum_trie::{
    Change, Digest, Format, MAX_WITNESS_LEN, Path, Root, Status, TrieId, TrieRecord, Tries,
};
use sp_runtime::DispatchResult;
use std::cell::RefCell;

type Call = pallet_sum_trie::Call<Runtime>;
type Error = pallet_sum_trie::Error<Runtime>;

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

const CALL: &str = "SumTrie.batch_witnessed";
/// These ids lie past all that a block gives out.
const WIDE_TRIE: TrieId = 1 << 32;
const DEEP_TRIE: TrieId = WIDE_TRIE + 1;
/// Their deepest leaves take about half of the most bytes in a witness.
const COMBS: u32 = 100;

/// The owner's copy of a trie.
struct OwnersCopy {
    id: TrieId,
    trie: RefCell<MemoryTrie>,
    leaves: u32,
}

impl OwnersCopy {
    fn of(id: TrieId, paths: impl Iterator<Item = Path>) -> Self {
        // Sums this large take the most bytes.
        let changes: Vec<_> = paths.map(|path| set(path, 1 << 40)).collect();
        let leaves = changes.len() as u32;
        let mut trie = MemoryTrie::new(Format::Sum);
        let filled = Batch::new(changes).and_then(|batch| trie.apply(&batch));
        filled.expect("the paths differ, and their sum fits");
        Self { id, trie: trie.into(), leaves }
    }

    fn wide(population: Population) -> Self {
        Self::of(WIDE_TRIE, (0..population.leaves).map(wide_path))
    }

    fn deep(_: Population) -> Self {
        Self::of(DEEP_TRIE, (0..COMBS).map(deepest_path).flat_map(comb))
    }

    fn prove(&self, changes: Vec<Change>) -> (Batch, Multiproof) {
        let trie = self.trie.borrow();
        let batch = Batch::new(changes).expect("the paths differ");
        let multiproof = trie.head().multiproof::<Native>(&*trie, &batch);
        (batch, multiproof.expect("the copy is whole"))
    }

    /// States the exact steps, as the client does, so that a block takes as many calls as it can.
    fn send(&self, changes: Vec<Change>) -> Transaction {
        let (batch, multiproof) = self.prove(changes.clone());
        let (_, steps) = multiproof.rehearse(&batch).expect("the witness is the copy's own");
        self.trie.borrow_mut().apply(&batch).expect("the batch was rehearsed");
        transaction(self.id, &changes, &multiproof, steps as u32)
    }
}

fn transaction(
    id: TrieId,
    changes: &[Change],
    witness: &Multiproof,
    max_steps: u32,
) -> Transaction {
    let (root, witness) = (witness.root, bounded(&witness.nodes));
    let call = Call::batch_witnessed { id, root, changes: bounded(changes), witness, max_steps };
    Transaction::new(Signer::Alice, call)
}

fn populate(population: Population) -> DispatchResult {
    for copy in [OwnersCopy::wide(population), OwnersCopy::deep(population)] {
        let trie = Trie::witnessed(copy.trie.borrow().root());
        let owner = Signer::Alice.account();
        Tries::<Runtime>::insert(
            copy.id,
            TrieRecord { owner, deposit: 0, status: Status::Open, trie },
        );
    }
    Ok(())
}

fn largest_calls() -> Vec<RuntimeCall> {
    let batch = Call::batch_witnessed {
        id: TrieId::MAX,
        root: Root::Sum(Digest::EMPTY),
        changes: full(set(Path::default(), 0)),
        witness: full(0),
        max_steps: u32::MAX,
    };
    vec![Call::create_witnessed { format: Format::Sum }.into(), batch.into()]
}

fn cases() -> Vec<Case> {
    creation().into_iter().chain(valid_batches()).chain(refused_batches()).collect()
}

fn creation() -> Vec<Case> {
    const CALL: &str = "SumTrie.create_witnessed";
    let create = |signer| Transaction::new(signer, Call::create_witnessed { format: Format::Sum });
    vec![
        Case::new((CALL, "valid", Storage), move |number| create(Signer::Funded(number))),
        Case::new((CALL, "refused for its deposit", Storage), move |number| {
            create(Signer::Poor(number)).refused(Error::InsufficientDeposit)
        }),
    ]
}

fn valid_batches() -> Vec<Case> {
    let scattered = |copy: &OwnersCopy, number: u32, count: u32| {
        let paths = (0..count).map(|index| wide_path((count * number + index) % copy.leaves));
        paths.map(|path| set(path, number.into())).collect()
    };
    let deepest = || (0..COMBS).map(deepest_path);
    vec![
        Case::with(
            (CALL, "valid, scattered over a million leaves", Wasm),
            OwnersCopy::wide,
            move |copy, number| copy.send(scattered(copy, number, 1_000)),
        ),
        Case::with((CALL, "valid, one change", Wasm), OwnersCopy::deep, |copy, number| {
            copy.send(vec![set(Path([0xff; 32]), number.into())])
        }),
        Case::with(
            (CALL, "valid, 256 levels deep", Wasm),
            OwnersCopy::deep,
            move |copy, number| {
                let remove_or_restore =
                    |path| if number % 2 == 0 { Change::Remove(path) } else { set(path, 1) };
                copy.send(deepest().take(COMBS as usize / 2).map(remove_or_restore).collect())
            },
        ),
        Case::with(
            (CALL, "valid, pairs that share 255 bits", Wasm),
            OwnersCopy::deep,
            |copy, number| {
                let paths = (0..500).map(|index| wide_path(500 * number + index));
                copy.send(
                    paths.flat_map(|path| [set(path, 1), set(path.flipped(255), 1)]).collect(),
                )
            },
        ),
    ]
}

fn refused_batches() -> Vec<Case> {
    let false_at_the_root = |population| {
        let changes = (0..COMBS).map(|comb| set(deepest_path(comb), 1)).collect();
        let (batch, mut multiproof) = OwnersCopy::deep(population).prove(changes);
        let in_a_hash = multiproof.nodes.iter().position(|byte| *byte == 7);
        multiproof.nodes[in_a_hash.expect("a leaf's value is listed")] ^= 1;
        (batch, multiproof)
    };
    vec![
        Case::with(
            (CALL, "refused at the root", Wasm),
            false_at_the_root,
            |(batch, multiproof), _| {
                transaction(DEEP_TRIE, batch.changes(), multiproof, u32::MAX)
                    .refused(Error::FalseWitness)
            },
        ),
        Case::new((CALL, "refused as stale, the longest witness", Carrying), |_| {
            let nodes = vec![0; MAX_WITNESS_LEN as usize];
            let multiproof = Multiproof { root: Root::Sum(Digest::EMPTY), nodes };
            transaction(DEEP_TRIE, &[], &multiproof, 0).refused(Error::StaleWitness)
        }),
    ]
}
