//! Jobs, from their opening to their clearing.

use crate::raw;
use assay_runtime::{AccountId, RuntimeEvent, config::EXISTENTIAL_DEPOSIT};
use assay_testing::{Client, Node, Record, send_signal, with_peak_memory};
use sp_keyring::Sr25519Keyring::{self, Alice, Bob, Charlie, One};
use std::{
    io::{BufRead, BufReader},
    process::Child,
    thread,
    time::Duration,
};

const REWARD: u128 = 1_000_000_000_000;
const QUICK: &str = "--scheme equihash --params 96,5 --difficulty 2";

fn create(client: &Client, terms: &str, shares: u128) -> Record {
    client.json(&format!("job create {terms} --reward {REWARD} --budget {}", shares * REWARD + 7))
}

fn account(who: Sr25519Keyring) -> String {
    hex::encode(AccountId::from(who))
}

fn total_work(client: &Client) -> u64 {
    client.json("job show 0").number("total_work")
}

fn outcome(miner: Child) -> Record {
    let run = miner.wait_with_output().unwrap();
    assert!(run.status.success(), "{run:?}");
    Record::parse(&String::from_utf8_lossy(&run.stdout))
}

fn two_workers_mine_and_prove(node: &Node, terms: &str, difficulty: u128) {
    let (client, workers) = (node.client(), [(Bob, 5), (Charlie, 3)]);
    let before = [Alice, Bob, Charlie].map(|who| raw::balances(node, who)[0]);
    let created = create(&client, &format!("{terms} --difficulty {difficulty}"), 8);
    let deposit: u128 = created.number("deposit");
    let spent = 8 * REWARD + 7 + EXISTENTIAL_DEPOSIT + deposit + created.number::<u128>("fee");
    assert_eq!(raw::balances(node, Alice), [before[0] - spent, deposit]);
    let refused_close = client.failure("job close 0", 1, "JobStillOpen");
    client.failure(&format!("trie set {} alice all 99", created.0["trie"]), 1, "NotOwner");

    let mine =
        |(who, shares)| client.json(&format!("job mine 0 --shares {shares} --signer //{who}"));
    let mined = thread::scope(|scope| {
        workers.map(|it| scope.spawn(move || mine(it))).map(|it| it.join().unwrap())
    });
    client.failure("job mine 0 --signer //Dave", 1, "BudgetSpent");
    let closed = client.json("job close 0 --signer //Dave");
    assert_eq!((closed.number("returned"), closed.number("total_work")), (7, 8 * difficulty));
    let root = client.json(&format!("trie root {}", created.0["trie"]));
    assert_eq!((root.text("root"), root.number("sum")), (closed.text("root"), 8 * difficulty));

    let events: Vec<_> = (1..=node.height()).flat_map(|number| raw::events(node, number)).collect();
    for (index, (who, shares)) in workers.into_iter().enumerate() {
        let (account, work) = (account(who), shares * difficulty);
        let listed = &closed.list("workers")[index];
        assert_eq!((listed.text("account"), listed.number("work")), (&*account, work));
        let fees: u128 = mined[index].number("fees");
        assert_eq!(mined[index].number::<u128>("earned"), shares * REWARD);
        assert_eq!(raw::balances(node, who)[0], before[index + 1] + shares * REWARD - fees);
        let announced = events.iter().fold((0, 0), |sum, event| match event {
            RuntimeEvent::Jobs(pallet_jobs::Event::SharesAccepted {
                worker, work, paid, ..
            }) if *worker == who.into() => (sum.0 + u128::from(*work), sum.1 + paid),
            _ => sum,
        });
        assert_eq!(announced, (work, shares * REWARD));

        let offline = Client::offline();
        offline
            .write("proof.json", client.run(&format!("job prove 0 --signer //{who}"), &[]).output);
        let verify = format!(
            "trie verify proof.json --root {} --hex --key {account} --value {account}",
            closed.text("root")
        );
        assert!(offline.json(&format!("{verify} --weight {work}")).flag("member"));
        offline.failure(&format!("{verify} --weight {}", work + 1), 1, "ClaimMismatch");
    }

    client.failure("job clear 0", 1, "StillRetained");
    raw::end_retention(node, 0);
    assert_eq!(client.json("job clear 0").number::<u128>("refunded"), deposit);
    client.failure("job show 0", 1, "UnknownJob");
    let [free, held] = raw::balances(node, Alice);
    let fees = before[0] - 8 * REWARD - free;
    assert!(held == 0 && (refused_close.number("fee")..REWARD / 10).contains(&fees), "{fees}");
}

#[test]
fn two_workers_mine_an_equihash_job() {
    two_workers_mine_and_prove(&Node::instant(), "--scheme equihash", 1);
}

#[test]
fn two_workers_mine_a_randomx_job() {
    let node = Node::instant();
    let unknown = "job create --scheme randomx --key 0b --difficulty 1 --reward 1 --budget 1";
    node.client().failure(unknown, 1, "UnknownKey");
    node.client().json("randomx add-key 0a");
    two_workers_mine_and_prove(&node, "--scheme randomx --key 0a", 3);
    node.client().json("randomx remove-key 0a");
}

