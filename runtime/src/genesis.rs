//! Genesis presets. Their keys are public, so they suit development alone.

use crate::{Balance, BalancesConfig, RuntimeGenesisConfig, SudoConfig, config::UNIT};
use alloc::{string::ToString, vec::Vec};
use sp_genesis_builder::{DEV_RUNTIME_PRESET, LOCAL_TESTNET_RUNTIME_PRESET, PresetId};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};

const ENDOWMENT: Balance = 1_000_000_000 * UNIT;

const VALIDATORS: [(Sr25519Keyring, Ed25519Keyring); 3] = [
    (Sr25519Keyring::Alice, Ed25519Keyring::Alice),
    (Sr25519Keyring::Bob, Ed25519Keyring::Bob),
    (Sr25519Keyring::Charlie, Ed25519Keyring::Charlie),
];

/// Each preset, and how many of the validators it has.
const PRESETS: [(&str, usize); 2] = [(DEV_RUNTIME_PRESET, 1), (LOCAL_TESTNET_RUNTIME_PRESET, 3)];

pub fn preset_names() -> Vec<PresetId> {
    PRESETS.iter().map(|(name, _)| PresetId::from(*name)).collect()
}

/// The preset as a JSON patch: the development accounts are funded, and Alice holds the sudo key.
pub fn preset(id: &PresetId) -> Option<Vec<u8>> {
    let (_, count) = PRESETS.iter().find(|(name, _)| name == id)?;
    let validators = VALIDATORS[..*count].iter();
    let patch = frame_support::build_struct_json_patch!(RuntimeGenesisConfig {
        balances: BalancesConfig {
            balances: Sr25519Keyring::well_known()
                .map(|account| (account.to_account_id(), ENDOWMENT))
                .collect::<Vec<_>>(),
        },
        aura: pallet_aura::GenesisConfig {
            authorities: validators.clone().map(|(key, _)| key.public().into()).collect::<Vec<_>>(),
        },
        grandpa: pallet_grandpa::GenesisConfig {
            authorities: validators.map(|(_, key)| (key.public().into(), 1)).collect::<Vec<_>>(),
        },
        sudo: SudoConfig { key: Some(Sr25519Keyring::Alice.to_account_id()) },
    });
    Some(patch.to_string().into_bytes())
}
