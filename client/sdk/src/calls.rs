//! The calls of Assay's pallets, made from the primitives' types. [`runtime::tx()`] has all the others.

use crate::generated::{
    AccountId, Balance, Weight,
    runtime::{
        self,
        equihash::calls as equihash,
        hash_chain::calls as hash_chain,
        jobs::calls as jobs,
        random_x::calls as randomx,
        runtime_types::{
            assay_job::share::Share as SentShare, pallet_randomx::batch::Claim as RandomXClaim,
        },
        snapshots::calls as snapshots,
        sudo::calls::Sudo,
        sum_trie::calls as sum_trie,
        tx, validator_set,
    },
};
use assay_equihash::Params;
use assay_job::{JobId, RandomXShare, Share, Terms};
use assay_monero::SeedHash;
use assay_randomx::{Input, Key, Version};
use assay_sum_trie::{Change, Claim, CompactProof, Format, Leaf, Multiproof, Path, Root};
use assay_work::Difficulty;
use assay_zcash::PublicNetwork;
use subxt::utils::Static;

/// A call with its `Arguments`, ready to be signed.
pub type Call<Arguments> = subxt::transactions::StaticPayload<Arguments>;

/// Names a trie.
pub type TrieId = sum_trie::update::Id;

/// Names a series of published roots.
pub type SeriesId = snapshots::publish::Series;

/// Has the sudo key dispatch `call` as root.
pub fn sudo(call: runtime::Call) -> Call<Sudo> {
    // The hash of this call's type covers every pallet. Encoding finds the one call in it by name.
    tx().sudo().sudo(call).unvalidated()
}

/// Checks an Equihash solution.
pub fn verify_equihash(proof: &assay_equihash::Proof<'_>) -> Call<equihash::Verify> {
    let assay_equihash::Proof { params, personalization, input, solution } = *proof;
    tx().equihash().verify(params.n(), params.k(), personalization, input.into(), solution.into())
}

/// Checks a Zcash header.
pub fn verify_zcash_header(
    network: PublicNetwork,
    header: &[u8],
) -> Call<equihash::VerifyZcashHeader> {
    tx().equihash().verify_zcash_header(Static(network), header.into())
}

/// Checks a RandomX hash against a difficulty.
pub fn verify_randomx(proof: &assay_randomx::Proof<'_>) -> Call<randomx::Verify> {
    let key = proof.key.bytes().into();
    let input = proof.input.bytes().into();
    tx().random_x().verify(Static(proof.version), key, input, proof.difficulty.get())
}

