//! What a block is filled with, and how each of its transactions should end.

use crate::{
    load::{Load, Signed},
    population::{Population, Signer},
};
use assay_reference::Kind;
use assay_runtime::{RuntimeCall, sign};
use assay_weights::chain::Interface;
use frame_support::{BoundedVec, traits::Get};
use sp_core::H256;
use sp_runtime::{DispatchError, DispatchResult};
use std::collections::HashMap;

/// All that the audit knows of one pallet.
pub struct PalletAudit {
    /// Adds the pallet's part to the populated chain.
    pub populate: fn(Population) -> DispatchResult,
    /// The worst cases of each call: valid, and rejected as late as a sender can make it.
    pub cases: fn() -> Vec<Case>,
    /// Each call with the longest and costliest arguments that it takes. The SDK's pallets list none.
    pub largest_calls: fn() -> Vec<RuntimeCall>,
}

impl PalletAudit {
    /// For a pallet that has only `cases`.
    pub const fn of(cases: fn() -> Vec<Case>) -> Self {
        Self { populate: |_| Ok(()), cases, largest_calls: Vec::new }
    }
}

/// A signed call, and how it should end.
pub struct Transaction {
    pub signer: Signer,
    pub call: RuntimeCall,
    pub refusal: Option<DispatchError>,
}

impl Transaction {
    pub fn new(signer: Signer, call: impl Into<RuntimeCall>) -> Self {
        Self { signer, call: call.into(), refusal: None }
    }

    /// `call`, sent through sudo.
    pub fn by_root(call: impl Into<RuntimeCall>) -> Self {
        Self::new(Signer::Alice, pallet_sudo::Call::sudo { call: Box::new(call.into()) })
    }

    pub fn refused(self, error: impl Into<DispatchError>) -> Self {
        Self { refusal: Some(error.into()), ..self }
    }
}

/// Returns a block's transactions by their number.
pub type Transactions = Box<dyn Fn(u32) -> Transaction>;

/// A case's call, its name and its kind.
type Title = (&'static str, &'static str, Kind);

/// What one block is filled with.
pub struct Case {
    pub call: &'static str,
    pub name: &'static str,
    /// The kind of work that takes most of its time.
    pub kind: Kind,
    is_sustained: bool,
    resident_batch_len: Option<usize>,
    /// The most transactions that it has, if a block could take more.
    len: Option<u32>,
    /// Takes the chain's population and its genesis hash.
    pub transactions: Box<dyn Fn(Population, H256) -> Transactions>,
}

impl Case {
    fn from_transactions(
        (call, name, kind): Title,
        transactions: impl Fn(Population, H256) -> Transactions + 'static,
    ) -> Self {
        Self {
            call,
            name,
            kind,
            is_sustained: false,
            resident_batch_len: None,
            len: None,
            transactions: Box::new(transactions),
        }
    }

    /// A case whose transactions share something that takes time to prepare.
    pub fn with<Shared: 'static>(
        title: Title,
        prepare: impl Fn(Population) -> Shared + 'static,
        transaction: impl Fn(&Shared, u32) -> Transaction + Copy + 'static,
    ) -> Self {
        let transactions = move |population, _| -> Transactions {
            let shared = prepare(population);
            Box::new(move |number| transaction(&shared, number))
        };
        Self::from_transactions(title, transactions)
    }

    /// A case whose transactions hold work that is bound to the chain's genesis hash.
    pub fn bound(
        title: Title,
        transaction: impl Fn(H256, u32) -> Transaction + Copy + 'static,
    ) -> Self {
        let transactions = move |_, genesis| -> Transactions {
            Box::new(move |number| transaction(genesis, number))
        };
        Self::from_transactions(title, transactions)
    }

    pub fn new(title: Title, transaction: impl Fn(u32) -> Transaction + Copy + 'static) -> Self {
        Self::with(title, drop, move |(), number| transaction(number))
    }

    /// Marks a case that writes the most, and whose numbers go on for many blocks.
    pub fn sustained(self) -> Self {
        Self { is_sustained: true, ..self }
    }

    /// Marks a case under the resident RandomX key, whose batches are multiples of `len`.
    pub fn resident(self, len: usize) -> Self {
        Self { resident_batch_len: Some(len), ..self }
    }

    /// Ends a case after `len` transactions, since no more of its kind can follow in one block.
    pub fn ending_after(self, len: u32) -> Self {
        Self { len: Some(len), ..self }
    }

    /// This case, signed for the chain that `interface` describes.
    pub fn into_load(self, population: Population, interface: &Interface) -> Load<'_> {
        let Self { call, name, kind, is_sustained, resident_batch_len, len, transactions } = self;
        let genesis = interface.genesis();
        let from = move |first: u32| -> crate::load::Transactions<'_> {
            let mut signers = HashMap::new();
            let signed = move |Transaction { signer, call, refusal }| {
                let (pair, nonce) = signers.entry(signer).or_insert_with(|| (signer.pair(), 0));
                let extrinsic = sign(genesis, pair, *nonce, call).into();
                *nonce += 1;
                Ok(Signed { extrinsic, refusal: refusal.map(|error| interface.name_of(error)) })
            };
            let numbers = first..len.unwrap_or(u32::MAX);
            Box::new(numbers.map(transactions(population, genesis)).map(signed))
        };
        Load {
            call: call.into(),
            name: name.into(),
            kind,
            opening: Vec::new(),
            is_sustained,
            resident_batch_len,
            transactions: Box::new(from),
        }
    }
}

pub fn bounded<T: Clone, Limit: Get<u32>>(items: &[T]) -> BoundedVec<T, Limit> {
    BoundedVec::truncate_from(items.into())
}

/// As many of `item` as the limit allows.
pub fn full<T: Clone, Limit: Get<u32>>(item: T) -> BoundedVec<T, Limit> {
    BoundedVec::truncate_from(vec![item; Limit::get() as usize])
}
