//! Counts a short block of each case, which tells the calls that an audit need not repeat.

use crate::{
    Result,
    bench::SHORT_BLOCK_CALLS,
    database::{Database, Node},
    load::Load,
    results::{Audit, Call, ShortBlock},
};
use assay_reference::{Blob, Profile};
use assay_weights::{Counter, chain::Author, fingerprints};
use sp_core::traits::CallContext;
use std::{collections::BTreeMap, iter::zip};

/// The name and the short block of each case, by its call.
#[derive(Default)]
pub struct Survey {
    cases: BTreeMap<String, Vec<(String, ShortBlock)>>,
    pub(crate) calls_without_cases: Vec<String>,
}

impl Survey {
    pub(crate) fn take(
        database: &Database<impl Node>,
        author: &Author,
        loads: &[Load<'_>],
        runtime: &Blob,
        profile: &Profile,
    ) -> Result<Self> {
        let counter = Counter::new(runtime, CallContext::Onchain { import: true })?;
        let mut survey = Self::default();
        for load in loads {
            let count = || -> Result<_> {
                let opening = database.open(author, load)?;
                let transactions = (load.transactions)(0).take(SHORT_BLOCK_CALLS);
                let recording = author.recording_without_reclaim();
                let block =
                    database.fill(author, database.last_of(&opening), recording, transactions)?;
                let counts = database.count(&counter, &block)?;
                let fingerprints = fingerprints([&counts], profile);
                let proof_size = runtime.is_parachain().then(|| block.weight.proof_size());
                Ok(ShortBlock { weight: block.weight.ref_time(), proof_size, counts, fingerprints })
            };
            let block = count().map_err(|error| format!("{load}: {error}"))?;
            survey.cases.entry(load.call.clone()).or_default().push((load.name.clone(), block));
        }
        Ok(survey)
    }

    /// How many calls have cases.
    pub(crate) fn calls(&self) -> usize {
        self.cases.len()
    }

    /// The calls that passed in `earlier`, and whose cases still do the same work for the same weight.
    pub(crate) fn unchanged_calls<'a>(&self, earlier: &'a Audit) -> Vec<&'a Call> {
        let is_unchanged = |call: &&Call| {
            let Some(now) = self.cases.get(&call.call) else { return false };
            now.len() == call.cases.len()
                && zip(&call.cases, now).all(|(case, (name, now))| {
                    let is_same = |then: &ShortBlock| then.is_same_as(now);
                    case.case == *name && case.short_block.as_ref().is_some_and(is_same)
                })
        };
        let passed = earlier.calls.iter().filter(|call| earlier.failure_of(call).is_none());
        passed.filter(is_unchanged).collect()
    }

    /// Records in each case of `call` what its short block did.
    pub(crate) fn stamp(&self, call: &mut Call) {
        let blocks = self.cases.get(&call.call).into_iter().flatten();
        for (case, (_, block)) in zip(&mut call.cases, blocks) {
            case.short_block = Some(block.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_repeated_if_its_weight_its_work_or_its_cases_changed_or_it_failed() {
        let json = include_str!("../../results/audit.json");
        let mut earlier: Audit = serde_json::from_str(json).unwrap();
        let repeated = |earlier: &Audit, edit: fn(&mut Vec<(String, ShortBlock)>)| {
            let mut survey = Survey::default();
            for (call, case) in earlier.cases() {
                let block = (case.case.clone(), case.short_block.clone().unwrap());
                survey.cases.entry(call.into()).or_default().push(block);
            }
            edit(survey.cases.get_mut("Snapshots.publish").unwrap());
            earlier.calls.len() - survey.unchanged_calls(earlier).len()
        };
        assert_eq!(repeated(&earlier, |cases| cases[1].1.counts.instructions += 1), 0);
        assert_eq!(repeated(&earlier, |cases| cases[1].1.counts.instructions *= 2), 1);
        assert_eq!(repeated(&earlier, |cases| cases[1].1.weight -= 1), 1);
        assert_eq!(repeated(&earlier, |cases| cases[1].1.proof_size = Some(1)), 1);
        assert_eq!(repeated(&earlier, |cases| cases[1].1.fingerprints.clear()), 1);
        assert_eq!(repeated(&earlier, |cases| cases.truncate(1)), 1);
        earlier.calls[0].ratio = 1.01;
        assert_eq!(repeated(&earlier, |_| ()), 1);
    }
}
