//! The example runtime's own pallets. That runtime is outside the workspace, so their source is tested here.

#![allow(missing_docs, unexpected_cfgs, reason = "the runtime macro makes both")]

extern crate alloc;

#[path = "../../../examples/runtime/src/airdrop.rs"]
mod airdrop;
mod airdrop_tests;
#[path = "../../../examples/runtime/src/gate.rs"]
mod gate;
mod gate_tests;
#[path = "../../../examples/runtime/src/payout.rs"]
mod payout;
mod payout_tests;

use frame_support::weights::Weight;

pub struct Weightless;

macro_rules! weightless {
    ($pallet:ident: $($call:ident),*) => {
        impl $pallet::WeightInfo for Weightless {
            $(fn $call() -> Weight { Weight::zero() })*
        }
    };
}

weightless!(airdrop: open, claim, close);
weightless!(gate: enter);
weightless!(payout: claim);
