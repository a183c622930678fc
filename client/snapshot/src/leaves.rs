//! The leaves of one row.

use crate::{fields, heading::Heading};
use assay_sum_trie::{Leaf, Path, ValueHash};

/// A row, as its leaves commit to it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub amount: &'a str,
}

pub type Salt = [u8; 32];

/// A path holds the key and the leaf's position in the row, so no leaf serves two people, or one person twice.
pub fn leaves_of(heading: &Heading, row: Row<'_>, salt: &Salt, weights: &[u64]) -> Vec<Leaf> {
    let value: ValueHash = fields::hash(&[
        b"Assay snapshot row",
        salt,
        heading.label.as_bytes(),
        heading.unit.asset.as_bytes(),
        &heading.unit.decimals.to_be_bytes(),
        &[weights.len() as u8],
        row.value.as_bytes(),
        row.amount.as_bytes(),
    ]);
    let leaf = |(place, &weight): (u8, _)| {
        let path = fields::hash(&[b"Assay snapshot leaf", salt, row.key.as_bytes(), &[place]]);
        Leaf { path: Path(path), value, weight }
    };
    (0..).zip(weights).map(leaf).collect()
}

/// Cuts `weight` into `parts` at points that only those who know the salt can tell.
pub fn split(weight: u64, parts: u8, salt: &Salt) -> Vec<u64> {
    let cut =
        |place| fields::draw(&[b"Assay snapshot cut", salt, &[place]], u128::from(weight) + 1);
    let mut points: Vec<_> = (1..parts).map(cut).chain([0, weight]).collect();
    points.sort_unstable();
    points.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
