//! Asking a relay whether a transaction is confirmed, once or until it is.

use crate::{
    error::{Error, Result},
    source::status_of,
};
use assay_header_chain::{Confirmed, Required, Status};
use assay_sdk::{
    Chain, Endpoint, NodeError, State, Stop,
    relays::{Relay, relay_error},
    runtime::runtime_types::pallet_relay::pallet::Error as RelayError,
};
use std::time::Duration;
use tokio::time::sleep;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The relay's answer at `state`, if that is what is `required`.
pub async fn confirm<R: Relay>(
    state: &State,
    proof: &R::Proof,
    required: Required<'_>,
) -> Result<Confirmed<R::Transaction>> {
    let confirmed = R::check(state, proof.clone()).await?;
    let now = crate::unix_time();
    match required.check(&confirmed, now) {
        Ok(()) => Ok(confirmed),
        Err(unmet) => Err(Error::Unmet { unmet, confirmed: confirmed.of(()) }),
    }
}

/// Asks until the answer is what is `required`, or never can be. It outlasts restarts of the node.
///
/// `on_wait` is told why it still waits, and where the relay stands.
pub async fn wait_for<R: Relay>(
    endpoint: &Endpoint,
    proof: &R::Proof,
    required: Required<'_>,
    mut on_wait: impl FnMut(&Error, &Status),
) -> Result<Confirmed<R::Transaction>> {
    let mut chain = endpoint.connect().await?;
    loop {
        match ask::<R>(&chain, proof, required, &mut on_wait).await {
            Ok(Some(confirmed)) => return Ok(confirmed),
            Ok(None) => sleep(POLL_INTERVAL).await,
            Err(Error::Chain(assay_sdk::Error::Node(NodeError::Disconnected(_)))) => {
                chain = endpoint.reconnect(&Stop::default()).await?;
            }
            Err(error) => return Err(error),
        }
    }
}

/// `None` if a later block may give the answer.
async fn ask<R: Relay>(
    chain: &Chain,
    proof: &R::Proof,
    required: Required<'_>,
    on_wait: &mut impl FnMut(&Error, &Status),
) -> Result<Option<Confirmed<R::Transaction>>> {
    let state = chain.latest().await?;
    let cause = match confirm::<R>(&state, proof, required).await {
        Ok(confirmed) => return Ok(Some(confirmed)),
        Err(cause) => cause,
    };
    let relay = status_of::<R>(&state).await?;
    let may_pass_later = match &cause {
        _ if relay.network[..] != *required.network.as_bytes() => false,
        Error::Unmet { .. } => true,
        Error::Chain(error) => match error.pallet_error().and_then(relay_error) {
            Some(RelayError::AboveTip) => true,
            // The relay may be on a branch that is about to lose.
            Some(RelayError::NotInBestChain) => R::height_of(proof) > relay.final_height,
            _ => false,
        },
        _ => false,
    };
    if !may_pass_later {
        return Err(cause);
    }
    on_wait(&cause, &relay);
    Ok(None)
}
