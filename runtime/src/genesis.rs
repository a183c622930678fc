//! Genesis states. The presets' keys are public, so they suit development alone.

use crate::{
    AccountId, Balance, BalancesConfig, RuntimeGenesisConfig, SessionKeys, SudoConfig, config::UNIT,
};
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

/// A chain's first state, as a JSON patch. Each validator's account is that of its Aura key.
pub fn patch(
    validators: &[SessionKeys],
    balances: Vec<(AccountId, Balance)>,
    sudo: AccountId,
) -> serde_json::Value {
    let authors: Vec<_> = validators.iter().map(|keys| keys.aura.clone()).collect();
    let voters: Vec<_> = validators.iter().map(|keys| (keys.grandpa.clone(), 1)).collect();
    frame_support::build_struct_json_patch!(RuntimeGenesisConfig {
        balances: BalancesConfig { balances },
        aura: pallet_aura::GenesisConfig { authorities: authors },
        grandpa: pallet_grandpa::GenesisConfig { authorities: voters },
        sudo: SudoConfig { key: Some(sudo) },
    })
}

pub(crate) fn preset_names() -> Vec<PresetId> {
    PRESETS.iter().map(|(name, _)| PresetId::from(*name)).collect()
}

pub(crate) fn preset(id: &PresetId) -> Option<Vec<u8>> {
    preset_patch(id).map(|patch| patch.to_string().into_bytes())
}

/// The preset called `id`, in which the development accounts are funded and Alice holds the sudo key.
pub fn preset_patch(id: &str) -> Option<serde_json::Value> {
    let (_, count) = PRESETS.iter().find(|(name, _)| *name == id)?;
    let validators = VALIDATORS.map(|(aura, grandpa)| SessionKeys {
        aura: aura.public().into(),
        grandpa: grandpa.public().into(),
    });
    let balances = Sr25519Keyring::well_known().map(|who| (who.to_account_id(), ENDOWMENT));
    let sudo = Sr25519Keyring::Alice.to_account_id();
    Some(patch(&validators[..*count], balances.collect(), sudo))
}
