//! Accounts and transfers. Each transfer opens an account.

use crate::{
    case::{Case, PalletAudit, Transaction},
    population::{Population, Signer, wide_path},
};
use assay_reference::Kind::Storage;
use assay_runtime::{
    AccountId, Balances, Runtime, RuntimeCall, SumTrie,
    config::{EXISTENTIAL_DEPOSIT, UNIT},
};
use frame_support::traits::fungible::Mutate;
use pallet_balances::AdjustmentDirection;
use sp_runtime::{DispatchResult, MultiAddress};

type Call = pallet_balances::Call<Runtime>;
type Address = MultiAddress<AccountId, ()>;

pub const AUDIT: PalletAudit = PalletAudit { populate, ..PalletAudit::of(cases) };

fn populate(population: Population) -> DispatchResult {
    let under_any_deposit = SumTrie::deposit_for(Default::default());
    for number in 0..population.signers {
        Balances::mint_into(&Signer::Funded(number).account(), 1_000 * UNIT)?;
        Balances::mint_into(&Signer::Poor(number).account(), under_any_deposit)?;
    }
    for number in 0..population.other_accounts {
        Balances::mint_into(&wide_path(number).0.into(), EXISTENTIAL_DEPOSIT)?;
    }
    Ok(())
}

fn new_account(number: u32) -> Address {
    AccountId::from(wide_path(u32::MAX - number).0).into()
}

fn funded(number: u32) -> Address {
    Signer::Funded(number).account().into()
}

/// A transfer to the new account of that number.
pub fn transfer(number: u32) -> RuntimeCall {
    Call::transfer_keep_alive { dest: new_account(number), value: UNIT / 100 }.into()
}

fn cases() -> Vec<Case> {
    let signed = |name, call: fn(u32) -> RuntimeCall| {
        Case::new((name, "valid", Storage), move |number| {
            Transaction::new(Signer::Funded(number), call(number))
        })
    };
    let by_root = |name, call: fn(u32) -> Call| {
        Case::new((name, "valid", Storage), move |number| Transaction::by_root(call(number)))
    };
    vec![
        signed("Balances.transfer_keep_alive", transfer),
        signed("Balances.transfer_allow_death", |number| {
            Call::transfer_allow_death { dest: new_account(number), value: UNIT }.into()
        }),
        signed("Balances.transfer_all", |number| {
            Call::transfer_all { dest: new_account(number), keep_alive: false }.into()
        }),
        signed("Balances.burn", |_| Call::burn { value: UNIT, keep_alive: true }.into()),
        signed("Balances.upgrade_accounts", |number| {
            let account = |index| AccountId::from(wide_path(100 * number + index).0);
            Call::upgrade_accounts { who: (0..100).map(account).collect() }.into()
        }),
        by_root("Balances.force_transfer", |number| Call::force_transfer {
            source: funded(number),
            dest: new_account(number),
            value: UNIT,
        }),
        by_root("Balances.force_unreserve", |number| Call::force_unreserve {
            who: funded(number),
            amount: 1,
        }),
        by_root("Balances.force_set_balance", |number| Call::force_set_balance {
            who: new_account(number),
            new_free: UNIT,
        }),
        by_root("Balances.force_adjust_total_issuance", |_| Call::force_adjust_total_issuance {
            direction: AdjustmentDirection::Increase,
            delta: 1,
        }),
    ]
}
