//! The weights that a runtime supplies for each relay, one for each benchmark.

use frame_support::weights::Weight;

/// A batch's weight is the sum of `submit`, the four after it, and its proofs of work.
pub trait WeightInfo {
    /// The `start` call, with the longest history.
    fn start() -> Weight;
    /// The `schedule_era` call.
    fn schedule_era() -> Weight;
    /// What the `submit` call does once.
    fn submit() -> Weight;
    /// Carrying `n` headers, and every check of them but that of their work.
    fn check_headers(n: u32) -> Weight;
    /// Reading and searching `p` pages of the best chain.
    fn read_pages(p: u32) -> Weight;
    /// Writing `p` pages.
    fn write_pages(p: u32) -> Weight;
    /// Reading, searching, pruning and writing a list of `f` headers off the best chain.
    fn fork_headers(f: u32) -> Weight;
    /// The `confirm` call, for a proof that grows to `b` bytes: a Zcash transaction's, or a Monero branch's.
    fn confirm(b: u32) -> Weight;
    /// The `confirm` call for a Monero payment, whose transaction has a prefix of `b` bytes and `n` outputs.
    fn confirm_payment(b: u32, n: u32) -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: start(), schedule_era(), submit(), check_headers(u32), read_pages(u32),
    write_pages(u32), fork_headers(u32), confirm(u32), confirm_payment(u32, u32)
);
