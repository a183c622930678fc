//! GRANDPA's own calls.

use crate::case::{Case, PalletAudit, Transaction};
use assay_reference::Kind::Wasm;
use pallet_grandpa::Call;

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

/// Each needs a proof of key ownership, which on this chain has no encoding. So no block can hold one.
pub const UNSENDABLE: [&str; 2] =
    ["Grandpa.report_equivocation", "Grandpa.report_equivocation_unsigned"];

fn cases() -> Vec<Case> {
    vec![Case::new(("Grandpa.note_stalled", "valid", Wasm), |_| {
        Transaction::by_root(Call::note_stalled { delay: 1, best_finalized_block_number: 0 })
    })]
}
