//! An account's address.

use subxt_utils_accountid32::AccountId32;

/// An address with a two-byte prefix.
const MAX_SS58_LEN: usize = 50;

/// The account of an SS58 address with any network's prefix, if its checksum holds.
pub fn from_ss58(text: &str) -> Option<[u8; 32]> {
    // The decoder's buffer has a fixed size.
    let text = Some(text.trim()).filter(|text| text.len() <= MAX_SS58_LEN)?;
    Some(text.parse::<AccountId32>().ok()?.0)
}
