//! The list of headers off the best chain.
//!
//! A parent always comes before its children, so cutting the list short orphans no header. The branch that
//! changed last comes first, and so is the last to be cut.

use crate::{Hash, Header, Height};
use alloc::{collections::BTreeSet, vec::Vec};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// A header off the best chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct ForkHeader<Detail> {
    /// Its parent's hash.
    pub parent: Hash,
    /// Its height.
    pub height: Height,
    /// The header.
    pub header: Header<Detail>,
}

/// Takes the branch that ends in `id` out of `forks`, and returns its headers, oldest first.
pub fn take_branch<Detail: Copy>(
    forks: &mut Vec<ForkHeader<Detail>>,
    id: Hash,
) -> Vec<Header<Detail>> {
    let mut branch = Vec::new();
    let mut wanted = id;
    forks.reverse();
    forks.retain(|fork| {
        let is_on_branch = fork.header.id == wanted;
        if is_on_branch {
            branch.push(fork.header);
            wanted = fork.parent;
        }
        !is_on_branch
    });
    forks.reverse();
    branch.reverse();
    branch
}

/// Consecutive `headers` as a fork from the block `base`, which is at `base_height`.
pub fn as_fork<Detail: Copy>(
    base: Hash,
    base_height: Height,
    headers: &[Header<Detail>],
) -> Vec<ForkHeader<Detail>> {
    let mut fork = Vec::with_capacity(headers.len());
    let mut parent = base;
    for (height, &header) in (base_height..=Height::MAX).skip(1).zip(headers) {
        fork.push(ForkHeader { parent, height, header });
        parent = header.id;
    }
    fork
}

/// Drops every fork that would replace a final header.
pub fn prune<Detail>(forks: &mut Vec<ForkHeader<Detail>>, final_height: Height) {
    let mut dropped = BTreeSet::new();
    forks.retain(|fork| {
        let is_stale = fork.height <= final_height || dropped.contains(&fork.parent);
        if is_stale {
            dropped.insert(fork.header.id);
        }
        !is_stale
    });
}
