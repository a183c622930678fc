//! The proofs of `pokt-network/smt` v0.14.1, as its `Marshal` writes them.

mod sibling;
mod wire;

use super::parts::{Form, Subject, assemble};
use crate::{
    error::{Error, Result},
    json_lines,
};
use assay_sum_trie::{Claim, Digest, Format, Leaf, Path, Proof, ProvenClaim};
use serde::Serialize;
use std::io;
use wire::{
    Type,
    Value::{self, Bytes, Int, List, Struct},
};

const BYTE_STRINGS: Type = Type::List { id: 65, name: "[][]uint8", item: &Type::Bytes };
const INTS: Type = Type::List { id: 68, name: "[]int", item: &Type::Int };
const PROOF: Type = Type::Struct {
    id: 64,
    name: "SparseMerkleProof",
    fields: &[
        ("SideNodes", &BYTE_STRINGS),
        ("NonMembershipLeafData", &Type::Bytes),
        ("SiblingData", &Type::Bytes),
    ],
};
const COMPACT_PROOF: Type = Type::Struct {
    id: 66,
    name: "SparseCompactMerkleProof",
    fields: &[
        ("SideNodes", &BYTE_STRINGS),
        ("NonMembershipLeafData", &Type::Bytes),
        ("BitMask", &Type::Bytes),
        ("NumSideNodes", &Type::Int),
        ("SiblingData", &Type::Bytes),
    ],
};
const CLOSEST_PROOF: Type = Type::Struct {
    id: 67,
    name: "SparseMerkleClosestProof",
    fields: &[
        ("Path", &Type::Bytes),
        ("FlippedBits", &INTS),
        ("Depth", &Type::Int),
        ("ClosestPath", &Type::Bytes),
        ("ClosestValueHash", &Type::Bytes),
        ("ClosestProof", &PROOF),
    ],
};
const COMPACT_CLOSEST_PROOF: Type = Type::Struct {
    id: 69,
    name: "SparseCompactMerkleClosestProof",
    fields: &[
        ("Path", &Type::Bytes),
        ("FlippedBits", &BYTE_STRINGS),
        ("Depth", &Type::Bytes),
        ("ClosestPath", &Type::Bytes),
        ("ClosestValueHash", &Type::Bytes),
        ("ClosestProof", &COMPACT_PROOF),
    ],
};

/// The gob for `witness`, without the optional sibling data.
///
/// The Go library has no weighted proof. One is written as the closest proof of its leaf's own path,
/// since that type carries the leaf.
pub fn write(ProvenClaim { root, claim, proof }: &ProvenClaim, form: Form) -> Vec<u8> {
    let format = root.format();
    let challenge = match claim {
        Claim::Closest { path, .. } | Claim::AtWeight { leaf: Leaf { path, .. }, .. } => Some(path),
        _ => None,
    };
    let of = match (challenge, form) {
        (None, Form::Full) => &PROOF,
        (None, Form::Compact) => &COMPACT_PROOF,
        (Some(_), Form::Full) => &CLOSEST_PROOF,
        (Some(_), Form::Compact) => &COMPACT_CLOSEST_PROOF,
    };
    let mut fields = challenge
        .map_or(Vec::new(), |path| closest_fields(format, form, path, claim.leaf(), proof));
    let inner = proof_value(format, form, proof);
    if fields.is_empty() {
        return wire::encode(of, &inner);
    }
    fields.push(inner);
    wire::encode(of, &Struct(fields))
}

/// Appends the gob for the row of `key` to `lines`, as hex in one line of JSON.
pub fn append_line(
    lines: &mut Vec<u8>,
    key: &str,
    proven: &ProvenClaim,
    form: Form,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        gob: json_lines::Bytes<'a>,
        key: &'a str,
    }

    json_lines::append(lines, &Line { gob: json_lines::Bytes(&write(proven, form)), key })
}

fn proof_value(format: Format, form: Form, proof: &Proof) -> Value {
    let listed = form.listed(proof);
    let mut fields = vec![
        List(listed.map(|side| Bytes(side.to_bytes(format))).collect()),
        Bytes(proof.other_leaf.as_ref().map_or(Vec::new(), |leaf| format.leaf_preimage(leaf))),
    ];
    if form == Form::Compact {
        fields.extend([Bytes(proof.empty_mask()), Int(proof.side_nodes.len() as i64)]);
    }
    Struct(fields)
}

