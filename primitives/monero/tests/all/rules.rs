//! The header rules and the proofs, on made-up chains.

use assay_header_chain::{Error as ChainError, Hash, Limits, MemoryStore, Rules};
use assay_monero::{
    Checkpoint, Context, Error, HISTORY, Network, Transaction, merkle, required_difficulty,
    synthetic::Builder, wire::keccak,
};

const TIME: u64 = 1_800_000_000;

fn verdict(builder: &Builder, blob: &[u8]) -> Result<(), Error> {
    let Checkpoint { network, height, history, seeds } = &builder.checkpoint(Network::regtest());
    let context = Context { network, seeds, now: TIME };
    context.check(&context.parse(blob)?.1, height + 1, history).map(drop)
}

fn verdict_at(builder: &Builder, time: u64) -> Result<(), Error> {
    verdict(builder, &builder.clone().next(time, [0; 32], 1).unwrap())
}

#[test]
fn the_median_is_of_sorted_times_counts_block_0_and_starts_at_height_60() {
    let falling = |height| Builder::new(height, 0).with_times(|place| 1_000 - 3 * place as u64);
    assert_eq!(verdict_at(&falling(58), 0), Ok(()));
    // The middle two are 910 and 913.
    assert_eq!(verdict_at(&falling(59), 910), Err(ChainError::TimeTooEarly.into()));
    assert_eq!(verdict_at(&falling(59), 911), Ok(()));
}

#[test]
fn a_time_is_at_most_two_hours_ahead_of_the_clock() {
    let builder = Builder::new(100, TIME);
    assert_eq!(verdict_at(&builder, TIME + 7_200), Ok(()));
    assert_eq!(verdict_at(&builder, TIME + 7_201), Err(ChainError::TimeInFuture.into()));
}

#[test]
fn the_version_is_the_eras_and_the_vote_no_lower() {
    let builder = Builder::new(100, TIME);
    let blob = builder.clone().next(TIME, [0; 32], 1).unwrap();
    let with = |versions: [u8; 2]| verdict(&builder, &[&versions[..], &blob[2..]].concat());
    assert_eq!([with([15, 16]), with([16, 15])], [Err(Error::WrongVersion); 2]);
    assert_eq!(with([17, 17]), Err(assay_monero::DecodeError::UnsupportedMoneroVersion.into()));
    assert_eq!(with([16, 17]), Ok(()));
}

#[test]
fn a_difficulty_is_rounded_up_and_refused_past_128_bits() {
    let mut history = Builder::new(1_000, TIME).checkpoint(Network::regtest()).history;
    let difficulty = |history: &[_]| required_difficulty(1_001, history).map(|it| it.get());
    assert_eq!(difficulty(&history), Ok(1));
    assert_eq!(difficulty(&history[1..]), Err(ChainError::TooLittleHistory));
    history[659].work += 1;
    assert_eq!(difficulty(&history), Ok(2));
    history[659].work = u128::MAX;
    history.iter_mut().for_each(|header| header.time = TIME);
    assert_eq!(difficulty(&history), Err(ChainError::Overflow));
}

#[test]
fn block_2048_keys_2113_to_4160() {
    let network = Network::mainnet();
    assert_eq!(
        [1, 2_112, 2_113, 4_160, 4_161].map(|it| network.seed_height(it)),
        [0, 0, 2_048, 2_048, 4_096]
    );
    assert_eq!([1, 2_112, 2_113].map(|it| network.headers_under_seed(it)), [2_112, 1, 2_048]);
    let needed = [2_047, 2_048, 2_111, 2_112].map(|it| network.final_seed_heights(it));
    assert_eq!(needed, [&[0][..], &[0, 2_048], &[0, 2_048], &[2_048]]);
}

#[test]
fn a_checkpoint_that_is_at_odds_with_itself_is_refused() {
    let limits = Limits { kept: 1_000, depth: 64, history: HISTORY, fork_headers: 64 };
    let refusal = |damage: fn(&mut Checkpoint)| {
        let mut checkpoint = Builder::new(2_050, TIME).checkpoint(Network::regtest());
        damage(&mut checkpoint);
        checkpoint.start(MemoryStore::default(), limits).err()
    };
    assert_eq!(refusal(|_| {}), None);
    assert_eq!(refusal(|it| it.history.truncate(734)), Some(ChainError::TooLittleHistory));
    assert_eq!(refusal(|it| it.network.seed_epoch = 100), Some(ChainError::InvalidNetwork));
    assert_eq!(refusal(|it| it.network.seed_lag = 0), Some(ChainError::InvalidNetwork));
    let invalid = Some(ChainError::InvalidCheckpoint);
    assert_eq!(refusal(|it| it.history[9].work = 0), invalid);
    assert_eq!(refusal(|it| it.seeds.truncate(1)), invalid);
    assert_eq!(refusal(|it| it.seeds[1].id = [0; 32]), invalid);
    assert_eq!(refusal(|it| it.network = Network::mainnet()), invalid);
}

fn leaves(count: u8) -> Vec<Hash> {
    (0..count).map(|number| [number; 32]).collect()
}

#[test]
fn every_leaf_of_every_small_tree_leads_to_one_root_and_only_at_its_own_depth() {
    for count in 1..=33 {
        let leaves = leaves(count);
        let root = |index: u32, siblings: &[Hash]| {
            merkle::root(leaves[index as usize % leaves.len()], index, count.into(), siblings)
        };
        let first = merkle::branch(&leaves, 0).unwrap();
        for index in 0..count.into() {
            let siblings = merkle::branch(&leaves, index as usize).unwrap();
            assert_eq!(root(index, &siblings).unwrap(), root(0, &first).unwrap());
            let spare = [&siblings[..], &[[0; 32]]].concat();
            assert_eq!(root(index, &spare), Err(ChainError::WrongBranch));
        }
        assert_eq!(root(count.into(), &first), Err(ChainError::WrongBranch));
    }
}

#[test]
fn an_inner_node_is_no_leaf() {
    let leaves = leaves(4);
    let [left, right] = [0, 2].map(|first| keccak(&[&leaves[first], &leaves[first + 1]]));
    assert_eq!(merkle::root(left, 0, 4, &[right]), Err(ChainError::WrongBranch));
    assert_eq!(merkle::root(left, 0, 0, &[]), Err(ChainError::WrongBranch));
}

#[test]
fn a_transaction_of_version_1_or_cut_short_is_named() {
    for bytes in [&[1, 0, 0, 0, 0][..], &[2, 0, 1, 2], &[2, 0, 1, 7, 0, 0, 0]] {
        assert_eq!(Transaction::from_pruned(bytes, [0; 32]), Err(Error::MalformedTransaction));
    }
}
