//! The time.

use crate::{
    case::{Case, PalletAudit, Transaction},
    population::Signer,
};
use assay_reference::Kind::Wasm;
use assay_runtime::Runtime;
use sp_runtime::DispatchError::BadOrigin;

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

/// Every audited block has the inherent. An account can send the call only within a batch.
fn cases() -> Vec<Case> {
    vec![Case::new(("Timestamp.set", "refused, within a batch", Wasm), |number| {
        let calls = vec![pallet_timestamp::Call::<Runtime>::set { now: 0 }.into(); 100];
        Transaction::new(Signer::Funded(number), pallet_utility::Call::force_batch { calls })
            .refused(BadOrigin)
    })]
}
