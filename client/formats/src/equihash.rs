//! Equihash solutions as miners send them, and as headers hold them.

use assay_equihash::Params;
use assay_zcash::{
    INPUT_LEN,
    wire::{Reader, compact_size},
};

/// The parameters whose solutions are as long as `header` says, or else Zcash's own.
pub fn stated_params(header: &[u8]) -> Params {
    let stated = Reader::new(header.get(INPUT_LEN..).unwrap_or_default()).compact_size();
    let fitting = Params::ALL.iter().find(|params| stated == Ok(params.solution_len()));
    fitting.copied().unwrap_or(Params::N200K9)
}

/// The solution in `bytes`, which may start with its length.
pub fn solution(params: Params, bytes: &[u8]) -> &[u8] {
    let length = compact_size(params.solution_len() as u32);
    let rest = bytes.strip_prefix(&length[..]);
    rest.filter(|rest| rest.len() == params.solution_len()).unwrap_or(bytes)
}
