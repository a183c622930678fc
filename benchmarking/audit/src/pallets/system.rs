//! Remarks, raw storage and upgrades.

use super::jobs::crowded_job;
use crate::{
    case::{Case, PalletAudit, Transaction},
    population::{Signer, wide_path},
};
use assay_reference::Kind::{Carrying, Storage, Wasm};
use assay_runtime::{AccountId, Runtime, WASM_BINARY};
use sp_core::H256;
use sp_runtime::DispatchError::BadOrigin;

type Call = frame_system::Call<Runtime>;
type Error = frame_system::Error<Runtime>;

/// Three of these fill a block's length.
const LONG: usize = 1_250_000;
const KEYS_PER_CALL: u32 = 500;

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

fn cases() -> Vec<Case> {
    [remarks(), storage(), upgrades()].into_iter().flatten().collect()
}

fn remarks() -> Vec<Case> {
    let send = |number, call: Call| Transaction::new(Signer::Funded(number), call);
    vec![
        Case::new(("System.remark", "valid, empty", Wasm), move |number| {
            send(number, Call::remark { remark: Vec::new() })
        }),
        Case::new(("System.remark", "valid, long", Carrying), move |number| {
            send(number, Call::remark { remark: noise(number, LONG) })
        }),
        Case::new(("System.remark_with_event", "valid, long", Carrying), move |number| {
            send(number, Call::remark_with_event { remark: noise(number, LONG) })
        }),
    ]
}

/// Bytes that the database cannot compress.
fn noise(seed: u32, len: usize) -> Vec<u8> {
    (seed << 16..).flat_map(|number| wide_path(number).0).take(len).collect()
}

fn storage() -> Vec<Case> {
    let accounts = |number: u32| {
        let account = move |index| AccountId::from(wide_path(KEYS_PER_CALL * number + index).0);
        (0..KEYS_PER_CALL).map(account).map(frame_system::Account::<Runtime>::hashed_key_for)
    };
    vec![
        Case::new(("System.set_storage", "valid, many keys", Storage), move |number| {
            let items = accounts(number).map(|key| (key, vec![1; 80])).collect();
            Transaction::by_root(Call::set_storage { items })
        }),
        Case::new(("System.set_storage", "valid, a long value", Carrying), move |number| {
            let items = vec![(wide_path(number).0.into(), noise(number, LONG))];
            Transaction::by_root(Call::set_storage { items })
        }),
        Case::new(("System.kill_storage", "valid, many keys", Storage), move |number| {
            Transaction::by_root(Call::kill_storage { keys: accounts(number).collect() })
        }),
        Case::new(("System.kill_prefix", "valid, a job's workers at a time", Storage), |number| {
            let job = crowded_job(number);
            let prefix =
                pallet_jobs::Workers::<Runtime>::hashed_key_for(job, AccountId::new([0; 32]));
            // The pallet, the item and the hashed job id.
            let prefix = prefix[..48].to_vec();
            Transaction::by_root(Call::kill_prefix { prefix, subkeys: KEYS_PER_CALL })
        }),
    ]
}

fn upgrades() -> Vec<Case> {
    let code = || WASM_BINARY.unwrap_or_default().to_vec();
    let code_hash = H256::zero();
    vec![
        // Each success would add a line to the header, which is no block that root has use for.
        Case::new(("System.set_heap_pages", "refused for its origin", Wasm), |number| {
            Transaction::new(Signer::Funded(number), Call::set_heap_pages { pages: 1 })
                .refused(BadOrigin)
        }),
        Case::new(("System.set_code", "refused for its version", Wasm), move |_| {
            Transaction::by_root(Call::set_code { code: code() })
                .refused(Error::SpecVersionNeedsToIncrease)
        }),
        Case::new(("System.set_code_without_checks", "valid", Wasm), move |_| {
            Transaction::by_root(Call::set_code_without_checks { code: code() })
        }),
        Case::new(("System.authorize_upgrade", "valid", Wasm), move |_| {
            Transaction::by_root(Call::authorize_upgrade { code_hash })
        }),
        Case::new(("System.authorize_upgrade_without_checks", "valid", Wasm), move |_| {
            Transaction::by_root(Call::authorize_upgrade_without_checks { code_hash })
        }),
        Case::new(
            ("System.apply_authorized_upgrade", "refused for its hash", Wasm),
            move |number| match number {
                0 => Transaction::by_root(Call::authorize_upgrade { code_hash }),
                _ => Transaction::new(
                    Signer::Funded(number),
                    Call::apply_authorized_upgrade { code: code() },
                )
                .refused(Error::Unauthorized),
            },
        ),
    ]
}
