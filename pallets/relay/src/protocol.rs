//! What differs between the chains that a relay can follow.

use crate::{Error, WeightInfo};
use assay_header_chain::{
    Batch, Chain, Era, Error as ChainError, Hash, Height, Limits, NetworkName, State, Store,
};
use frame_support::pallet_prelude::*;

/// A network, and where its chain stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Record<Network, Seeds> {
    /// The network.
    pub network: Network,
    /// Its chain.
    pub chain: State,
    /// The seeds of the headers above the final one.
    pub seeds: Seeds,
}

/// The record of a chain with the protocol `P`.
pub type RecordOf<P> = Record<<P as Protocol>::Network, <P as Protocol>::Seeds>;

/// The rules of a chain, and the means to check its work.
pub trait Protocol: 'static {
    /// The most ancestors that the rules read for one header.
    const HISTORY: u32;
    /// The most bytes in a header.
    type MaxHeaderLen: Get<u32> + 'static;
    /// The parameters of one network.
    type Network: Parameter + MaxEncodedLen + 'static;
    /// The earlier blocks that key the proofs of work, or `()` if none do.
    type Seeds: Parameter + MaxEncodedLen + 'static;
    /// What a stored header holds for this protocol's rules alone.
    type Detail: Parameter + MaxEncodedLen + Copy + Default + 'static;
    /// A trusted block, with its network and its history.
    type Checkpoint: Parameter + 'static;
    /// What changes with a network's upgrades.
    type EraRules: Parameter + 'static;
    /// Shows that a block holds a transaction.
    type Proof: Parameter + 'static;
    /// What a proof shows of its transaction.
    type Transaction: Encode + TypeInfo + 'static;
    /// The recipient and the amount that a proof can show.
    type Payment: Parameter + 'static;
    /// A header's proof of work.
    type Work<'a>;
    /// Why a header or a proof is rejected.
    type Error: Into<&'static str>;

    /// The name that a relayer compares with its source's.
    fn name(network: &Self::Network) -> NetworkName;

    /// Whether the network's work is nearly free.
    fn is_test(network: &Self::Network) -> bool;

    /// Narrows the runtime's `limits` to those that the network allows.
    fn limits(network: &Self::Network, limits: Limits) -> Limits;

    /// The most headers that the rules take in a batch whose first new one is at `height`.
    fn batch_limit(network: &Self::Network, height: Height) -> u32;

    /// Checks a checkpoint, and writes its history to `store`.
    fn start<S: Store<Detail = Self::Detail>>(
        checkpoint: Self::Checkpoint,
        store: S,
        limits: Limits,
    ) -> Result<(RecordOf<Self>, Chain<S>), ChainError>;

    /// Adds an era to the record's network, replacing any later ones.
    fn schedule_era(
        record: &mut RecordOf<Self>,
        era: Era<Self::EraRules>,
    ) -> Result<(), ChainError>;

    /// Makes every check of `headers` but that of their work. `now` is in seconds since 1970.
    fn check<'a, S: Store<Detail = Self::Detail>>(
        record: &'a RecordOf<Self>,
        chain: &mut Chain<S>,
        now: u64,
        headers: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Batch<Self::Detail, Self::Work<'a>>, Self::Error>;

    /// Checks a batch's proofs of work. Adds their weight to `used`, whether or not they are valid.
    fn verify_work(work: &[Self::Work<'_>], used: &mut Weight) -> DispatchResult;

    /// The most that [`Self::verify_work`] takes for so many headers, on any network.
    fn work_weight(headers: u32) -> Weight;

    /// The seeds that `chain` needs after a batch.
    fn next_seeds<S: Store<Detail = Self::Detail>>(
        record: &RecordOf<Self>,
        chain: &mut Chain<S>,
    ) -> Result<Self::Seeds, ChainError>;

    /// Makes `seeds` usable for proofs of work, replacing the earlier ones.
    fn reserve_seeds(seeds: &Self::Seeds) -> DispatchResult;

    /// The height and the id of the block that a proof names.
    fn block_of(proof: &Self::Proof) -> (Height, Hash);

    /// Checks a proof against what its `block`'s header states.
    fn verify(proof: &Self::Proof, block: &Self::Detail) -> Result<Self::Transaction, Self::Error>;

    /// The weight of confirming a proof.
    fn confirm_weight<W: WeightInfo>(proof: &Self::Proof) -> Weight;

    /// A transaction's id, and the payment that its proof has shown.
    fn txid_and_payment(transaction: Self::Transaction) -> (Hash, Option<Self::Payment>);

    /// The pallet's name for an error. `None` for one that no relay's check returns.
    fn pallet_error<T, I>(error: &Self::Error) -> Option<Error<T, I>>;

    /// Checks what must hold of a record between blocks.
    fn check_record(record: &RecordOf<Self>) -> DispatchResult;
}
