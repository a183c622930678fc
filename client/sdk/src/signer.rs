//! The account that signs.

use crate::{
    error::{Error, Result},
    generated::AccountId,
};
use subxt_signer::{DEV_PHRASE, DeriveJunction, SecretUri, bip39::Mnemonic, sr25519::Keypair};

/// The accounts of the SDK's keyring, which are derived from its public phrase.
const WELL_KNOWN: [&str; 8] = ["Alice", "Bob", "Charlie", "Dave", "Eve", "Ferdie", "One", "Two"];

/// Whether `account` is one of the SDK's development accounts, their stashes or their root.
pub fn is_well_known(account: AccountId) -> bool {
    let Ok(Signer { keypair: root, .. }) = Signer::from_secret(DEV_PHRASE) else { return false };
    let named = WELL_KNOWN.map(|name| root.derive([DeriveJunction::hard(name)]));
    let stashes = named.each_ref().map(|owner| owner.derive([DeriveJunction::hard("stash")]));
    let mut keypairs = named.iter().chain(&stashes).chain([&root]);
    keypairs.any(|keypair| keypair.public_key().0 == account.0)
}

/// An sr25519 key pair.
#[derive(Clone)]
pub struct Signer {
    pub(crate) keypair: Keypair,
    is_development: bool,
}

impl Signer {
    /// A development account, such as `//Alice`, whose key everyone knows.
    pub fn development(name: &str) -> Result<Self> {
        let has_password = name.contains("///");
        if !name.starts_with("//") || has_password {
            return Err(Error::NotDevelopmentAccount);
        }
        Self::from_secret(name)
    }

    /// A secret phrase or a `0x` seed, with any derivation path after it.
    pub fn from_secret(secret: &str) -> Result<Self> {
        let secret = secret.trim();
        if secret.is_empty() {
            return Err(Error::InvalidSecret);
        }
        let uri: SecretUri = secret.parse().map_err(|_| Error::InvalidSecret)?;
        let keypair = Keypair::from_uri(&uri).map_err(|_| Error::InvalidSecret)?;
        let is_development = secret.starts_with('/') || secret.starts_with(DEV_PHRASE);
        Ok(Self { keypair, is_development })
    }

    /// A new secret phrase of twelve words, from the system's random numbers.
    pub fn new_phrase() -> Result<String> {
        let mut entropy = [0; 16];
        getrandom::fill(&mut entropy).map_err(|error| Error::NoRandomness(error.to_string()))?;
        let phrase = Mnemonic::from_entropy(&entropy).map_err(|_| Error::InvalidSecret)?;
        Ok(phrase.to_string())
    }

    /// Whether everyone knows its key.
    pub fn is_development(&self) -> bool {
        self.is_development || is_well_known(self.account())
    }

    /// The account's id.
    pub fn account(&self) -> AccountId {
        self.keypair.public_key().0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_development_account_is_known_in_any_spelling() {
        for secret in ["//Alice", "//Ferdie//stash", "//Two", DEV_PHRASE] {
            assert!(is_well_known(Signer::from_secret(secret).unwrap().account()), "{secret}");
        }
        let alices_seed = "0xe5be9a5092b81bca64be81d212e7f2f9eba183bb7a90954f7b76361f6edb5c0a";
        assert!(Signer::from_secret(alices_seed).unwrap().is_development());
        assert!(!Signer::from_secret(&Signer::new_phrase().unwrap()).unwrap().is_development());
    }
}