/// The fields of a closest proof that stand before its inner proof.
fn closest_fields(
    format: Format,
    form: Form,
    challenge: &Path,
    leaf: Option<&Leaf<Vec<u8>>>,
    proof: &Proof,
) -> Vec<Value> {
    let depth = proof.side_nodes.len();
    let number = |number: usize| match (form, u8::try_from(number)) {
        (Form::Full, _) => Int(number as i64),
        (Form::Compact, Ok(byte)) => Bytes(vec![byte]),
        (Form::Compact, Err(_)) => Bytes((number as u16).to_be_bytes().into()),
    };
    let (flipped, path, payload) = match leaf {
        Some(leaf) => {
            let flipped =
                (0..depth).filter(|at| leaf.path.turns_right(*at) != challenge.turns_right(*at));
            (
                flipped.map(number).collect(),
                leaf.path.0.into(),
                format.leaf_preimage(leaf).split_off(33),
            )
        }
        None => (vec![number(0)], Digest::EMPTY.to_bytes(format), Vec::new()),
    };
    vec![Bytes(challenge.0.into()), List(flipped), number(depth), Bytes(path), Bytes(payload)]
}

pub(super) fn read(stream: &[u8], format: Format) -> Result<(Proof, Subject)> {
    let value =
        wire::decode(stream, &[&PROOF, &COMPACT_PROOF, &CLOSEST_PROOF, &COMPACT_CLOSEST_PROOF])?;
    let fields = fields_of(&value);
    let [Bytes(challenge), _, depth, Bytes(path), Bytes(payload), inner] = fields else {
        return Ok((read_proof(&value, format)?, Subject::Unstated));
    };
    let proof = read_proof(inner, format)?;
    let challenge =
        Path(challenge[..].try_into().map_err(|_| Error::malformed("the path is not 32 bytes"))?);
    let is_empty_trie = payload.is_empty() && *path == Digest::EMPTY.to_bytes(format);
    let leaf = (!is_empty_trie)
        .then(|| read_leaf(&[&[0], &path[..], payload].concat(), format))
        .transpose()?;

    // The other fields follow from these, so they must be what would be written.
    let form = if matches!(depth, Int(_)) { Form::Full } else { Form::Compact };
    if fields[..5] != closest_fields(format, form, &challenge, leaf.as_ref(), &proof) {
        return Err(Error::malformed("its depth or flipped bits are not those of its leaf"));
    }
    Ok((proof, Subject::Closest(challenge, leaf)))
}

fn fields_of(value: &Value) -> &[Value] {
    if let Struct(fields) = value { fields } else { &[] }
}

fn read_proof(value: &Value, format: Format) -> Result<Proof> {
    let (sides, other_leaf, mask, sibling) = match fields_of(value) {
        [List(sides), Bytes(other_leaf), Bytes(sibling)] => (sides, other_leaf, None, sibling),
        [List(sides), Bytes(other_leaf), Bytes(mask), Int(depth), Bytes(sibling)] => {
            let depth =
                u16::try_from(*depth).map_err(|_| Error::malformed("its depth is out of range"))?;
            (sides, other_leaf, Some((depth, mask.clone())), sibling)
        }
        _ => return Err(Error::malformed("its inner proof is missing")),
    };
    let bytes_of = |side: &Value| if let Bytes(bytes) = side { bytes.clone() } else { Vec::new() };
    let other_leaf = (!other_leaf.is_empty()).then(|| read_leaf(other_leaf, format)).transpose()?;
    let proof =
        assemble(format, &sides.iter().map(bytes_of).collect::<Vec<_>>(), mask, other_leaf)?;

    let is_side_node_0 = |digest| proof.side_nodes.first() == Some(&digest);
    if !sibling.is_empty() && !sibling::digest(sibling, format).is_some_and(is_side_node_0) {
        return Err(Error::malformed("its sibling data is not that of its first side node"));
    }
    Ok(proof)
}

fn read_leaf(preimage: &[u8], format: Format) -> Result<Leaf<Vec<u8>>> {
    format
        .leaf_from_preimage(preimage)
        .ok_or_else(|| Error::malformed("its leaf data is not a leaf"))
}
