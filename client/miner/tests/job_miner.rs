//! Mining through lost races and a node that goes away.

#[path = "../../sdk/tests/support/fake_node.rs"]
mod fake_node;

use assay_equihash::Params;
use assay_job::{Scheme, Status, Terms, Worker};
use assay_miner::{Ending, Error, Event, JobMiner, Settings};
use assay_sdk::{
    Job, Signer, Stop,
    runtime::{self, jobs},
};
use fake_node::{Chain, FEE, FakeNode, Fate};

const REWARD: u128 = 100;

/// A job of ten shares, of which `shares` are paid.
fn job(shares: u64) -> Option<Job> {
    job_paying(REWARD, shares)
}

fn job_paying(reward: u128, shares: u64) -> Option<Job> {
    let scheme = Scheme::Equihash { params: Params::N48K5 };
    Some(Job {
        creator: [1; 32].into(),
        terms: Terms { scheme, difficulty: 1, reward, budget: 1_000, max_workers: 5 },
        deadline: 200,
        seed: [2; 32],
        trie: 0,
        deposit: 0,
        max_shares: 10,
        shares,
        workers: 1,
        status: Status::Open,
    })
}

fn node_with_job() -> FakeNode {
    let node = FakeNode::new();
    node.chain().answer("JobsApi_job", job(0));
    node.chain().answer("JobsApi_worker", None::<Worker>);
    node
}

async fn try_start(node: &FakeNode, settings: Settings) -> Result<JobMiner, Error> {
    JobMiner::start(node.endpoint(), Signer::development("//Bob").unwrap(), 0, settings).await
}

async fn start(node: &FakeNode, goal: u64) -> JobMiner {
    try_start(node, Settings::default().with_goal(goal)).await.unwrap()
}

fn accept(shares: u32) -> impl FnOnce(&mut Chain) -> Fate {
    move |_| {
        let worker = [0; 32].into();
        let event = jobs::Event::SharesAccepted { id: 0, worker, shares, work: 0, paid: 0 };
        Fate::Succeeds(vec![runtime::Event::Jobs(event)])
    }
}

fn refuse(error: jobs::Error) -> impl FnOnce(&mut Chain) -> Fate {
    |_| Fate::Fails(runtime::Error::Jobs(error))
}

#[tokio::test]
async fn a_lost_race_is_paid_for_and_the_shares_are_sent_again() {
    let node = node_with_job();
    node.then(refuse(jobs::Error::StaleNonce)).then(|_| Fate::Ends("invalid")).then(accept(2));
    let mut miner = start(&node, 2).await;
    assert_eq!(miner.run(&Stop::default(), |_| {}).await.unwrap(), Ending::GoalReached);
    let totals = miner.totals();
    assert_eq!((totals.accepted, totals.earned, totals.fees), (2, 2 * REWARD, 2 * FEE));
}

#[tokio::test]
async fn a_budget_that_another_spends_first_ends_the_job() {
    let node = node_with_job();
    node.then(|chain| {
        chain.answer("JobsApi_job", job(10));
        refuse(jobs::Error::BudgetSpent)(chain)
    });
    let ending = start(&node, 2).await.run(&Stop::default(), |_| {}).await.unwrap();
    let Ending::JobOver(refusal) = ending else { panic!("{ending:?}") };
    assert_eq!(refusal.error, Some(runtime::Error::Jobs(jobs::Error::BudgetSpent)));
}

#[tokio::test]
async fn races_that_are_all_lost_and_any_other_refusal_end_in_the_error() {
    for (error, tries) in [(jobs::Error::StaleNonce, 11), (jobs::Error::InsufficientWork, 1)] {
        let node = node_with_job();
        for _ in 0..tries {
            node.then(refuse(error.clone()));
        }
        let failure = start(&node, 1).await.run(&Stop::default(), |_| {}).await.unwrap_err();
        let Error::Chain(failure) = failure else { panic!("{failure:?}") };
        assert_eq!(failure.pallet_error(), Some(&runtime::Error::Jobs(error)));
        assert_eq!(node.chain().offered.len(), tries);
    }
}

#[tokio::test]
async fn a_batch_that_got_through_before_the_node_went_away_counts_and_is_not_sent_again() {
    let node = node_with_job();
    node.then(|chain| {
        chain.answer("JobsApi_worker", Some(Worker { shares: 2, last_nonce: u64::MAX / 2 }));
        Fate::IsCutOff(2)
    });
    let mut miner = start(&node, 2).await;
    let mut reconnections = 0;
    let count =
        |event: Event<'_>| reconnections += u32::from(matches!(event, Event::Reconnecting(_)));
    assert_eq!(miner.run(&Stop::default(), count).await.unwrap(), Ending::GoalReached);
    assert_eq!((reconnections, miner.totals().accepted, node.chain().offered.len()), (1, 2, 1));
}

