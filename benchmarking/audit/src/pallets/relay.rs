//! What the audits of the two relays have in common.

use crate::{
    case::{Case, Transaction, bounded, full},
    population::Signer,
};
use assay_header_chain::Chain;
use assay_reference::Kind::Wasm;
use assay_runtime::{Runtime, RuntimeCall, RuntimeOrigin};
use pallet_relay::{
    Call, CheckpointOf, Config, EraRulesOf, Error, Followed, HeaderOf, Pallet, PalletStore,
    ProofOf, Protocol, StoreUse,
};
use sp_runtime::{DispatchResult, traits::Get};
use std::marker::PhantomData;

/// Consecutive headers.
pub type Batch = Vec<Vec<u8>>;

/// The instance `I` of the relay pallet.
pub struct Relay<I>(PhantomData<I>);

impl<I: 'static> Relay<I>
where
    Runtime: Config<I>,
    RuntimeCall: From<Call<Runtime, I>>,
{
    pub fn batch_len() -> u32 {
        <Runtime as Config<I>>::MaxBatchHeaders::get()
    }

    /// Starts the relay, and adds `batches` without checking their work.
    pub fn populate(checkpoint: CheckpointOf<Runtime, I>, batches: &[Batch]) -> DispatchResult {
        Pallet::<Runtime, I>::start(RuntimeOrigin::root(), checkpoint)?;
        let mut record = Followed::<Runtime, I>::get().ok_or("the relay has not started")?;
        let mut store_use = StoreUse::default();
        let store = PalletStore::<Runtime, I>::new(&mut store_use);
        let mut chain = Chain::open(store, Pallet::<Runtime, I>::limits(), record.chain);
        for headers in batches {
            let headers = headers.iter().map(Vec::as_slice);
            let batch =
                <Runtime as Config<I>>::Protocol::check(&record, &mut chain, u64::MAX, headers);
            let batch = batch.map_err(Into::<&str>::into)?;
            chain.accept(batch.verify(|_| DispatchResult::Ok(()))?);
        }
        record.chain = chain.state();
        Followed::<Runtime, I>::put(record);
        Ok(())
    }

    pub fn largest_calls(
        checkpoint: CheckpointOf<Runtime, I>,
        rules: EraRulesOf<Runtime, I>,
        proof: ProofOf<Runtime, I>,
    ) -> Vec<RuntimeCall> {
        let calls: [Call<Runtime, I>; 4] = [
            Call::start { checkpoint },
            Call::schedule_era { height: 0, rules },
            Call::submit { headers: full(full(0)) },
            Call::confirm { proof: Box::new(proof), confirmations: 1 },
        ];
        calls.map(RuntimeCall::from).into()
    }

    pub fn start(checkpoint: CheckpointOf<Runtime, I>) -> Transaction {
        Transaction::by_root(RuntimeCall::from(Call::<Runtime, I>::start { checkpoint }))
    }

    /// Schedules one of 30 eras from `first_height` on, since the network has room for no more.
    pub fn schedule_era(
        first_height: u32,
        number: u32,
        rules: EraRulesOf<Runtime, I>,
    ) -> Transaction {
        let call = Call::<Runtime, I>::schedule_era { height: first_height + number % 30, rules };
        Transaction::by_root(RuntimeCall::from(call))
    }

    pub fn submit(number: u32, headers: &[Vec<u8>]) -> Transaction {
        let headers: Vec<HeaderOf<Runtime, I>> = headers.iter().map(|it| bounded(it)).collect();
        let call = Call::<Runtime, I>::submit { headers: bounded(&headers) };
        Transaction::new(Signer::Funded(number), RuntimeCall::from(call))
    }

    pub fn confirm(number: u32, proof: ProofOf<Runtime, I>) -> Transaction {
        let call = Call::<Runtime, I>::confirm { proof: Box::new(proof), confirmations: 1 };
        Transaction::new(Signer::Funded(number), RuntimeCall::from(call))
    }

    /// A header of another chain, whose parent is looked for everywhere.
    pub fn stranger_case(call: &'static str, stranger: fn() -> Batch) -> Case {
        Case::with(
            (call, "refused after searching every page", Wasm),
            move |_| stranger(),
            |batch, number| Self::submit(number, batch).refused(Error::<Runtime, I>::UnknownParent),
        )
    }
}
