//! An Equihash solver: Wagner's algorithm, with every layer's index pointers kept in memory.
//!
//! A layer is a list of hashes. Each round sorts it by its leading digit and pairs the rows that
//! share one; their XORs, without that digit, are the next layer. The last round matches two digits.

use assay_equihash::{Leaf, LeafHasher, Params, Personalization, Proof, pack_indices};
use std::array;

/// The bits of a hash that are still to be matched, from the top of the first word.
type Row = [u64; 4];

/// The positions, in the layer before, of the two rows that a row came from.
type Parents = [u32; 2];

/// The input that a nonce gives: `prefix`, then the nonce as 32 little-endian bytes.
pub fn with_nonce(prefix: &[u8], nonce: u64) -> Vec<u8> {
    [prefix, &nonce.to_le_bytes(), &[0; 24]].concat()
}

/// The solutions that Wagner's algorithm finds for `input`: about two on average, sometimes none.
///
/// This takes 0.3 GiB of memory for (200,9), and 4 GiB for (144,5) and (192,7).
pub fn solve(params: Params, personalization: Personalization, input: &[u8]) -> Vec<Vec<u8>> {
    let mut layer = first_layer(params, &personalization, input);
    let mut pointers = Vec::new();
    for round in 1..=params.k() {
        let (rows, parents) = pair(params, &layer, round == params.k());
        layer = rows;
        pointers.push(parents);
    }

    let mut solutions: Vec<Vec<u8>> = (0..layer.len() as u32)
        .map(|row| pack_indices(params, &indices_under(&pointers, row)).collect())
        .collect();
    // Nothing above keeps two subtrees from sharing a leaf.
    solutions
        .retain(|solution| Proof { params, personalization, input, solution }.verify().is_ok());
    solutions.sort();
    solutions.dedup();
    solutions
}

fn first_layer(params: Params, personalization: &Personalization, input: &[u8]) -> Vec<Row> {
    const BATCH: usize = 512;
    let hasher = LeafHasher::new(params, personalization, input);
    let kept_bits: Row =
        array::from_fn(|word| !u64::MAX.unbounded_shr(params.n().saturating_sub(64 * word as u32)));
    let count = 1_u32 << params.index_bits();
    let mut layer = Vec::with_capacity(count as usize);
    let mut leaves = [Leaf::default(); BATCH];
    for first in (0..count).step_by(BATCH) {
        let indices: [u32; BATCH] = array::from_fn(|offset| first + offset as u32);
        hasher.hash(assay_cpu::Cpu::current(), &indices, &mut leaves);
        let rows = leaves.iter().map(|leaf| leaf.to_words());
        layer.extend(rows.map(|row| array::from_fn(|word| row[word] & kept_bits[word])));
    }
    layer
}

fn pair(params: Params, layer: &[Row], is_last: bool) -> (Vec<Row>, Vec<Parents>) {
    let bits = params.digit_bits();
    let mut by_digit: Vec<u64> =
        (0..).zip(layer).map(|(position, row)| row[0] >> (64 - bits) << 32 | position).collect();
    by_digit.sort_unstable();

    // Small parameters now and then give layers that grow without end.
    let capacity = 2 << params.index_bits();
    let (mut rows, mut parents) = (Vec::new(), Vec::new());
    for group in by_digit.chunk_by(|a, b| a >> 32 == b >> 32) {
        for (seen, &right) in group.iter().enumerate() {
            for &left in &group[..seen] {
                let pair = [left as u32, right as u32];
                let row = xor_without_digit(pair.map(|position| &layer[position as usize]), bits);
                // Before the last round, a zero comes from pairing the same leaves twice.
                if (row == [0; 4]) == is_last && rows.len() < capacity {
                    rows.push(row);
                    parents.push(pair);
                }
            }
        }
    }
    (rows, parents)
}

fn xor_without_digit([left, right]: [&Row; 2], bits: u32) -> Row {
    let word = |index: usize| if index < 4 { left[index] ^ right[index] } else { 0 };
    array::from_fn(|index| word(index) << bits | word(index + 1) >> (64 - bits))
}

/// The leaves under `row` of the layer that `pointers` end with, in a solution's order.
fn indices_under(pointers: &[Vec<Parents>], row: u32) -> Vec<u32> {
    let Some((parents, earlier)) = pointers.split_last() else {
        return vec![row];
    };
    let mut halves = parents[row as usize].map(|parent| indices_under(earlier, parent));
    halves.sort();
    halves.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solutions_pass_an_independent_verifier() {
        // Most trees of (48,5) repeat an index.
        for (params, nonces, least) in [(Params::N48K5, 40, 15), (Params::N96K5, 16, 20)] {
            let mut found = 0;
            for input in (0..nonces).map(|nonce| with_nonce(b"assay", nonce)) {
                for solution in solve(params, *b"ZcashPoW", &input) {
                    equihash::is_valid_solution(params.n(), params.k(), &input, &[], &solution)
                        .unwrap();
                    found += 1;
                }
            }
            assert!(found >= least, "{found} solutions of {params}");
        }
    }
}
