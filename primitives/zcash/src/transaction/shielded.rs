//! The shielded parts of a transaction, which a prover digests and the chain never sees.
//!
//! Version 6 leaves anchors out of the txid, and adds the Ironwood pool, which is laid out as Orchard is.

use super::version::Version;
use crate::{
    Error,
    wire::{Reader, blake2b},
};
use alloc::vec::Vec;
use assay_header_chain::Hash;

const FIELD_LEN: usize = 32;
const BALANCE_LEN: usize = 8;
const SIGNATURE_LEN: usize = 64;
const GROTH_PROOF_LEN: usize = 192;
/// A value commitment, a nullifier and a key.
const SPEND_LEN: usize = 3 * FIELD_LEN;
/// A note's start, which light clients fetch, and then its memo.
const COMPACT_LEN: usize = 52;
const MEMO_LEN: usize = 512;
/// A note's commitment and key, and its two ciphertexts.
const NOTE_LEN: usize = 2 * FIELD_LEN + 580 + 80;

/// The bytes that go into each of the three digests of some notes.
#[derive(Default)]
struct NoteParts<'a> {
    compact: Vec<&'a [u8]>,
    memos: Vec<&'a [u8]>,
    others: Vec<&'a [u8]>,
}

impl<'a> NoteParts<'a> {
    fn add(&mut self, note: &'a [u8]) {
        let (compact, rest) = note.split_at(2 * FIELD_LEN + COMPACT_LEN);
        let (memo, rest) = rest.split_at(MEMO_LEN);
        self.compact.push(compact);
        self.memos.push(memo);
        self.others.push(rest);
    }

    fn digests(self, [compact, memos, others]: [&[u8; 16]; 3]) -> [Hash; 3] {
        [blake2b(compact, self.compact), blake2b(memos, self.memos), blake2b(others, self.others)]
    }
}

/// Reads past the Sapling and Sprout parts of versions 1 to 4.
pub fn skip_before_v5(reader: &mut Reader<'_>, version: Version) -> Result<(), Error> {
    let mut has_sapling = false;
    if version == Version::V4 {
        reader.bytes(BALANCE_LEN)?;
        let spends = reader.list(FIELD_LEN + SPEND_LEN + GROTH_PROOF_LEN + SIGNATURE_LEN)?;
        let outputs = reader.list(FIELD_LEN + NOTE_LEN + GROTH_PROOF_LEN)?;
        has_sapling = !spends.is_empty() || !outputs.is_empty();
    }
    let join_split_len = if version == Version::V4 { 1_698 } else { 1_802 };
    if version >= Version::V2 && !reader.list(join_split_len)?.is_empty() {
        reader.bytes(FIELD_LEN + SIGNATURE_LEN)?;
    }
    if has_sapling {
        reader.bytes(SIGNATURE_LEN)?;
    }
    Ok(())
}

/// Reads the Sapling part of version 5 or 6, and returns its digest.
pub fn sapling(reader: &mut Reader<'_>, version: Version) -> Result<Hash, Error> {
    const NAME: &[u8] = b"ZTxIdSaplingHash";
    const OUTPUT_LEN: usize = FIELD_LEN + NOTE_LEN;
    let spends = reader.list(SPEND_LEN)?;
    let outputs = reader.list(OUTPUT_LEN)?;
    if spends.is_empty() && outputs.is_empty() {
        return Ok(of_nothing(NAME));
    }
    let balance = reader.bytes(BALANCE_LEN)?;
    let anchor = reader.bytes(if spends.is_empty() { 0 } else { FIELD_LEN })?;
    reader.items(spends.len() / SPEND_LEN, GROTH_PROOF_LEN + SIGNATURE_LEN)?;
    reader.items(outputs.len() / OUTPUT_LEN, GROTH_PROOF_LEN)?;
    reader.bytes(SIGNATURE_LEN)?;

    let spends = sapling_spends(spends, anchor, version);
    let outputs = sapling_outputs(outputs);
    Ok(blake2b(NAME, [&spends[..], &outputs, balance]))
}

