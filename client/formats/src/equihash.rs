//! Equihash solutions as miners send them, and as headers hold them.

use assay_equihash::{Params, zcash::INPUT_LEN};

/// A header of Zcash's layout, under any parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header<'a> {
    /// Those whose solutions have this one's length.
    pub params: Params,
    /// The bytes that were solved for.
    pub input: &'a [u8],
    /// The packed indices.
    pub solution: &'a [u8],
}

impl<'a> Header<'a> {
    /// Splits `bytes`, if they are an input, a solution's length, and that solution.
    pub fn split(bytes: &'a [u8]) -> Option<Self> {
        let (input, rest) = bytes.split_at_checked(INPUT_LEN)?;
        let under = |&params| Some(Self { params, input, solution: after_length(params, rest)? });
        Params::ALL.iter().find_map(under)
    }
}

/// The solution in `bytes`, which may start with its length.
pub fn solution(params: Params, bytes: &[u8]) -> &[u8] {
    after_length(params, bytes).unwrap_or(bytes)
}

fn after_length(params: Params, bytes: &[u8]) -> Option<&[u8]> {
    let (len, solution) = compact_size(bytes)?;
    (len == solution.len() && len == params.solution_len()).then_some(solution)
}

/// A length below 2^16 as Bitcoin writes it, and the bytes after it.
pub(crate) fn compact_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [0xfd, low, high, rest @ ..] => Some((u16::from_le_bytes([*low, *high]).into(), rest)),
        [len @ ..0xfd, rest @ ..] => Some((usize::from(*len), rest)),
        _ => None,
    }
}
