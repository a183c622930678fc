//! The development preset. Its keys are public.

use crate::{BalancesConfig, ParachainInfoConfig, RuntimeGenesisConfig, SudoConfig, UNIT};
use alloc::{string::ToString, vec, vec::Vec};
use sp_genesis_builder::{DEV_RUNTIME_PRESET, PresetId};
use sp_keyring::Sr25519Keyring::{self, Alice};

const PARACHAIN_ID: u32 = 2_000;

pub fn preset(id: &PresetId) -> Option<Vec<u8>> {
    if id != DEV_RUNTIME_PRESET {
        return None;
    }
    let balances = Sr25519Keyring::well_known().map(|who| (who.to_account_id(), 1_000_000 * UNIT));
    let patch = frame_support::build_struct_json_patch!(RuntimeGenesisConfig {
        parachain_info: ParachainInfoConfig { parachain_id: PARACHAIN_ID.into() },
        aura: pallet_aura::GenesisConfig { authorities: vec![Alice.public().into()] },
        balances: BalancesConfig { balances: balances.collect() },
        sudo: SudoConfig { key: Some(Alice.to_account_id()) },
    });
    Some(patch.to_string().into_bytes())
}
