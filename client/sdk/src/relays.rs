//! The Zcash and Monero relays, behind one trait.

use crate::{
    calls::{Call, sudo},
    error::Result,
    generated::{
        OWN_METADATA,
        runtime::{
            self, random_x, runtime_types::pallet_relay::pallet::Error as RelayError,
            sudo::calls::Sudo,
        },
    },
    state::State,
};
use assay_header_chain::{Confirmed, Hash, Height, Known, Status};
use codec::{Decode, Encode};
use subxt::{runtime_apis::StaticPayload as Query, transactions::Payload, utils::Static};

const IS_GENERATED: &str = "both relays are in the metadata that this library is generated from";

/// One of the chain's relays. Both are instances of one pallet.
#[allow(async_fn_in_trait, reason = "the futures of both relays are Send")]
pub trait Relay {
    /// The chain that it follows, in lower case.
    const NAME: &str;
    /// The name of its pallet in the runtime.
    const PALLET: &str;
    /// The name of its runtime API.
    const API: &str;
    /// Where it starts.
    type Checkpoint: PartialEq + Encode;
    /// Shows that a block holds a transaction.
    type Proof: Clone + Encode;
    /// What a proof shows of its transaction.
    type Transaction: Decode;

    /// Sets its checkpoint, through sudo.
    fn start(checkpoint: Self::Checkpoint) -> Call<Sudo>;

    /// The height of the block that a proof names.
    fn height_of(proof: &Self::Proof) -> Height;

    /// Where it stands, once it has a checkpoint.
    async fn status(state: &State) -> Result<Option<Status>> {
        let status: Option<Static<Status>> = state.call_api(query(Self::API, "status", ())).await?;
        Ok(status.map(|Static(status)| status))
    }

    /// The last of `ids`, each the parent of the next, that it has. It searches down to the height `lowest`.
    async fn last_known(state: &State, ids: Vec<Hash>, lowest: Height) -> Result<Option<Known>> {
        let query = query(Self::API, "last_known", (ids, lowest));
        let known: Option<Static<Known>> = state.call_api(query).await?;
        Ok(known.map(|Static(known)| known))
    }

    /// The most headers in a batch whose first new one is at `height`.
    async fn batch_limit(state: &State, height: Height) -> Result<u32> {
        state.call_api(query(Self::API, "batch_limit", (height,))).await
    }

    /// Checks that its best chain holds a transaction, without sending anything.
    async fn check(state: &State, proof: Self::Proof) -> Result<Confirmed<Self::Transaction>> {
        let answer = state.call_api(query(Self::API, "confirm", (Static(proof),))).await?;
        let Static(confirmed) = state.or_refusal(answer)?;
        Ok(confirmed)
    }

    /// Adds consecutive headers.
    fn submit(headers: Vec<Vec<u8>>) -> impl Payload {
        call(Self::PALLET, "submit", (headers,))
    }

    /// Checks a proof in an extrinsic, which leaves an event.
    fn confirm(proof: Self::Proof, confirmations: u32) -> impl Payload {
        call(Self::PALLET, "confirm", (Static(proof), confirmations))
    }

    /// Whether a batch that failed with `error` can pass later, or be made anew.
    fn may_pass_later(error: &runtime::Error) -> bool {
        use RelayError::{TimeInFuture, UnknownParent};
        waits_for_seed(error) || matches!(relay_error(error), Some(TimeInFuture | UnknownParent))
    }

    /// Whether `error` may be the fault of one header, so that the headers before it would pass.
    fn blames_a_header(error: &runtime::Error) -> bool {
        use RelayError::{ForkTooDeep, ForkTooLong, NotStarted, UnknownParent};
        let blames_the_batch = matches!(
            relay_error(error),
            Some(NotStarted | UnknownParent | ForkTooDeep | ForkTooLong)
        );
        !blames_the_batch && !waits_for_seed(error)
    }
}

/// A runtime API's method, which subxt checks against the chain's as it does a generated one.
fn query<Arguments, Answer>(
    api: &'static str,
    method: &'static str,
    arguments: Arguments,
) -> Query<Arguments, Answer> {
    let generated = OWN_METADATA.runtime_api_trait_by_name(api).expect(IS_GENERATED);
    let hash = generated.method_by_name(method).expect(IS_GENERATED).hash();
    Query::new_static(api, method, arguments, hash)
}

/// A pallet's call, which subxt checks against the chain's as it does a generated one.
fn call<Arguments>(
    pallet: &'static str,
    name: &'static str,
    arguments: Arguments,
) -> Call<Arguments> {
    let generated = OWN_METADATA.pallet_by_name(pallet).expect(IS_GENERATED);
    Call::new_static(pallet, name, arguments, generated.call_hash(name).expect(IS_GENERATED))
}

/// The error of either relay.
pub fn relay_error(error: &runtime::Error) -> Option<&RelayError> {
    match error {
        runtime::Error::ZcashRelay(error) | runtime::Error::MoneroRelay(error) => Some(error),
        _ => None,
    }
}

fn waits_for_seed(error: &runtime::Error) -> bool {
    *error == runtime::Error::RandomX(random_x::Error::KeyNotYetUsable)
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

impl Relay for Zcash {
    const NAME: &str = "zcash";
    const PALLET: &str = "ZcashRelay";
    const API: &str = "ZcashRelayApi";
    type Checkpoint = assay_zcash::Checkpoint;
    type Proof = assay_zcash::Proof;
    type Transaction = assay_zcash::Included;

    fn start(checkpoint: Self::Checkpoint) -> Call<Sudo> {
        let call = runtime::zcash_relay::Call::start { checkpoint: Static(checkpoint) };
        sudo(runtime::Call::ZcashRelay(call))
    }

    fn height_of(proof: &Self::Proof) -> Height {
        proof.height
    }
}

/// The Monero relay.
#[derive(Clone, Copy, Debug)]
pub struct Monero;

impl Relay for Monero {
    const NAME: &str = "monero";
    const PALLET: &str = "MoneroRelay";
    const API: &str = "MoneroRelayApi";
    type Checkpoint = assay_monero::Checkpoint;
    type Proof = assay_monero::Proof;
    type Transaction = assay_monero::Included;

    fn start(checkpoint: Self::Checkpoint) -> Call<Sudo> {
        let call = runtime::monero_relay::Call::start { checkpoint: Static(checkpoint) };
        sudo(runtime::Call::MoneroRelay(call))
    }

    fn height_of(proof: &Self::Proof) -> Height {
        proof.height
    }
}
