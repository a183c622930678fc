//! The account that signs.

use crate::{
    error::{Error, Result},
    generated::AccountId,
};
use subxt_signer::{SecretUri, bip39::Mnemonic, sr25519::Keypair};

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
        let is_development =
            secret.starts_with('/') || secret.starts_with(subxt_signer::DEV_PHRASE);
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
        self.is_development
    }

    /// The account's id.
    pub fn account(&self) -> AccountId {
        self.keypair.public_key().0.into()
    }
}
