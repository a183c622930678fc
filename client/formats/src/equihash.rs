//! Equihash solutions as miners send them, and as headers hold them.

use assay_equihash::{Params, zcash::INPUT_LEN};
use assay_zcash::wire::compact_size;

/// The parameters of `header`, if it is an input, a solution's length, and that solution.
pub fn params_of(header: &[u8]) -> Option<Params> {
    let rest = header.get(INPUT_LEN..)?;
    Params::ALL.iter().copied().find(|&params| after_length(params, rest).is_some())
}

/// The solution in `bytes`, which may start with its length.
pub fn solution(params: Params, bytes: &[u8]) -> &[u8] {
    after_length(params, bytes).unwrap_or(bytes)
}

fn after_length(params: Params, bytes: &[u8]) -> Option<&[u8]> {
    let length = compact_size(params.solution_len() as u32);
    bytes.strip_prefix(&length[..]).filter(|solution| solution.len() == params.solution_len())
}
