//! Sending through a node that fails.

use crate::fake_node::{FEE, FakeNode, Fate};
use assay_sdk::{
    Error, NodeError, Rejection, Sender, Signer, Stop, calls,
    runtime::{self, sum_trie},
    subxt::utils::Static,
};
use assay_sum_trie::Format;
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

fn succeed(_: &mut crate::fake_node::Chain) -> Fate {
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
    for _ in 0..=64 {
        node.then(|_| Fate::IsRejected(1014, "The transaction has too low priority"));
    }
    let error = sender(&node).await.submit(&calls::close_job(0)).await.unwrap_err();
    assert_eq!(error, Error::Rejected(Rejection::NonceTaken));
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
async fn a_block_off_the_best_chain_does_not_count() {
    let created = |id| {
        let format = Static(Format::Sum);
        let event = sum_trie::Event::Created { id, owner: [0; 32].into(), format };
        vec![runtime::Event::SumTrie(event)]
    };
    let fate = Fate::IsFirstOnAFork(created(4), Box::new(Fate::Succeeds(created(5))));
    let node = FakeNode::new();
    node.then(|_| fate);
    let outcome = sender(&node).await.submit(&calls::create_trie(Format::Sum)).await.unwrap();
    assert_eq!(outcome.event::<sum_trie::events::Created>().unwrap().id, 5);
}

#[tokio::test]
async fn a_transaction_that_another_with_its_nonce_has_beaten_is_signed_again() {
    let node = FakeNode::new();
    node.then(|chain| {
        chain.height += 1;
        chain.answer("AccountNonceApi_account_nonce", 1_u32);
        Fate::Ends("invalid")
    });
    node.then(succeed);
    let outcome = sender(&node).await.submit(&calls::close_job(0)).await.unwrap();
    assert_eq!((outcome.receipt.block, node.chain().offered.len()), (2, 2));
}

#[tokio::test]
async fn a_transaction_that_is_called_invalid_but_is_in_a_block_is_not_sent_twice() {
    let node = FakeNode::new();
    node.then(|chain| {
        chain.answer("AccountNonceApi_account_nonce", 1_u32);
        chain.include_unannounced();
        Fate::Ends("invalid")
    });
    let outcome = sender(&node).await.submit(&calls::close_job(0)).await.unwrap();
    assert_eq!((outcome.receipt.block, node.chain().offered.len()), (1, 1));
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

#[tokio::test]
async fn an_era_is_no_longer_than_the_chain_keeps_block_hashes() {
    let node = FakeNode::with_runtime(|metadata| {
        let constants = metadata.pallets.iter_mut().flat_map(|pallet| &mut pallet.constants);
        for constant in constants.filter(|constant| constant.name == "BlockHashCount") {
            constant.value = 256_u32.to_le_bytes().into();
        }
    });
    node.then(succeed);
    sender(&node).await.submit(&calls::close_job(0)).await.unwrap();
    // The era's two bytes stand before the nonce, and its lowest four bits give the period.
    let transaction = node.chain().offered[0].clone();
    assert_eq!(2 << (transaction[transaction.len() - 15] & 0xf), 256);
}
