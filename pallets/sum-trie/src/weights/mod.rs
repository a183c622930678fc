//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// A call that works on pages weighs its own part, plus for each step the slope of `visit_nodes`,
/// `read_pages` or `write_pages`.
pub trait WeightInfo {
    /// The `create` call.
    fn create() -> Weight;
    /// The `update` call, on the smallest trie whose deposit it raises.
    fn update() -> Weight;
    /// The `remove` call, on the smallest trie whose deposit it lowers.
    fn remove() -> Weight;
    /// The `batch` call, as the smallest that raises a deposit.
    fn batch() -> Weight;
    /// Receiving and sorting `c` changes.
    fn sort_changes(c: u32) -> Weight;
    /// The `seal` call.
    fn seal() -> Weight;
    /// The `destroy` call, on a trie without pages.
    fn destroy() -> Weight;
    /// The `verify` call, for `d` side nodes.
    fn verify_proof(d: u32) -> Weight;
    /// Receiving and hashing `b` bytes of claim and proof.
    fn proof_bytes(b: u32) -> Weight;
    /// Visiting and hashing `n` nodes.
    fn visit_nodes(n: u32) -> Weight;
    /// Reading `p` of the longest pages.
    fn read_pages(p: u32) -> Weight;
    /// Writing `p` of the longest pages.
    fn write_pages(p: u32) -> Weight;
    /// The `batch_witnessed` call, with one change to an empty trie.
    fn batch_witnessed() -> Weight;
    /// Receiving `b` bytes of witness.
    fn witness_bytes(b: u32) -> Weight;
    /// Taking `s` steps over a witness. Only its slope is charged.
    fn witness_steps(s: u32) -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: create(), update(), remove(), batch(), sort_changes(u32), seal(), destroy(),
    verify_proof(u32), proof_bytes(u32), visit_nodes(u32), read_pages(u32), write_pages(u32),
    batch_witnessed(), witness_bytes(u32), witness_steps(u32)
);
