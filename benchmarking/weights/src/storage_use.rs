//! The storage items that a benchmark touched, and the most proof that its reads can need.
//!
//! Each prefix costs what FRAME charges for it. FRAME then takes the costliest prefix, and this their sum.

use frame_benchmarking::BenchmarkResult;
use frame_support::traits::StorageInfo;

/// A trie node with 15 siblings of the path's child, as FRAME sizes it.
const LAYER_LEN: u64 = 15 * 33;
/// The layers above an item's prefix: FRAME's default for `--additional-trie-layers`.
const LAYERS_ABOVE_PREFIX: u64 = 2;
/// The entries of a map that states no limit: FRAME's default for `--map-size`.
const UNBOUNDED_MAP_LEN: u32 = 1_000_000;
/// What FRAME reports as the only key of a benchmark with `skip_meta`.
const SKIPPED_KEYS: &[u8] = b"Skipped Metadata";

/// A benchmark's `pov_mode` attribute: `ALL`, a pallet or `Pallet::Item`, each with a mode.
pub type ProofModes = [(Vec<u8>, Vec<u8>)];

/// One run of a benchmark, with what the runtime says of its storage.
pub struct StorageUse<'a> {
    pub result: &'a BenchmarkResult,
    pub items: &'a [StorageInfo],
    pub modes: &'a ProofModes,
}

/// The keys under one prefix.
struct Prefix<'a> {
    bytes: &'a [u8],
    item: Option<&'a StorageInfo>,
    reads: u32,
    writes: u32,
}

impl StorageUse<'_> {
    fn prefixes(&self) -> impl Iterator<Item = Prefix<'_>> {
        let charged = self.result.keys.iter().filter(|(.., is_whitelisted)| !is_whitelisted);
        charged.map(|(bytes, reads, writes, _)| {
            let item = self.items.iter().find(|item| item.prefix == *bytes);
            Prefix { bytes, item, reads: *reads, writes: *writes }
        })
    }

    /// A line for each item, as in the SDK's weight files.
    pub fn lines(&self) -> Vec<String> {
        let touched = self.prefixes().filter(|prefix| prefix.reads + prefix.writes > 0);
        let line = |Prefix { bytes, item, reads, writes }| match item {
            Some(item) => format!("`{}` (r:{reads} w:{writes})", name_of(item)),
            None => format!("UNKNOWN KEY `0x{}` (r:{reads} w:{writes})", hex::encode(bytes)),
        };
        let mut lines: Vec<_> = touched.map(line).collect();
        lines.sort();
        lines
    }

    pub fn proof_size(&self) -> u64 {
        let mut size = 0;
        let mut needs_recorded_proof = false;
        for prefix in self.prefixes() {
            needs_recorded_proof |= prefix.bytes == SKIPPED_KEYS;
            let mode = self.mode_of(prefix.item);
            if prefix.reads == 0 || mode == b"Ignored" {
                continue;
            }
            let max_size = prefix.item.and_then(|item| item.max_size);
            let max_size = max_size.filter(|_| mode != b"Measured");
            needs_recorded_proof |= max_size.is_none();

            let max_values = prefix.item.and_then(|item| item.max_values);
            let path = LAYER_LEN * layers(max_values.unwrap_or(UNBOUNDED_MAP_LEN));
            let read = path + u64::from(max_size.unwrap_or(0));
            size += LAYER_LEN * LAYERS_ABOVE_PREFIX + read * u64::from(prefix.reads);
        }
        // It holds the values of all the items that state no size, so it counts once.
        if needs_recorded_proof {
            size += u64::from(self.result.proof_size);
        }
        size
    }

    /// The most specific mode that the benchmark states for `item`.
    fn mode_of(&self, item: Option<&StorageInfo>) -> &[u8] {
        let Some(item) = item else { return b"Measured" };
        let pallet = String::from_utf8_lossy(&item.pallet_name);
        let scopes = [&name_of(item), &format!("{pallet}::ALL"), &*pallet, "ALL"];
        let stated_for = |scope: &str| {
            // The macro may write a path with spaces around its colons.
            let is_it = |stated: &[u8]| String::from_utf8_lossy(stated).replace(' ', "") == scope;
            self.modes.iter().find(|(stated, _)| is_it(stated))
        };
        scopes.into_iter().find_map(stated_for).map_or(b"MaxEncodedLen", |(_, mode)| mode)
    }
}

fn name_of(item: &StorageInfo) -> String {
    let [pallet, item] =
        [&item.pallet_name, &item.storage_name].map(|it| String::from_utf8_lossy(it));
    format!("{pallet}::{item}")
}

/// The depth of a trie of so many entries, in which a node has 16 children.
fn layers(entries: u32) -> u64 {
    match entries {
        0 | 1 => entries.into(),
        _ => u64::from((entries - 1).ilog(16)) + 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(name: &str, max_values: Option<u32>, max_size: Option<u32>) -> StorageInfo {
        let (storage_name, prefix) = (name.into(), name.into());
        StorageInfo { pallet_name: "P".into(), storage_name, prefix, max_values, max_size }
    }

    fn proof_size(reads: &[(&str, u32)], modes: &[(&str, &str)]) -> u64 {
        let items = [
            item("Account", None, Some(128)),
            item("Value", Some(1), Some(4)),
            item("Unbounded", Some(1), None),
        ];
        let keys = reads.iter().map(|(name, reads)| (name.as_bytes().into(), *reads, 1, false));
        let result = BenchmarkResult { keys: keys.collect(), proof_size: 7, ..Default::default() };
        let modes = modes.iter().map(|(scope, mode)| ((*scope).into(), (*mode).into()));
        StorageUse { result: &result, items: &items, modes: &Vec::from_iter(modes) }.proof_size()
    }

    #[test]
    fn one_prefix_costs_what_the_sdks_weight_files_charge() {
        assert_eq!(proof_size(&[("Account", 1)], &[]), 3_593);
        assert_eq!(proof_size(&[("Account", 2)], &[]), 6_196);
        assert_eq!(proof_size(&[("Value", 1)], &[]), 1_489);
        assert_eq!(proof_size(&[("Unbounded", 1)], &[]), 1_485 + 7);
        assert_eq!(proof_size(&[("Account", 0)], &[]), 0);
        assert_eq!([0, 1, 16, 17, 256, 257].map(layers), [0, 1, 1, 2, 2, 3]);
    }

    #[test]
    fn prefixes_add_up_and_the_recorded_proof_counts_once() {
        assert_eq!(proof_size(&[("Account", 1), ("Value", 1)], &[]), 3_593 + 1_489);
        assert_eq!(proof_size(&[("Unbounded", 1), ("unknown", 1)], &[]), 1_485 + 3_465 + 7);
    }

    #[test]
    fn the_most_specific_mode_counts() {
        let reads = [("Account", 1), ("Value", 1)];
        assert_eq!(proof_size(&reads, &[("ALL", "Ignored")]), 0);
        assert_eq!(proof_size(&reads, &[("P", "Ignored"), ("P :: Value", "Measured")]), 1_485 + 7);
    }
}