fn sapling_spends(spends: &[u8], anchor: &[u8], version: Version) -> Hash {
    const NAME: &[u8] = b"ZTxIdSSpendsHash";
    if spends.is_empty() {
        return of_nothing(NAME);
    }
    let (others_name, anchor) = match version {
        Version::V5 => (b"ZTxIdSSpendNHash", anchor),
        _ => (b"ZTxIdSSpendNH_v6", &[][..]),
    };
    let mut nullifiers = Vec::new();
    let mut others = Vec::new();
    for spend in spends.chunks(SPEND_LEN) {
        let [commitment, nullifier, key] = fields_of(spend);
        nullifiers.push(nullifier);
        others.extend([commitment, anchor, key]);
    }
    blake2b(NAME, [blake2b(b"ZTxIdSSpendCHash", nullifiers), blake2b(others_name, others)])
}

fn sapling_outputs(outputs: &[u8]) -> Hash {
    const NAME: &[u8] = b"ZTxIdSOutputHash";
    if outputs.is_empty() {
        return of_nothing(NAME);
    }
    let mut parts = NoteParts::default();
    for output in outputs.chunks(FIELD_LEN + NOTE_LEN) {
        let (commitment, note) = output.split_at(FIELD_LEN);
        parts.others.push(commitment);
        parts.add(note);
    }
    blake2b(NAME, parts.digests([b"ZTxIdSOutC__Hash", b"ZTxIdSOutM__Hash", b"ZTxIdSOutN__Hash"]))
}

/// How the actions of one pool are digested.
pub struct Pool {
    name: &'static [u8; 16],
    part_names: [&'static [u8; 16]; 3],
    commits_to_anchor: bool,
}

pub const ORCHARD_V5: Pool = Pool {
    name: b"ZTxIdOrchardHash",
    part_names: [b"ZTxIdOrcActCHash", b"ZTxIdOrcActMHash", b"ZTxIdOrcActNHash"],
    commits_to_anchor: true,
};
pub const ORCHARD_V6: Pool =
    Pool { name: b"ZTxIdOrchardH_v6", commits_to_anchor: false, ..ORCHARD_V5 };
pub const IRONWOOD: Pool = Pool {
    name: b"ZTxIdIronwd_H_v6",
    part_names: [b"ZTxIdIrnActCH_v6", b"ZTxIdIrnActMH_v6", b"ZTxIdIrnActNH_v6"],
    commits_to_anchor: false,
};

impl Pool {
    /// Reads this pool's part of a transaction, and returns its digest.
    pub fn digest(&self, reader: &mut Reader<'_>) -> Result<Hash, Error> {
        const ACTION_LEN: usize = SPEND_LEN + NOTE_LEN;
        let actions = reader.list(ACTION_LEN)?;
        if actions.is_empty() {
            return Ok(of_nothing(self.name));
        }
        let flags_and_balance = reader.bytes(1 + BALANCE_LEN)?;
        let anchor = reader.bytes(FIELD_LEN)?;
        let _proof = reader.list(1)?;
        reader.items(actions.len() / ACTION_LEN + 1, SIGNATURE_LEN)?;

        let mut parts = NoteParts::default();
        for action in actions.chunks(ACTION_LEN) {
            let (spend, note) = action.split_at(SPEND_LEN);
            let [commitment, nullifier, key] = fields_of(spend);
            parts.compact.push(nullifier);
            parts.others.extend([commitment, key]);
            parts.add(note);
        }
        let digests = parts.digests(self.part_names);
        let anchor = if self.commits_to_anchor { anchor } else { &[] };
        Ok(blake2b(self.name, [digests.as_flattened(), flags_and_balance, anchor]))
    }
}

fn fields_of(spend: &[u8]) -> [&[u8]; 3] {
    [0, 1, 2].map(|index| &spend[index * FIELD_LEN..][..FIELD_LEN])
}

fn of_nothing(name: &[u8]) -> Hash {
    blake2b(name, [[]])
}
