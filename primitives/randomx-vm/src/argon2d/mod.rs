//! Fills a cache with Argon2d (7.1).

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::item::CacheLines;
use argon2::{Algorithm, Argon2, Block, Params};
use assay_cpu::Cpu;

// Table 7.1.1.
const BLOCKS: usize = size_of::<CacheLines>() / Block::SIZE;
const PASSES: u32 = 3;
const LANES: u32 = 1;
const SALT: &[u8] = b"RandomX\x03";
const VERSION: argon2::Version = argon2::Version::V0x13;

/// Fills `lines`, which are zeroed and start a page, from `key`.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn fill(cpu: Cpu, key: &[u8], lines: &mut CacheLines) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if cpu.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::fill(key, lines) };
    }
    fill_portably(key, lines);
}

#[allow(unsafe_code)]
fn fill_portably(key: &[u8], lines: &mut CacheLines) {
    const _: () = assert!(size_of::<Block>() == Block::SIZE);
    // SAFETY: a block is an array of words and nothing else, so any bits are valid as either.
    let (before, blocks, after) = unsafe { lines.align_to_mut::<Block>() };
    assert!(before.is_empty() && after.is_empty(), "the pages are whole blocks");

    let params = Params::new(BLOCKS as u32, PASSES, LANES, None).expect("they are in range");
    let argon2 = Argon2::new(Algorithm::Argon2d, VERSION, params);
    argon2.fill_memory(key, SALT, blocks).expect("the key is under 4 GiB");
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::{item::CACHE_LINES, pages::Pages};

    assay_testing::avx2_test!(
        fn the_shortest_and_the_longest_key_fill_memory_as_in_the_library() {
            for key in [&[][..], &[0xa5; 60]] {
                let [mut filled, mut expected] =
                    [(); 2].map(|()| Pages::new(CACHE_LINES, true).unwrap());
                fill(Cpu::current(), key, (&mut *filled).try_into().unwrap());
                fill_portably(key, (&mut *expected).try_into().unwrap());
                assert!(*filled == *expected, "{key:?}");
            }
        }
    );
}
