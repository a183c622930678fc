//! The Zcash and Monero relays, behind one trait.

use crate::{
    calls::{Call, sudo},
    error::Result,
    generated::runtime::{self, random_x, sudo::calls::Sudo},
    state::State,
};
use assay_header_chain::{Confirmed, Hash, Height, Known, Status};
use subxt::{transactions::Payload, utils::Static};

/// One of the chain's relays.
#[allow(async_fn_in_trait, reason = "the two implementations' futures are Send")]
pub trait Relay {
    /// The chain that it follows, in lower case.
    const NAME: &str;
    /// Where it starts.
    type Checkpoint: PartialEq;
    /// Shows that a block holds a transaction.
    type Proof: Clone;
    /// What a proof shows of its transaction.
    type Transaction;

    /// Where it stands, once it has a checkpoint.
    async fn status(state: &State) -> Result<Option<Status>>;

    /// The last of `ids`, each the parent of the next, that it has. It searches down to the height `lowest`.
    async fn last_known(state: &State, ids: Vec<Hash>, lowest: Height) -> Result<Option<Known>>;

    /// The most headers in a batch whose first new one is at `height`.
    async fn batch_limit(state: &State, height: Height) -> Result<u32>;

    /// Checks that its best chain holds a transaction, without sending anything.
    async fn check(state: &State, proof: Self::Proof) -> Result<Confirmed<Self::Transaction>>;

    /// Sets its checkpoint, through sudo.
    fn start(checkpoint: Self::Checkpoint) -> Call<Sudo>;

    /// Adds consecutive headers.
    fn submit(headers: Vec<Vec<u8>>) -> impl Payload;

    /// Checks a proof in a transaction, which leaves an event.
    fn confirm(proof: Self::Proof, confirmations: u32) -> impl Payload;

    /// Whether a batch that was refused so can pass later, or be made anew.
    fn may_pass_later(error: &runtime::Error) -> bool;

    /// Whether this refusal may be the fault of one header, so that those before it would pass.
    fn blames_a_header(error: &runtime::Error) -> bool;
}

/// The most bytes of headers to put in one batch. A relay's own limit counts headers, and may be more than a block holds.
pub fn max_batch_bytes(state: &State) -> Result<usize> {
    let length = state.constant(runtime::constants().system().block_length())?;
    // A tenth is left for the rest of the transaction, and for the block's inherents.
    Ok(length.max.normal as usize / 10 * 9)
}

/// The Zcash relay.
#[derive(Clone, Copy, Debug)]
pub struct Zcash;

/// The Monero relay.
#[derive(Clone, Copy, Debug)]
pub struct Monero;

// The generated code of the two pallets is alike, but has no trait in common.
macro_rules! relay {
    ($relay:ident, $name:literal, $primitives:ident, $variant:ident, $pallet:ident, $api:ident, $transaction:ty, $unwrap:expr) => {
        impl Relay for $relay {
            const NAME: &str = $name;
            type Checkpoint = $primitives::Checkpoint;
            type Proof = $primitives::Proof;
            type Transaction = $transaction;

            async fn status(state: &State) -> Result<Option<Status>> {
                let status = state.call_api(runtime::runtime_apis().$api().status()).await?;
                Ok(status.map(|Static(status)| status))
            }

            async fn last_known(
                state: &State,
                ids: Vec<Hash>,
                lowest: Height,
            ) -> Result<Option<Known>> {
                let known = state.call_api(runtime::runtime_apis().$api().last_known(ids, lowest));
                Ok(known.await?.map(|Static(known)| known))
            }

            async fn batch_limit(state: &State, height: Height) -> Result<u32> {
                state.call_api(runtime::runtime_apis().$api().batch_limit(height)).await
            }

            async fn check(state: &State, proof: Self::Proof) -> Result<Confirmed<$transaction>> {
                let answer = state.call_api(runtime::runtime_apis().$api().confirm(Static(proof)));
                let Static(confirmed) = state.or_refusal(answer.await?)?;
                let Confirmed { what, height, confirmations, tip_time } = confirmed;
                Ok(Confirmed { what: $unwrap(what), height, confirmations, tip_time })
            }

            fn start(checkpoint: Self::Checkpoint) -> Call<Sudo> {
                let call = runtime::$pallet::Call::start { checkpoint: Static(checkpoint) };
                sudo(runtime::Call::$variant(call))
            }

            fn submit(headers: Vec<Vec<u8>>) -> impl Payload {
                runtime::tx().$pallet().submit(headers)
            }

            fn confirm(proof: Self::Proof, confirmations: u32) -> impl Payload {
                runtime::tx().$pallet().confirm(Static(proof), confirmations)
            }

            fn may_pass_later(error: &runtime::Error) -> bool {
                type Refusal = runtime::$pallet::Error;
                matches!(
                    error,
                    runtime::Error::$variant(Refusal::TimeInFuture | Refusal::UnknownParent)
                        | runtime::Error::RandomX(random_x::Error::KeyNotYetUsable)
                )
            }

            fn blames_a_header(error: &runtime::Error) -> bool {
                type Refusal = runtime::$pallet::Error;
                !matches!(
                    error,
                    runtime::Error::$variant(
                        Refusal::NotStarted
                            | Refusal::UnknownParent
                            | Refusal::ForkTooDeep
                            | Refusal::ForkTooLong
                    ) | runtime::Error::RandomX(random_x::Error::KeyNotYetUsable)
                )
            }
        }
    };
}

relay!(
    Zcash,
    "zcash",
    assay_zcash,
    ZcashRelay,
    zcash_relay,
    zcash_relay_api,
    assay_zcash::Included,
    |Static(included)| included
);
relay!(Monero, "monero", assay_monero, MoneroRelay, monero_relay, monero_relay_api, Hash, |txid| {
    txid
});
