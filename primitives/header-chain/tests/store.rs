//! Fork choice, finality and pruning.

use assay_header_chain::{
    Chain, Error, Header, Limits, MemoryStore, Outcome, PAGE_LEN, State, Store,
    synthetic::{Trusting, header, id},
};
use std::ops::RangeInclusive;

const LIMITS: Limits = Limits { kept: 64, depth: 10, history: 5, fork_headers: 20 };

/// A chain that is opened anew for each step, as a pallet's is. Block 0 is its checkpoint, at height 0.
struct Relay {
    store: MemoryStore<()>,
    state: State,
    limits: Limits,
    proofs: u32,
}

impl Relay {
    fn new(limits: Limits) -> Self {
        let mut store = MemoryStore::default();
        let checkpoint = Header { id: id(0), ..Header::default() };
        let state = Chain::start(&mut store, limits, 0, &[checkpoint]).unwrap().state();
        Self { store, state, limits, proofs: 0 }
    }

    fn chain(&mut self) -> Chain<&mut MemoryStore<()>> {
        Chain::open(&mut self.store, self.limits, self.state)
    }

    fn submit(&mut self, headers: &[Vec<u8>]) -> Result<Outcome, Error> {
        let mut chain = Chain::open(&mut self.store, self.limits, self.state);
        let batch = chain.check(&Trusting::default(), headers.iter().map(Vec::as_slice))?;
        let outcome = chain.accept(batch.verify(|_| {
            self.proofs += 1;
            Ok::<_, Error>(())
        })?);
        chain.check_invariants().unwrap();
        self.state = chain.state();
        Ok(outcome)
    }

    /// Sends the blocks `numbers` on top of the block `parent`, each with that much `work`.
    fn grow(
        &mut self,
        parent: u32,
        numbers: RangeInclusive<u32>,
        work: u128,
    ) -> Result<Outcome, Error> {
        let parents = [parent].into_iter().chain(numbers.clone());
        let headers = numbers.zip(parents).map(|(number, parent)| header(number, parent, work));
        self.submit(&headers.collect::<Vec<_>>())
    }

    fn is_best(&mut self, height: u32, number: u32) -> bool {
        self.chain().confirm(Default::default(), height, &id(number)).is_ok()
    }
}

#[test]
fn two_heavy_blocks_beat_three_easy_ones() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=3, 1).unwrap();
    assert_eq!(relay.grow(0, 11..=12, 2).unwrap().replaced, 3);
    assert!(relay.is_best(2, 12));
    assert_eq!(relay.chain().confirm(Default::default(), 3, &id(3)), Err(Error::AboveTip));
    assert_eq!(relay.chain().confirm(Default::default(), 2, &id(2)), Err(Error::NotInBestChain));
}

#[test]
fn a_tie_stays_and_one_unit_more_switches() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=1, 1 << 100).unwrap();
    assert!(!relay.grow(0, 2..=2, 1 << 100).unwrap().is_best);
    assert!(relay.grow(0, 3..=3, (1 << 100) + 1).unwrap().is_best);
}

#[test]
fn a_fork_of_a_fork_gives_its_own_ancestor_at_every_height() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=6, 1).unwrap();
    relay.grow(1, 12..=15, 1).unwrap();
    relay.grow(13, 24..=27, 1).unwrap();
    for (height, number) in (0..).zip([0, 1, 12, 13, 24, 25, 26, 27]) {
        assert!(relay.is_best(height, number), "{height}");
    }
}

#[test]
fn the_tip_has_one_confirmation_and_each_answer_its_time() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=4, 1).unwrap();
    let answers = [4, 2]
        .map(|number| relay.chain().confirm(Default::default(), number, &id(number)).unwrap());
    assert_eq!(answers.map(|it| (it.confirmations, it.tip_time)), [(1, 4), (3, 4)]);
}

#[test]
fn a_known_header_costs_no_proof_on_the_best_chain_on_a_fork_or_when_final() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=12, 1).unwrap();
    relay.grow(8, 21..=22, 1).unwrap();
    relay.proofs = 0;
    assert_eq!(relay.grow(0, 1..=2, 1), Ok(Outcome::default()));
    assert_eq!(relay.grow(8, 21..=23, 1).unwrap().new, 1);
    assert_eq!(relay.grow(0, 1..=13, 1).unwrap().new, 1);
    assert_eq!(relay.proofs, 2);
}

#[test]
fn the_final_height_stays_when_a_shorter_chain_wins() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=14, 1).unwrap();
    assert_eq!(relay.grow(3, 21..=21, 100), Err(Error::ForkTooDeep));
    assert_eq!(relay.grow(4, 22..=22, 100).unwrap().replaced, 10);
    assert_eq!((relay.state.height(), relay.state.final_height()), (5, 4));
    assert_eq!(relay.grow(3, 23..=23, 1_000), Err(Error::ForkTooDeep));
}

#[test]
fn stale_forks_and_old_headers_go() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=9, 2).unwrap();
    relay.grow(0, 201..=212, 1).unwrap();
    relay.grow(9, 10..=10, 2).unwrap();
    assert_eq!(relay.store.forks().len(), 12);
    relay.grow(10, 11..=11, 2).unwrap();
    assert_eq!(relay.store.forks(), []);

    relay.grow(11, 12..=100, 2).unwrap();
    assert!(relay.is_best(37, 37));
    assert_eq!(relay.chain().confirm(Default::default(), 36, &id(36)), Err(Error::TooOld));
    assert_eq!(relay.store.page(LIMITS.kept / PAGE_LEN), None);
}