/// Checks up to [`MAX_BATCH_LEN`](assay_randomx::MAX_BATCH_LEN) RandomX hashes under one key, each
/// against its difficulty.
pub fn verify_randomx_batch(
    version: Version,
    key: Key<'_>,
    claims: &[(Input<'_>, Difficulty)],
) -> Call<randomx::VerifyBatch> {
    let sent = |(input, difficulty): &(Input<'_>, Difficulty)| RandomXClaim {
        input: input.bytes().into(),
        difficulty: difficulty.get(),
    };
    let claims = claims.iter().map(sent).collect();
    tx().random_x().verify_batch(Static(version), key.bytes().into(), claims)
}

/// Checks a Monero block's hashing blob.
pub fn verify_monero_header(
    seed: &SeedHash,
    hashing_blob: &[u8],
    difficulty: Difficulty,
) -> Call<randomx::VerifyMoneroHeader> {
    tx().random_x().verify_monero_header(*seed, hashing_blob.into(), difficulty.get())
}

/// Makes a RandomX key active, through sudo.
pub fn add_key(key: Key<'_>) -> Call<Sudo> {
    sudo(runtime::Call::RandomX(runtime::random_x::Call::add_key { key: key.bytes().into() }))
}

/// Removes a RandomX key, through sudo.
pub fn remove_key(key: Key<'_>) -> Call<Sudo> {
    sudo(runtime::Call::RandomX(runtime::random_x::Call::remove_key { key: key.bytes().into() }))
}

/// Has a RandomX key take no new jobs, through sudo.
pub fn retire_key(key: Key<'_>) -> Call<Sudo> {
    sudo(runtime::Call::RandomX(runtime::random_x::Call::retire_key { key: key.bytes().into() }))
}

/// Makes an active RandomX key resident after its notice period, through sudo.
pub fn set_resident_key(key: Key<'_>) -> Call<Sudo> {
    let key = key.bytes().into();
    sudo(runtime::Call::RandomX(runtime::random_x::Call::set_resident_key { key }))
}

/// Makes the resident RandomX key an ordinary one, through sudo.
pub fn clear_resident_key() -> Call<Sudo> {
    sudo(runtime::Call::RandomX(runtime::random_x::Call::clear_resident_key))
}

/// Lets proofs and jobs use RandomX v2, through sudo.
pub fn enable_randomx_v2() -> Call<Sudo> {
    sudo(runtime::Call::RandomX(runtime::random_x::Call::enable_v2))
}

/// Checks a chain of recursive SHA-256.
pub fn verify_hash_chain(proof: &assay_hash_chain::Proof<'_>) -> Call<hash_chain::Verify> {
    tx().hash_chain().verify(proof.start, proof.segments.iter().copied().map(Static).collect())
}

/// Creates an empty trie.
pub fn create_trie(format: Format) -> Call<sum_trie::Create> {
    tx().sum_trie().create(Static(format))
}

/// Inserts or replaces one leaf.
pub fn update_trie(id: TrieId, leaf: Leaf) -> Call<sum_trie::Update> {
    tx().sum_trie().update(id, Static(leaf.path), leaf.value, leaf.weight)
}

/// Removes one leaf.
pub fn remove_from_trie(id: TrieId, path: Path) -> Call<sum_trie::Remove> {
    tx().sum_trie().remove(id, Static(path))
}

/// Makes all of `changes` or none, within `max_weight`.
pub fn batch(
    id: TrieId,
    changes: &[Change],
    expected_root: Option<Root>,
    max_weight: Weight,
) -> Call<sum_trie::Batch> {
    let changes = changes.iter().copied().map(Static).collect();
    tx().sum_trie().batch(id, changes, expected_root.map(Static), max_weight)
}

/// Ends all changes to a trie.
pub fn seal_trie(id: TrieId, expected_root: Option<Root>) -> Call<sum_trie::Seal> {
    tx().sum_trie().seal(id, expected_root.map(Static))
}

/// Deletes up to `max_pages` of a trie, and the trie with its last page.
pub fn destroy_trie(id: TrieId, max_pages: u32) -> Call<sum_trie::Destroy> {
    tx().sum_trie().destroy(id, max_pages)
}

/// Checks a trie proof against any root.
pub fn verify_trie_proof(root: Root, claim: Claim, proof: CompactProof) -> Call<sum_trie::Verify> {
    tx().sum_trie().verify(Static(root), Static(claim), Static(proof))
}

/// Creates an empty trie of which the chain keeps only the root.
pub fn create_witnessed_trie(format: Format) -> Call<sum_trie::CreateWitnessed> {
    tx().sum_trie().create_witnessed(Static(format))
}

/// Makes all of `changes` to a witnessed trie or none, within `max_steps`.
pub fn batch_witnessed(
    id: TrieId,
    changes: &[Change],
    witness: Multiproof,
    max_steps: u32,
) -> Call<sum_trie::BatchWitnessed> {
    let changes = changes.iter().copied().map(Static).collect();
    tx().sum_trie().batch_witnessed(id, Static(witness.root), changes, witness.nodes, max_steps)
}

/// Opens a series whose snapshots each stay for at least `retention` seconds.
pub fn open_series(retention: u64) -> Call<snapshots::Open> {
    tx().snapshots().open(retention)
}

/// Adds a root to a series.
pub fn publish_root(
    series: SeriesId,
    root: Root,
    label: &str,
    unit: snapshots::publish::Unit,
) -> Call<snapshots::Publish> {
    tx().snapshots().publish(series, Static(root), label.into(), unit)
}

/// Deletes the oldest snapshot of a series, which is at `index`.
pub fn prune_snapshot(series: SeriesId, index: u32) -> Call<snapshots::Prune> {
    tx().snapshots().prune(series, index)
}

/// Deletes a series that has no snapshots.
pub fn close_series(series: SeriesId) -> Call<snapshots::Close> {
    tx().snapshots().close(series)
}

/// Checks a trie proof against a published root.
pub fn verify_published_proof(
    series: SeriesId,
    index: u32,
    claim: Claim,
    proof: CompactProof,
) -> Call<snapshots::Verify> {
    tx().snapshots().verify(series, index, Static(claim), Static(proof))
}

/// Opens a job that takes shares for so many `blocks`.
pub fn create_job(terms: Terms<Balance>, blocks: u32) -> Call<jobs::Create> {
    tx().jobs().create(Static(terms), blocks)
}

/// Claims the reward for Equihash shares, whose nonces must rise.
pub fn submit_equihash(id: JobId, params: Params, shares: &[Share]) -> Call<jobs::SubmitEquihash> {
    let sent = |share: &Share| SentShare { nonce: share.nonce, solution: share.solution.to_vec() };
    tx().jobs().submit_equihash(id, Static(params), shares.iter().map(sent).collect())
}

/// Claims the reward for RandomX shares, whose nonces must rise.
pub fn submit_randomx(id: JobId, shares: &[RandomXShare]) -> Call<jobs::SubmitRandomx> {
    let sent = |share: &RandomXShare| SentShare { nonce: share.nonce, solution: share.solution };
    tx().jobs().submit_randomx(id, shares.iter().map(sent).collect())
}

/// Lets more workers into a job.
pub fn add_places(id: JobId, places: u32) -> Call<jobs::AddPlaces> {
    tx().jobs().add_places(id, places)
}

/// Seals a job that is over, and returns what was not paid.
pub fn close_job(id: JobId) -> Call<jobs::Close> {
    tx().jobs().close(id)
}

/// Deletes up to `max_items` of a closed job, and the job with its last item.
pub fn clear_job(id: JobId, max_items: u32) -> Call<jobs::Clear> {
    tx().jobs().clear(id, max_items)
}

/// Adds and removes validators in one change, through sudo. All of them take up their newest keys.
pub fn change_validators(add: &[AccountId], remove: &[AccountId]) -> Call<Sudo> {
    validator_change(add, remove, validator_set::Call::rotate_keys)
}

/// As [`change_validators`], and hands finality over `delay` blocks later without the votes of `set_id`.
pub fn force_validators(
    add: &[AccountId],
    remove: &[AccountId],
    set_id: u64,
    finalized: u32,
    delay: u32,
) -> Call<Sudo> {
    validator_change(add, remove, validator_set::Call::force_change { set_id, finalized, delay })
}

fn validator_change(
    add: &[AccountId],
    remove: &[AccountId],
    last: validator_set::Call,
) -> Call<Sudo> {
    let added = add.iter().map(|&who| validator_set::Call::add_validator { who });
    let removed = remove.iter().map(|&who| validator_set::Call::remove_validator { who });
    let calls = added.chain(removed).chain([last]).map(runtime::Call::ValidatorSet).collect();
    sudo(runtime::Call::Utility(runtime::utility::Call::batch_all { calls }))
}
