//! The populated chain: a genesis state large enough for storage to cost what it really does.

use super::{populated_jobs, populated_validators};
use assay_runtime::{
    AccountId, Balance, Balances, Runtime, RuntimeOrigin, SumTrie,
    config::{EXISTENTIAL_DEPOSIT, UNIT},
};
use frame_support::{BoundedVec, traits::fungible::Mutate, weights::Weight};
use pallet_randomx::{ActiveKey, Seed};
use pallet_sum_trie::{Change, Format, Leaf, Path, TrieId};
use sp_core::{Pair, sr25519, storage::Storage};
use sp_runtime::DispatchResult;

/// The active RandomX keys. The first is in use by another pallet.
pub const KEYS: [Seed; 4] = [[1; 32], [2; 32], [3; 32], [4; 32]];
/// A trie of hashed keys, of weight 1 each.
pub const WIDE_TRIE: TrieId = 0;
/// A trie of combs, each of which branches at every level below its first [`COMB_ROOT_DEPTH`].
pub const DEEP_TRIE: TrieId = 1;
/// Each funded account owns the empty trie whose id is this plus its own number.
pub const FIRST_EMPTY_TRIE: TrieId = 2;
const COMB_ROOT_DEPTH: usize = 12;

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

/// How much of each thing there is.
#[derive(Clone, Copy, Debug)]
pub struct Population {
    /// Funded signers, and as many poor ones.
    pub signers: u32,
    pub other_accounts: u32,
    pub leaves: u32,
    pub combs: u32,
}

impl Population {
    /// Enough that no block of an audit touches a thing twice.
    pub const FULL: Self =
        Self { signers: 8_000, other_accounts: 100_000, leaves: 1_000_000, combs: 400 };
    /// Enough for a few calls of each kind.
    pub const SMALL: Self = Self { signers: 10, other_accounts: 100, leaves: 10_000, combs: 10 };

    /// Adds the population to a development chain's genesis state.
    pub fn settle(self, genesis: &mut Storage) -> Result<(), String> {
        let settled = sp_state_machine::BasicExternalities::execute_with_storage(genesis, || {
            self.add_tries().and_then(|()| self.add_accounts())?;
            let active = |(index, key): (usize, &Seed)| ActiveKey {
                key: BoundedVec::truncate_from(key.into()),
                added_at: 0,
                users: u32::from(index == 0),
            };
            pallet_randomx::Keys::<Runtime>::put(BoundedVec::truncate_from(
                KEYS.iter().enumerate().map(active).collect(),
            ));
            populated_validators::add();
            populated_jobs::add(self)
        });
        settled.map_err(|error| format!("cannot populate the chain: {error:?}"))
    }

    fn add_accounts(self) -> DispatchResult {
        let fund = |who: &AccountId, amount: Balance| Balances::mint_into(who, amount).map(drop);
        for number in 0..self.signers {
            let funded = Signer::Funded(number).account();
            fund(&funded, 1_000 * UNIT)?;
            SumTrie::create(RuntimeOrigin::signed(funded), Format::Sum)?;
            fund(&Signer::Poor(number).account(), SumTrie::deposit_for(Default::default()))?;
        }
        (0..self.other_accounts)
            .try_for_each(|number| fund(&wide_path(number).0.into(), EXISTENTIAL_DEPOSIT))
    }

    fn add_tries(self) -> DispatchResult {
        let alice = RuntimeOrigin::signed(Signer::Alice.account());
        let insert = |id: TrieId, paths: &[Path]| {
            let changes =
                BoundedVec::truncate_from(paths.iter().map(|path| set(*path, 1)).collect());
            SumTrie::batch(alice.clone(), id, changes, None, Weight::MAX)
                .map(drop)
                .map_err(|failure| failure.error)
        };
        [WIDE_TRIE, DEEP_TRIE]
            .iter()
            .try_for_each(|_| SumTrie::create(alice.clone(), Format::Sum))?;

        let mut paths: Vec<_> = (0..self.leaves).map(wide_path).collect();
        paths.sort_unstable();
        paths.chunks(1_000).try_for_each(|some| insert(WIDE_TRIE, some))?;
        (0..self.combs).map(deepest_path).try_for_each(|deepest| {
            let teeth = (COMB_ROOT_DEPTH..256).map(|depth| deepest.flipped(depth));
            insert(DEEP_TRIE, &teeth.chain([deepest]).collect::<Vec<_>>())
        })
    }

    /// The sum of the deep trie.
    pub fn deep_sum(self) -> u64 {
        u64::from(self.combs) * (257 - COMB_ROOT_DEPTH as u64)
    }
}

pub fn set(path: Path, weight: u64) -> Change {
    Change::Set(Leaf { path, value: [7; 32], weight })
}

/// The path of a leaf of the wide trie, if `number` is below their count.
pub fn wide_path(number: u32) -> Path {
    Path::of(&number.to_le_bytes())
}

/// The path of a comb's deepest leaf. Combs part within their first levels.
pub fn deepest_path(comb: u32) -> Path {
    let mut path = Path::default();
    path.0[..4].copy_from_slice(&comb.reverse_bits().to_be_bytes());
    path
}
