//! Sending through a node that fails.

#[path = "support/fake_node.rs"]
mod fake_node;

use assay_sdk::{Error, NodeError, Rejection, Sender, Signer, Stop, calls, runtime};
use fake_node::{FEE, FakeNode, Fate};
use std::time::Duration;

async fn sender(node: &FakeNode) -> Sender {
    let chain = node.endpoint().connect().await.unwrap();
    chain.sender(Signer::development("//Alice").unwrap()).await.unwrap()
}

/// The nonce of each transaction that was offered, all of them `close_job` with a nonce under 64.
fn nonces(node: &FakeNode) -> Vec<u8> {
    // After it stand the tip, the mode of the metadata hash, and the call's ten bytes.
    node.chain()
        .offered
        .iter()
        .map(|transaction| transaction[transaction.len() - 13] >> 2)
        .collect()
}

fn succeed(_: &mut fake_node::Chain) -> Fate {
    Fate::Succeeds(Vec::new())
}

#[tokio::test]
async fn a_taken_nonce_is_passed_over() {
    let node = FakeNode::new();
    node.then(|_| Fate::IsRejected(1014, "The transaction has too low priority"))
        .then(|_| Fate::IsRejected(1010, "Transaction is outdated"))
        .then(succeed);
    let outcome = sender(&node).await.submit(&calls::close_job(0)).await.unwrap();
    assert_eq!((outcome.receipt.block, outcome.receipt.fee, outcome.receipt.ref_time), (1, FEE, 5));
    assert_eq!(nonces(&node), [0, 1, 2]);
}

#[tokio::test]
async fn a_nonce_that_is_always_taken_ends_in_an_error() {
    let node = FakeNode::new();
    for _ in 0..8 {
        node.then(|_| Fate::IsRejected(1014, "The transaction has too low priority"));
    }
    let error = sender(&node).await.submit(&calls::close_job(0)).await.unwrap_err();
    assert!(matches!(error, Error::Rejected(Rejection::NonceTaken(_))), "{error:?}");
}

#[tokio::test]
async fn a_full_pool_is_tried_again_with_the_same_nonce() {
    let node = FakeNode::new();
    node.then(|_| Fate::IsRejected(1016, "The pool is full")).then(succeed);
    sender(&node).await.submit(&calls::close_job(0)).await.unwrap();
    assert_eq!(nonces(&node), [0, 0]);
}

#[tokio::test]
async fn a_dropped_transaction_is_named_and_its_nonce_is_used_again() {
    let node = FakeNode::new();
    node.then(|_| Fate::Ends("dropped")).then(succeed);
    let mut sender = sender(&node).await;
    let error = sender.submit(&calls::close_job(0)).await.unwrap_err();
    let transaction = sp_crypto_hashing::blake2_256(&node.chain().offered[0]).into();
    assert_eq!(error, Error::Unconfirmed { transaction, cause: NodeError::PoolFull });

    sender.submit(&calls::close_job(0)).await.unwrap();
    assert_eq!(nonces(&node), [0, 0]);
}

#[tokio::test]
async fn a_refusal_has_the_pallets_error_and_what_it_cost() {
    let still_open = runtime::Error::Jobs(runtime::jobs::Error::JobStillOpen);
    let node = FakeNode::new();
    let fate = Fate::Fails(still_open.clone());
    node.then(|_| fate);
    let error = sender(&node).await.submit(&calls::close_job(0)).await.unwrap_err();
    assert_eq!(error.pallet_error(), Some(&still_open));
    assert_eq!(error.receipt().unwrap().fee, FEE);
}

#[tokio::test]
async fn after_a_stop_nothing_more_is_sent_and_what_was_sent_is_seen_through() {
    let node = FakeNode::new();
    let stop = Stop::default();
    let stopper = stop.clone();
    node.then(succeed).then(move |chain| {
        stopper.request();
        succeed(chain)
    });
    let mut blocks = Vec::new();
    let note = |outcome: assay_sdk::Outcome| {
        blocks.push(outcome.receipt.block);
        Ok(())
    };
    let result = sender(&node).await.submit_all(&vec![calls::close_job(0); 5], &stop, note).await;
    assert_eq!((result, blocks), (Err(Error::Stopped), vec![1, 2]));
}

#[tokio::test]
async fn reconnecting_ends_with_the_node_the_timeout_or_a_stop() {
    let node = FakeNode::new();
    node.chain().requests_to_refuse = 2;
    assert!(node.endpoint().reconnect(&Stop::default()).await.is_ok());

    node.chain().requests_to_refuse = 1_000;
    let impatient = node.endpoint().with_timeout(Duration::from_millis(700));
    let error = impatient.reconnect(&Stop::default()).await.err().unwrap();
    assert!(matches!(error, Error::Node(NodeError::Disconnected(_))), "{error:?}");

    node.chain().requests_to_refuse = 2;
    let stop = Stop::default();
    stop.request();
    assert!(node.endpoint().reconnect(&stop).await.is_err());
    assert_eq!(node.chain().requests_to_refuse, 1);
}
