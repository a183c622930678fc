//! One row's receipt, and its check. `page/receipt.js` does the same in a browser.

use crate::{
    error::{Error, Result},
    heading::{Heading, Unit},
    json::{self, Version},
    leaves::{Row, leaves_of},
    limits::MAX_SPLIT,
};
use assay_formats::{Decimal, Hex, data::MAX_DATA_LEN};
use assay_sum_trie::{Claim, Digest, Leaf, Native, Proof, ProvenClaim, Root};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most characters in an amount.
pub const MAX_AMOUNT_LEN: usize = 256;
/// The most receipts in one person's file. The page has the same limit.
const MAX_RECEIPTS: usize = 20;
/// The most bytes of JSON for one receipt. The longest row of a table fits with every character escaped.
pub const MAX_RECEIPT_LEN: u64 = MAX_DATA_LEN;

/// All that one person needs to find their row under a root. Nothing in it is checked yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt<Leaf = ReceiptLeaf> {
    #[serde(skip_deserializing)]
    pub(crate) version: Version,
    /// The row's key.
    pub key: String,
    /// The row's value.
    pub value: String,
    /// The row's exact amount, in decimal.
    pub amount: String,
    /// What the weights count.
    pub unit: Unit,
    /// The snapshot's label.
    pub label: String,
    /// The root that it is said to lead to.
    #[serde(with = "json::root")]
    pub root: Root,
    /// The row's salt.
    pub salt: Hex<[u8; 32]>,
    /// The row's leaves.
    pub leaves: Vec<Leaf>,
}

/// One part of a row's weight, with its proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReceiptLeaf {
    /// The part.
    #[serde(with = "json::weight")]
    pub weight: u64,
    /// The digests beside its path, deepest first.
    #[serde(with = "json::digests")]
    pub side_nodes: Vec<Digest>,
}

/// What a receipt has been seen to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedReceipt {
    /// The row's whole weight.
    pub weight: u64,
    /// Each leaf's proof.
    pub witnesses: Vec<ProvenClaim>,
}

impl Receipt {
    /// Reads a file with one person's receipts, one for each asset. There is at least one.
    pub fn parse_all(contents: &[u8]) -> Result<Vec<Self>> {
        let receipts: Vec<Self> = json::parse_all("receipt", contents, MAX_RECEIPTS)?;
        receipts.iter().try_for_each(Self::check_heading_limits)?;
        Ok(receipts)
    }

    /// The label and the unit that it states.
    pub fn heading(&self) -> Heading {
        Heading { label: self.label.clone(), unit: self.unit.clone() }
    }

    /// Checks that the total of `root`, which was published in `unit`, counts its amount for `key`.
    pub fn check(&self, key: &str, root: &Root, unit: &Unit) -> Result<CheckedReceipt> {
        let checked = self.check_proofs(root)?;
        // The root does not show that all other rows are in this receipt's unit.
        self.unit.check_against(unit)?;
        if self.key != key {
            return Err(Error::OtherKey { stated: self.key.clone() });
        }
        Ok(checked)
    }

    /// Checks that its leaves are under `root`, and that they weigh its amount, rounded up to its own unit.
    pub(crate) fn check_proofs(&self, root: &Root) -> Result<CheckedReceipt> {
        let malformed = |cause: &str| json::malformed("receipt", cause);
        let amount = Some(&self.amount).filter(|amount| amount.len() <= MAX_AMOUNT_LEN);
        let amount = amount.and_then(|amount| Decimal::parse(amount));
        let amount = amount.ok_or_else(|| malformed("amount: expected a decimal number"))?;
        if !(1..=MAX_SPLIT.into()).contains(&self.leaves.len()) {
            return Err(malformed("leaves: there are none, or too many"));
        }
        if self.key.is_empty() {
            return Err(malformed("key: it is empty"));
        }
        self.check_heading_limits()?;
        if self.root != *root {
            return Err(Error::OtherSnapshot { stated: self.root });
        }

        let weight = self.leaves.iter().try_fold(0_u64, |sum, leaf| sum.checked_add(leaf.weight));
        let weight = weight.ok_or(Error::FalseReceipt)?;
        if self.unit.weight_of(&amount) != Some(weight) {
            let counted = self.unit.amount_of(weight).to_string();
            return Err(Error::AmountMismatch { stated: amount.to_string(), counted });
        }

        let mut witnesses = Vec::new();
        for (leaf, listed) in self.trie_leaves().into_iter().zip(&self.leaves) {
            let claim = Claim::Member { leaf: leaf.into() };
            let proof = Proof { side_nodes: listed.side_nodes.clone(), other_leaf: None };
            proof.verify::<Native>(root, &claim).map_err(|_| Error::FalseReceipt)?;
            witnesses.push(ProvenClaim { root: *root, claim, proof });
        }
        Ok(CheckedReceipt { weight, witnesses })
    }

    /// With all weights laid end to end from the left, the positions that each leaf is said to cover.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<u64>> {
        let leaves = self.trie_leaves().into_iter().zip(&self.leaves);
        leaves.map(|(leaf, listed)| span_of(&leaf, &listed.side_nodes))
    }

    /// Messages quote the label and the asset, so neither may be as long as a file.
    fn check_heading_limits(&self) -> Result<()> {
        self.heading().check_limits().map_err(|error| json::malformed("receipt", error))
    }

    fn trie_leaves(&self) -> Vec<Leaf> {
        let row = Row { key: &self.key, value: &self.value, amount: &self.amount };
        let weights: Vec<_> =
            self.leaves.iter().map(|leaf| leaf.weight).take(MAX_SPLIT.into()).collect();
        leaves_of(&self.heading(), row, &self.salt.0, &weights)
    }
}

/// The positions that `leaf` covers, if `side_nodes` are those of its proof.
pub(crate) fn span_of(leaf: &Leaf, side_nodes: &[Digest]) -> Range<u64> {
    let by_depth = (0..assay_sum_trie::MAX_DEPTH).zip(side_nodes.iter().rev());
    let to_the_left = by_depth.filter(|(depth, _)| leaf.path.turns_right(*depth));
    let start = to_the_left.map(|(_, side)| side.sum).fold(0, u64::saturating_add);
    start..start.saturating_add(leaf.weight)
}
