//! What must hold of a chain between any two batches.

use crate::{Chain, State, Store};
use alloc::collections::BTreeMap;

impl<S: Store> Chain<S> {
    /// Reads everything that is kept, and names the first thing that is wrong with it.
    pub fn check_invariants(&mut self) -> Result<(), &'static str> {
        let State { oldest, final_height, height, .. } = self.state;
        require(oldest <= final_height && final_height <= height, "the heights are out of order")?;
        require(height - oldest < self.ring.capacity(), "the best chain is longer than its ring")?;

        let best = self.ring.range(self.state.first_height()..=height);
        require(best.is_sorted_by(|a, b| a.work < b.work), "the best chain's work does not rise")?;

        let best_work = self.tip().work;
        let mut parents = BTreeMap::new();
        for height in final_height..=height {
            let header = self.ring.get(height);
            parents.insert(header.id, (height, header.work));
        }
        for fork in self.ring.store.forks() {
            let (height, work) = *parents.get(&fork.parent).ok_or("a fork has lost its parent")?;
            require(height.checked_add(1) == Some(fork.height), "a fork has the wrong height")?;
            require(work < fork.header.work, "a fork's work does not rise")?;
            require(fork.header.work <= best_work, "a fork has more work than the best chain")?;
            let earlier = parents.insert(fork.header.id, (fork.height, fork.header.work));
            require(earlier.is_none(), "a header is kept twice")?;
        }
        Ok(())
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(fault)
}