#[test]
fn a_miner_carries_on_through_a_restart_and_counts_each_share_once() {
    let mut node = Node::instant();
    let client = node.client();
    create(&client, QUICK, 1_000);
    let miner = client
        .command("job mine 0 --shares 400 --threads 1 --signer //Bob --json")
        .spawn()
        .unwrap();
    node.wait_until(|_| total_work(&client) > 0);
    send_signal(&miner, "STOP");
    node.restart("TERM");
    let work_at_restart = total_work(&client);
    send_signal(&miner, "CONT");
    assert!(work_at_restart < 800);
    assert_eq!((outcome(miner).number("accepted"), total_work(&client)), (400, 800));
}

#[test]
fn an_interrupted_miner_sends_what_it_has_found() {
    let mut node = Node::instant();
    let client = node.client();
    create(&client, QUICK, 1_000_000);
    let mut miner = client.command("job mine 0 --threads 1 --signer //Bob --json").spawn().unwrap();
    let mut lines = BufReader::new(miner.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Mining Equihash 96,5")));
    node.wait_until(|_| total_work(&client) > 0);

    // While the node is away, shares pile up. The miner is held, so that it sends none before Ctrl-C.
    node.stop("TERM");
    assert!(lines.any(|line| line.ends_with("trying again")));
    thread::sleep(Duration::from_secs(2));
    send_signal(&miner, "STOP");
    node.resume();
    let before = total_work(&client);
    ["INT", "CONT"].into_iter().for_each(|signal| send_signal(&miner, signal));
    let accepted: u64 = outcome(miner).number("accepted");
    assert!(2 * accepted > before && 2 * accepted == total_work(&client), "{accepted}");
}

#[test]
fn a_miner_loses_no_fees_unasked_and_is_told_of_a_job_that_ends_early() {
    let node = Node::instant();
    let client = node.client();
    client.json(&format!("job create {QUICK} --reward 1 --budget 3 --max-workers 1"));
    let refusal = client.message("job mine 0 --shares 1 --signer //Bob", 1, "Unprofitable");
    assert!(
        refusal.contains("earns 0.000000000001 ASY; `assay job mine --at-a-loss`"),
        "{refusal}"
    );
    assert_eq!(raw::nonce(&node, Bob), 0);
    client.failure("job prove 0 --signer //Bob", 1, "NoShares");
    client.json("job mine 0 --shares 1 --at-a-loss --signer //Bob");
    client.failure("job mine 0 --signer //Charlie", 1, "JobFull");
    let run = client.run("job mine 0 --shares 9 --at-a-loss --signer //Bob", &[]);
    assert!(
        run.code == 0 && run.errors.contains("after 2 shares: the job's budget is spent"),
        "{run:?}"
    );

    create(&client, &format!("{QUICK} --blocks 1"), 5);
    client.failure("job mine 1 --signer //Nobody", 1, "CannotPayFee");
    client.json("job mine 1 --shares 1");
    client.failure("job mine 1", 1, "DeadlinePassed");
    assert_eq!(client.json("job close 1").number::<u128>("returned"), 4 * REWARD + 7);
    client.failure("job create --scheme randomx --difficulty 1 --reward 1 --budget 1", 2, "Usage");
}

#[test]
fn a_miner_stays_within_the_least_memory_that_it_names() {
    let node = Node::instant();
    let client = node.client();
    for (id, (params, mib, shares)) in [("200,9", 55, 3), ("96,5", 23, 200)].into_iter().enumerate()
    {
        create(&client, &format!("--scheme equihash --params {params} --difficulty 1"), shares);
        let refusal = client.message(&format!("job mine {id} --memory 9MiB"), 2, "TooLittleMemory");
        assert_eq!(refusal, format!("this needs at least {mib} MiB of memory"));
        let (mined, peak_kib) =
            with_peak_memory(&client.command(&format!("job mine {id} --memory {mib}MiB --json")));
        assert!(
            mined.number::<u128>("accepted") == shares && peak_kib <= mib << 10,
            "{peak_kib} KiB"
        );
    }
}

#[test]
fn a_randomx_miner_takes_only_the_threads_that_its_memory_holds() {
    let node = Node::instant();
    let client = node.client();
    client.json("randomx add-key 0a");
    create(&client, "--scheme randomx --key 0a --difficulty 16", 4);
    let mine = client.command("job mine 0 --memory 288MiB --threads 64 --json");
    let (_, peak_kib) = with_peak_memory(&mine);
    assert!(peak_kib <= 288 << 10, "{peak_kib} KiB");
}

#[test]
fn a_miner_that_starts_poor_sends_longer_batches_as_it_earns() {
    let node = Node::instant();
    let client = node.client();
    let (who, new_free) = (AccountId::from(One).into(), REWARD / 50);
    raw::as_root(&node, pallet_balances::Call::force_set_balance { who, new_free });
    create(&client, "--scheme equihash --params 48,5 --difficulty 1", 300);
    client.json("job mine 0 --signer //One");

    let events = (1..=node.height()).flat_map(|number| raw::events(&node, number));
    let batches: Vec<_> = events
        .filter_map(|event| match event {
            RuntimeEvent::Jobs(pallet_jobs::Event::SharesAccepted { shares, .. }) => Some(shares),
            _ => None,
        })
        .collect();
    assert!(batches[0] < 64 && batches.contains(&64), "{batches:?}");
}
