//! The JSON proof file.

use super::parts::{Form, Subject, assemble};
use crate::{
    error::{Error, Result},
    json::{self, Hex},
    json_lines::{self, Digests},
};
use assay_sum_trie::{Claim, Leaf, Path, Proof, ProvenClaim, Root};
use serde::{Deserialize, Serialize};
use std::io;

const VERSION: u64 = 1;

/// A proof file. Bytes are hex, and weights are decimal strings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File<SideNodes = Vec<Hex<Vec<u8>>>> {
    version: u64,
    /// The key as its row spells it, so that each proof of a whole file can find its owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    root: Hex<Vec<u8>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    closest_to: Option<Hex<[u8; 32]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at_weight: Option<String>,
    path: Hex<[u8; 32]>,
    member: bool,
    value_hash: Option<Hex<Vec<u8>>>,
    weight: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other_leaf: Option<OtherLeaf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    empty_mask: Option<Hex<Vec<u8>>>,
    side_nodes: SideNodes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct OtherLeaf {
    path: Hex<[u8; 32]>,
    value_hash: Hex<Vec<u8>>,
    weight: String,
}

/// The file for a claim and its proof.
pub fn write(proven: &ProvenClaim, form: Form) -> File {
    let format = proven.root.format();
    let side_nodes = form.listed(&proven.proof).map(|side| Hex(side.to_bytes(format)));
    file_with(proven, form, side_nodes.collect())
}

/// Appends the file for the row of `key` to `lines`, as one line.
pub fn append_line(
    lines: &mut Vec<u8>,
    key: &str,
    proven: &ProvenClaim,
    form: Form,
) -> io::Result<()> {
    let mut side_nodes = Vec::with_capacity(proven.proof.side_nodes.len());
    side_nodes.extend(form.listed(&proven.proof));
    let file = file_with(proven, form, Digests(proven.root.format(), side_nodes));
    json_lines::append(lines, &File { key: Some(key.into()), ..file })
}

fn file_with<SideNodes>(
    proven: &ProvenClaim,
    form: Form,
    side_nodes: SideNodes,
) -> File<SideNodes> {
    let ProvenClaim { root, claim, proof } = proven;
    let asked = match claim {
        Claim::Absent { path } | Claim::Closest { path, .. } => *path,
        _ => Path::default(),
    };
    let closest_to = matches!(claim, Claim::Closest { .. }).then_some(Hex(asked.0));
    let at_weight = match claim {
        Claim::AtWeight { position, .. } => Some(position.to_string()),
        _ => None,
    };
    let is_compact = form == Form::Compact;
    let leaf = claim.leaf();
    File {
        version: VERSION,
        key: None,
        root: Hex(root.to_bytes()),
        closest_to,
        at_weight,
        path: Hex(leaf.map_or(asked, |leaf| leaf.path).0),
        member: leaf.is_some(),
        value_hash: leaf.map(|leaf| Hex(leaf.value.clone())),
        weight: leaf.map_or(0, |leaf| leaf.weight).to_string(),
        other_leaf: proof.other_leaf.as_ref().map(|leaf| OtherLeaf {
            path: Hex(leaf.path.0),
            value_hash: Hex(leaf.value.clone()),
            weight: leaf.weight.to_string(),
        }),
        depth: is_compact.then(|| proof.side_nodes.len().try_into().unwrap_or(u16::MAX)),
        empty_mask: is_compact.then(|| Hex(proof.empty_mask())),
        side_nodes,
    }
}

pub(super) fn read(object: serde_json::Value, root: Root) -> Result<(Proof, Subject)> {
    json::check_version(&object, VERSION)?;
    let file: File = json::decode(&object).map_err(Error::Malformed)?;
    if file.root.0 != root.to_bytes() {
        return Err(Error::OtherRoot);
    }

    let shown = match (file.member, file.value_hash, file.weight.as_str()) {
        (true, Some(value), weight) => Some(leaf(file.path, value, weight)?),
        (false, None, "0") => None,
        _ => return Err(Error::malformed("member, value_hash and weight disagree")),
    };
    let subject = match (file.closest_to, shown) {
        (Some(challenge), shown) => Subject::Closest(Path(challenge.0), shown),
        (None, Some(shown)) => Subject::Present(shown),
        (None, None) => Subject::Absent(Path(file.path.0)),
    };

    let format = root.format();
    let other_leaf = file
        .other_leaf
        .map(|other| leaf(other.path, other.value_hash, &other.weight))
        .transpose()?;
    let listed: Vec<_> = file.side_nodes.into_iter().map(|side| side.0).collect();
    let mask = match (file.depth, file.empty_mask) {
        (Some(depth), Some(mask)) => Some((depth, mask.0)),
        (None, None) => None,
        _ => return Err(Error::malformed("depth and empty_mask go together")),
    };
    Ok((assemble(format, &listed, mask, other_leaf)?, subject))
}

fn leaf(path: Hex<[u8; 32]>, value: Hex<Vec<u8>>, weight: &str) -> Result<Leaf<Vec<u8>>> {
    let not_whole = |_| Error::malformed("weight: expected a whole number below 2^64");
    let weight = weight.parse().map_err(not_whole)?;
    Ok(Leaf { path: Path(path.0), value: value.0, weight })
}