#[test]
fn free_forks_crowd_out_neither_the_best_chain_nor_a_better_one() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=10, 100).unwrap();
    for first in (1_000..2_000).step_by(20) {
        relay.grow(9, first..=first + 19, 1).unwrap();
        assert_eq!(relay.store.forks().len(), 20);
    }
    assert_eq!(relay.grow(9, 3_000..=3_020, 1), Err(Error::ForkTooLong));
    assert!(!relay.grow(0, 21..=30, 100).unwrap().is_best);
    assert!(relay.grow(30, 31..=31, 100).unwrap().is_best);
    assert!(relay.grow(31, 32..=32, 100).unwrap().is_best);
}

#[test]
fn a_batch_must_be_one_run_that_joins_the_chain() {
    let mut relay = Relay::new(LIMITS);
    assert_eq!(relay.submit(&[]), Err(Error::EmptyBatch));
    assert_eq!(relay.submit(&[header(1, 0, 1), header(2, 0, 1)]), Err(Error::NotConsecutive));
    assert_eq!(relay.grow(9, 1..=1, 1), Err(Error::UnknownParent));
    assert_eq!(relay.grow(0, 1..=2, u128::MAX), Err(Error::Overflow));
    assert_eq!(relay.proofs, 0);
}

#[test]
fn a_new_checkpoint_forgets_the_old_chain_and_proves_nothing_before_itself() {
    let mut relay = Relay::new(LIMITS);
    relay.grow(0, 1..=9, 1).unwrap();
    relay.grow(0, 11..=12, 1).unwrap();
    let history = [103, 104].map(|number| Header { id: id(number), ..Header::default() });
    let start = |relay: &mut Relay, height| {
        Chain::start(&mut relay.store, LIMITS, height, &history).map(|chain| chain.state())
    };
    assert_eq!(start(&mut relay, 0), Err(Error::InvalidCheckpoint));
    relay.state = start(&mut relay, 4).unwrap();
    assert!(relay.is_best(4, 104) && !relay.is_best(3, 103) && !relay.is_best(5, 5));
    for parent in [2, 5, 12] {
        assert_eq!(relay.grow(parent, 50..=50, 1), Err(Error::UnknownParent));
    }
}

#[test]
fn a_depth_that_is_raised_later_stays_within_the_ring() {
    let mut relay = Relay::new(LIMITS);
    relay.limits.depth = 1_000;
    relay.grow(0, 1..=200, 1).unwrap();
    assert!(relay.state.oldest() + LIMITS.history <= relay.state.final_height());
}

/// Keeps every block for ever, by its number.
struct Model {
    /// Each block's parent, height and total work.
    blocks: Vec<(u32, u32, u128)>,
    is_accepted: Vec<bool>,
    best: u32,
    final_height: u32,
}

impl Model {
    fn ancestor(&self, mut block: u32, height: u32) -> u32 {
        while self.blocks[block as usize].1 > height {
            block = self.blocks[block as usize].0;
        }
        block
    }

    fn descends_from_final(&self, block: u32) -> bool {
        self.ancestor(block, self.final_height) == self.ancestor(self.best, self.final_height)
    }

    /// Whether the relay must take a batch of consecutive `blocks`, the last of them new to it.
    fn submit(&mut self, blocks: &[u32], depth: u32) -> bool {
        let last = blocks[blocks.len() - 1];
        let parent = self.blocks[blocks[0] as usize].0;
        if !self.is_accepted[parent as usize] || !self.descends_from_final(last) {
            return false;
        }
        blocks.iter().for_each(|block| self.is_accepted[*block as usize] = true);
        let (_, height, work) = self.blocks[last as usize];
        if work > self.blocks[self.best as usize].2 {
            self.best = last;
            self.final_height = self.final_height.max(height.saturating_sub(depth));
        }
        true
    }
}

#[test]
fn random_forks_in_random_orders_agree_with_a_plain_model() {
    let limits = Limits { kept: 32, depth: 8, history: 6, fork_headers: 10_000 };
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut relay = Relay::new(limits);
        let blocks = vec![(0, 0, 0)];
        let mut model = Model { blocks, is_accepted: vec![true], best: 0, final_height: 0 };
        let mut waiting: Vec<Vec<u32>> = Vec::new();
        for _ in 0..300 {
            let count = model.blocks.len() as u32;
            let near_best =
                model.ancestor(model.best, relay.state.height().saturating_sub(random.u32(..11)));
            let mut parent =
                if random.bool() { near_best } else { random.u32(count.saturating_sub(20)..count) };
            // Some batches start with a block that has been sent before.
            let mut batch = Vec::from_iter((parent > 0 && random.bool()).then_some(parent));
            for number in count..count + random.u32(1..6) {
                let (_, height, work) = model.blocks[parent as usize];
                model.blocks.push((parent, height + 1, work + random.u128(1..8)));
                model.is_accepted.push(false);
                batch.push(number);
                parent = number;
            }
            waiting.push(batch);
            if waiting.len() < 3 {
                continue;
            }

            let batch = waiting.swap_remove(random.usize(..3));
            let encode = |number: &u32| {
                let (parent, _, work) = model.blocks[*number as usize];
                header(*number, parent, work - model.blocks[parent as usize].2)
            };
            let headers: Vec<_> = batch.iter().map(encode).collect();
            assert_eq!(
                relay.submit(&headers).is_ok(),
                model.submit(&batch, limits.depth),
                "{seed}"
            );
            assert_eq!(relay.state.final_height(), model.final_height, "{seed}");
            assert_eq!(relay.chain().tip().id, id(model.best), "{seed}");
            for height in relay.state.first_height()..=relay.state.height() {
                assert!(relay.is_best(height, model.ancestor(model.best, height)), "{seed}");
            }
        }
        assert!(relay.state.first_height() > 0, "{seed} pruned nothing");
    }
}
