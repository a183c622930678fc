//! Planning a change of validators, and starting the session that makes it.

use crate::{Config, Error, Event, Handovers, Pallet, Planned};
use alloc::vec::Vec;
use frame_support::pallet_prelude::*;
use frame_system::pallet_prelude::BlockNumberFor;
use pallet_grandpa::{CurrentSetId, NextForced, PendingChange, Stalled};
use pallet_session::{NextKeys, QueuedChanged, QueuedKeys, ShouldEndSession, Validators};
use sp_consensus_grandpa::SetId;

/// The next session.
#[derive(Encode, Decode, MaxEncodedLen, TypeInfo)]
#[scale_info(skip_type_params(T))]
#[codec(mel_bound())]
pub struct Plan<T: Config> {
    /// Its validators, in the order of their slots.
    pub validators: BoundedVec<T::AccountId, T::MaxAuthorities>,
    /// Set if GRANDPA is to take them without finalising the change.
    pub forced: Option<ForcedChange<BlockNumberFor<T>>>,
}

/// Where finality stalled, and how long to wait before it starts again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct ForcedChange<BlockNumber> {
    /// The stalled voters.
    pub set_id: SetId,
    /// The last block that they finalised.
    pub finalized: BlockNumber,
    /// The blocks from the session's start to the change.
    pub delay: BlockNumber,
}

/// Keeps the session pallet from ending sessions itself, for which it would take a whole block's weight.
pub struct OnlyWhenPlanned;

impl<BlockNumber> ShouldEndSession<BlockNumber> for OnlyWhenPlanned {
    fn should_end_session(_: BlockNumber) -> bool {
        false
    }
}

impl<T: Config> Pallet<T> {
    /// The plan so far, which starts as the present validators.
    fn plan() -> Plan<T> {
        Planned::<T>::get().unwrap_or_else(|| Plan {
            validators: BoundedVec::truncate_from(Validators::<T>::get()),
            forced: None,
        })
    }

    pub(crate) fn edit_plan(
        edit: impl FnOnce(&mut Plan<T>) -> Result<(), Error<T>>,
    ) -> DispatchResult {
        let mut plan = Self::plan();
        edit(&mut plan)?;
        Planned::<T>::put(&plan);
        let is_forced = plan.forced.is_some();
        Self::deposit_event(Event::ChangePlanned { validators: plan.validators, is_forced });
        Ok(())
    }

    pub(crate) fn may_force(now: BlockNumberFor<T>) -> bool {
        NextForced::<T>::get().is_none_or(|next| next <= now)
    }

    /// Nodes reject every block once a forced change claims that a handover is final when it is not.
    pub(crate) fn could_have_stalled(set_id: SetId, finalized: BlockNumberFor<T>) -> bool {
        let latest = CurrentSetId::<T>::get();
        let has_begun = Handovers::<T>::get(set_id).is_none_or(|start| start <= finalized);
        let end = Handovers::<T>::get(set_id.saturating_add(1));
        let has_ended = set_id < latest && end.is_some_and(|end| end <= finalized);
        set_id <= latest && has_begun && !has_ended
    }

    /// A session waits until GRANDPA would take its change, since Aura takes it in any case.
    pub(crate) fn is_session_due() -> bool {
        Planned::<T>::exists() && !PendingChange::<T>::exists()
    }

    /// A validator that has purged its keys is left out.
    pub(crate) fn start_planned_session(now: BlockNumberFor<T>) {
        let Some(plan) = Planned::<T>::take() else { return };
        let with_keys = |who: T::AccountId| NextKeys::<T>::get(&who).map(|keys| (who, keys));
        let validators: Vec<_> = plan.validators.into_iter().filter_map(with_keys).collect();
        if validators.is_empty() {
            return Self::deposit_event(Event::ChangeDropped);
        }

        // This also forgets whatever `Grandpa.note_stalled` left.
        Stalled::<T>::set(plan.forced.map(|forced| (forced.delay, forced.finalized)));
        if let Some(forced) = plan.forced {
            // The runtime has also counted changes that were never finalised, and nodes have not.
            CurrentSetId::<T>::put(forced.set_id);
        }
        QueuedKeys::<T>::put(validators);
        QueuedChanged::<T>::put(true);
        pallet_session::Pallet::<T>::rotate_session();
        Handovers::<T>::set(CurrentSetId::<T>::get(), plan.forced.is_none().then_some(now));
    }
}
