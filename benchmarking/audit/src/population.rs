//! The size of the populated chain, and who lives on it.

use assay_runtime::AccountId;
use pallet_sum_trie::Path;
use sp_core::{Pair, sr25519};

/// How much of each thing there is, in a state large enough for storage to cost what it really does.
#[derive(Clone, Copy, Debug)]
pub struct Population {
    /// Funded signers, and as many poor ones.
    pub(crate) signers: u32,
    pub(crate) other_accounts: u32,
    pub(crate) leaves: u32,
    pub(crate) combs: u32,
}

impl Population {
    /// Enough that no block of an audit touches a thing twice.
    pub const FULL: Self =
        Self { signers: 8_000, other_accounts: 100_000, leaves: 1_000_000, combs: 400 };
    /// Enough for a few calls of each kind.
    pub const SMALL: Self = Self { signers: 10, other_accounts: 100, leaves: 10_000, combs: 10 };
}

/// Someone who can sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signer {
    /// Holds the sudo key, and owns the wide and the deep trie.
    Alice,
    /// Can pay for anything.
    Funded(u32),
    /// Can pay a fee, but no deposit.
    Poor(u32),
    /// Is a validator, and has no funds.
    Validator(u32),
}

impl Signer {
    pub fn pair(self) -> sr25519::Pair {
        match self {
            Self::Alice => sp_keyring::Sr25519Keyring::Alice.pair(),
            _ => sr25519::Pair::from_seed(&Path::of(format!("{self:?}").as_bytes()).0),
        }
    }

    pub fn account(self) -> AccountId {
        self.pair().public().into()
    }
}

/// The path of a leaf of the wide trie, and the id of an account that cannot sign, by their number.
pub fn wide_path(number: u32) -> Path {
    Path::of(&number.to_le_bytes())
}