#[tokio::test]
async fn a_batch_that_a_restarted_node_learns_of_late_is_not_taken_for_a_rivals() {
    let node = node_with_job();
    node.then(|_| Fate::IsCutOff(1)).then(|chain| {
        let sent = &chain.offered[0];
        let last_share = sent.len() - (8 + 1 + Params::N48K5.solution_len());
        let last_nonce = u64::from_le_bytes(sent[last_share..][..8].try_into().unwrap());
        chain.answer("JobsApi_worker", Some(Worker { shares: 2, last_nonce }));
        refuse(jobs::Error::StaleNonce)(chain)
    });
    let mut miner = start(&node, 2).await;
    assert_eq!(miner.run(&Stop::default(), |_| {}).await.unwrap(), Ending::GoalReached);
    assert_eq!(miner.totals().accepted, 2);
}

#[tokio::test]
async fn a_batch_that_was_lost_with_the_node_or_in_a_full_pool_is_sent_again() {
    let node = node_with_job();
    node.then(|_| Fate::IsCutOff(1)).then(|_| Fate::Ends("dropped")).then(accept(2));
    let mut miner = start(&node, 2).await;
    assert_eq!(miner.run(&Stop::default(), |_| {}).await.unwrap(), Ending::GoalReached);

    let share_bytes = 2 * (8 + 1 + Params::N48K5.solution_len());
    let offered = &node.chain().offered;
    let shares: Vec<_> = offered.iter().map(|sent| &sent[sent.len() - share_bytes..]).collect();
    assert_eq!(shares, [shares[0]; 3]);
}

#[tokio::test]
async fn a_stop_before_any_share_sends_nothing() {
    let node = node_with_job();
    let stop = Stop::default();
    stop.request();
    assert_eq!(start(&node, 2).await.run(&stop, |_| {}).await.unwrap(), Ending::Stopped);
    assert!(node.chain().offered.is_empty());
}

#[tokio::test]
async fn a_miner_that_another_on_its_account_overtakes_stops_unless_it_may_lose() {
    for allows_loss in [false, true] {
        let node = node_with_job();
        node.then(|chain| {
            chain.answer("JobsApi_worker", Some(Worker { shares: 3, last_nonce: u64::MAX / 2 }));
            refuse(jobs::Error::StaleNonce)(chain)
        });
        node.then(accept(2));
        let settings = Settings::default().with_goal(2).with_loss_allowed(allows_loss);
        let mut miner = try_start(&node, settings).await.unwrap();
        match miner.run(&Stop::default(), |_| {}).await {
            Ok(Ending::GoalReached) if allows_loss => assert_eq!(miner.totals().accepted, 2),
            Err(Error::Overtaken) if !allows_loss => assert_eq!(node.chain().offered.len(), 1),
            ending => panic!("{ending:?}"),
        }
    }
}

#[tokio::test]
async fn no_batch_is_sent_whose_fee_passes_its_reward() {
    let node = node_with_job();
    node.chain().answer("JobsApi_job", job_paying(FEE / 2, 0));
    let refused = try_start(&node, Settings::default().with_goal(2)).await.err();
    assert!(matches!(refused, Some(Error::Unprofitable { shares: 2, .. })), "{refused:?}");

    // Three shares pay, until others take all but two of what the budget has left.
    let mut miner = start(&node, 3).await;
    node.chain().answer("JobsApi_job", job_paying(FEE / 2, 8));
    let failure = miner.run(&Stop::default(), |_| {}).await.unwrap_err();
    assert!(matches!(failure, Error::Unprofitable { shares: 2, .. }), "{failure:?}");
    assert!(node.chain().offered.is_empty());
}

#[tokio::test]
async fn a_miner_whose_nonces_are_used_up_says_so() {
    let node = node_with_job();
    node.chain().answer("JobsApi_worker", Some(Worker { shares: 1, last_nonce: u64::MAX }));
    let failure = start(&node, 2).await.run(&Stop::default(), |_| {}).await.unwrap_err();
    assert!(matches!(failure, Error::NoncesUsedUp), "{failure:?}");
    assert!(node.chain().offered.is_empty());
}
