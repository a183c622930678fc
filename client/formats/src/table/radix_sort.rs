//! Sorts by a hash, in place. Hashes spread evenly, so each item moves a few times, and not once for each halving.

use rayon::prelude::*;

/// Below this, counting 256 buckets or waking a thread costs more than comparing.
const MIN_RADIX_LEN: usize = 1 << 14;

/// Sorts `items` by their `key`, whose order must be that of its `byte` at 0, and then of that at 1.
pub fn sort<T: Send, Key: Ord>(
    items: &mut [T],
    key: impl Fn(&T) -> Key + Sync,
    byte: impl Fn(&T, usize) -> u8 + Sync,
) {
    if items.len() < MIN_RADIX_LEN {
        return items.sort_unstable_by_key(key);
    }
    let buckets: Vec<_> = into_buckets(items, |item| byte(item, 0)).collect();
    buckets.into_par_iter().for_each(|bucket| {
        for bucket in into_buckets(bucket, |item| byte(item, 1)) {
            bucket.sort_unstable_by_key(&key);
        }
    });
}

/// One pass of American flag sort. Returns the 256 buckets, in order.
fn into_buckets<T>(
    mut items: &mut [T],
    bucket_of: impl Fn(&T) -> u8,
) -> impl Iterator<Item = &mut [T]> {
    let mut lens = [0; 256];
    for item in &*items {
        lens[usize::from(bucket_of(item))] += 1;
    }
    // Each bucket has its own items before `next`.
    let mut next = [0; 256];
    for bucket in 1..256 {
        next[bucket] = next[bucket - 1] + lens[bucket - 1];
    }
    let ends: [usize; 256] = std::array::from_fn(|bucket| next[bucket] + lens[bucket]);

    // Each swap puts one item in place. The swaps of a sweep are independent, so their cache misses overlap.
    while next != ends {
        for bucket in 0..256 {
            for index in next[bucket]..ends[bucket] {
                let home = usize::from(bucket_of(&items[index]));
                items.swap(index, next[home]);
                next[home] += 1;
            }
        }
    }
    lens.into_iter().map_while(move |len| items.split_off_mut(..len))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_sort_however_keys_are_spread() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in [0, 1, 63, 1_000, 50_000] {
            for mask in [u32::MAX, 0x0101_00ff, 0] {
                let mut items: Vec<_> = (0..len).map(|_| random.u32(..) & mask).collect();
                let mut expected = items.clone();
                expected.sort_unstable();
                super::sort(&mut items, |item| *item, |item, index| item.to_be_bytes()[index]);
                assert!(items == expected, "{len} items under {mask:x}");
            }
        }
    }
}
