//! A program of the release, which finds calls and events by name, still works with a node.

#![allow(deprecated)]

use assay_client::{
    ErrorKind,
    chain::{Chain, Status, TrieId, Wait, calls},
    signer::Signer,
};
use assay_job::{JobId, Scheme, Share, Terms};
use assay_randomx::{Key, Version};
use assay_sum_trie::{Format, Leaf, Query};
use assay_testing::Node;
use std::time::Duration;

fn randomx() -> Scheme {
    Scheme::RandomX { version: Version::V1, key: vec![7].try_into().unwrap() }
}

#[tokio::test]
async fn tries_keys_and_jobs_work_through_the_released_paths() {
    let node = Node::instant();
    let chain = Chain::connect(&node.url(), Wait::InBlock, Duration::from_secs(120)).await.unwrap();
    let alice = Signer::development("//Alice").unwrap();
    let mut sender = chain.sender(alice.clone()).await.unwrap();

    let created = sender.submit(&calls::create_trie(Format::Sum)).await.unwrap();
    let id: TrieId = created.event("SumTrie.Created").unwrap();
    let plan = sender.plan_import(id, &[Leaf::hashed(b"key", b"value", 5)]).await.unwrap();
    sender.import(&plan, |_| {}).await.unwrap();
    let state = chain.latest().await.unwrap();
    assert_eq!(state.prove(id, Query::AtWeight(4)).await.unwrap().root, plan.root);
    let record = state.trie(id).await.unwrap();
    assert_eq!((record.owner, record.status), (alice.account(), Status::Open));
    assert_eq!(sender.destroy_trie(id, |_, _| {}).await, Ok(record.deposit));

    let add_key = calls::add_key(Key::new(&[7]).unwrap());
    sender.submit(&add_key).await.unwrap();
    let error = sender.submit(&add_key).await.unwrap_err();
    assert_eq!((error.kind, error.code.as_str()), (ErrorKind::Refused, "KeyAlreadyActive"));
    assert!(error.receipt.unwrap().block > created.receipt.block);

    let terms = Terms { scheme: randomx(), difficulty: 1, reward: 5, budget: 5, max_workers: 1 };
    let created = sender.submit(&calls::create_job(&terms, 100)).await.unwrap();
    let id: JobId = created.event("Jobs.Created").unwrap();
    let job = chain.latest().await.unwrap().job(id).await.unwrap();
    assert_eq!((job.creator, job.terms), (alice.account(), terms));
}

#[test]
fn a_randomx_share_is_sent_only_with_a_whole_hash() {
    let call = |len| {
        let share = Share { nonce: 2, solution: vec![9; len].try_into().unwrap() };
        calls::submit_shares(1, &randomx(), &[share])
    };
    let expected = calls::Call::new("Jobs", "submit_randomx", (1_u64, vec![(2_u64, [9_u8; 32])]));
    assert_eq!(call(32), Ok(expected));
    for len in [0, 31, 33] {
        assert_eq!(call(len).unwrap_err().code, "WrongSolutionLength");
    }
}
