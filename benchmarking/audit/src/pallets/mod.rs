//! One file for each pallet that has calls, and one more for witnessed tries.

mod balances;
mod equihash;
mod grandpa;
mod hash_chain;
mod jobs;
mod monero_relay;
mod randomx;
mod relay;
mod session;
mod snapshots;
mod sudo;
mod sum_trie;
mod system;
mod timestamp;
mod utility;
mod validator_set;
mod witnessed_tries;
mod zcash_relay;

use crate::{
    case::{Case, PalletAudit},
    population::Population,
};
use assay_randomx::{Key, engine::Engine};
use assay_runtime::{RuntimeCall, all_calls};
use sp_core::storage::Storage;
use sp_state_machine::BasicExternalities;

/// In the order in which they populate the chain: a pallet comes after those that it builds on.
const ALL: [PalletAudit; 17] = [
    balances::AUDIT,
    equihash::AUDIT,
    randomx::AUDIT,
    hash_chain::AUDIT,
    sum_trie::AUDIT,
    jobs::AUDIT,
    witnessed_tries::AUDIT,
    snapshots::AUDIT,
    zcash_relay::AUDIT,
    monero_relay::AUDIT,
    session::AUDIT,
    validator_set::AUDIT,
    grandpa::AUDIT,
    system::AUDIT,
    timestamp::AUDIT,
    utility::AUDIT,
    sudo::AUDIT,
];

/// Adds accounts, keys, tries, jobs and relays to a development chain's `genesis` state.
pub fn populate(genesis: &mut Storage, population: Population) -> Result<(), String> {
    let populate_all = || ALL.iter().try_for_each(|pallet| (pallet.populate)(population));
    let result = BasicExternalities::execute_with_storage(genesis, populate_all);
    result.map_err(|error| format!("cannot populate the chain: {error:?}"))
}

/// Has the engine keep the cache of each key of the populated chain, once a hash has needed it.
pub fn pin_randomx_keys() {
    let keys: Vec<_> = randomx::KEYS.iter().filter_map(|key| Key::new(key).ok()).collect();
    Engine::global().pin(&keys);
}

/// Each call of Assay's own pallets, with the longest and costliest arguments that it takes.
pub fn largest_calls() -> Vec<RuntimeCall> {
    ALL.iter().flat_map(|pallet| (pallet.largest_calls)()).collect()
}

/// The cases of the `wanted` calls, or of all. Every other call in the metadata must have some too.
pub fn cases_for(wanted: &[String]) -> Result<Vec<Case>, String> {
    let mut calls = all_calls();
    calls.retain(|call| !grandpa::UNSENDABLE.contains(&call.as_str()));
    select(ALL.iter().flat_map(|pallet| (pallet.cases)()).collect(), &calls, wanted)
}

fn select(mut cases: Vec<Case>, calls: &[String], wanted: &[String]) -> Result<Vec<Case>, String> {
    if let Some(call) = calls.iter().find(|call| cases.iter().all(|case| case.call != *call)) {
        return Err(format!("{call} has no audit case"));
    }
    if let Some(call) = wanted.iter().find(|call| !calls.contains(call)) {
        return Err(format!("there is no call {call:?}; choose from {}", calls.join(", ")));
    }
    cases.retain(|case| wanted.is_empty() || wanted.iter().any(|call| call == case.call));
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_without_a_case_is_an_error() {
        assert!(cases_for(&[]).is_ok());
        let calls = ["HashChain.verify", "HashChain.new_call"].map(String::from);
        assert_eq!(
            select((hash_chain::AUDIT.cases)(), &calls, &[]).err().unwrap(),
            "HashChain.new_call has no audit case"
        );
    }
}
