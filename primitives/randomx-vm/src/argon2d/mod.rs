//! Fills a cache with Argon2d (7.1).

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::{
    Fault, Options,
    item::{CACHE_LINES, CacheLines},
    pages::Pages,
};
use argon2::{Algorithm, Argon2, Block, Params};

// Table 7.1.1.
const BLOCKS: usize = size_of::<CacheLines>() / Block::SIZE;
const PASSES: u32 = 3;
const LANES: u32 = 1;
const SALT: &[u8] = b"RandomX\x03";
const VERSION: argon2::Version = argon2::Version::V0x13;

/// The lines that `key` expands to.
pub fn expand(key: &[u8], options: Options) -> Result<Pages, Fault> {
    let mut pages = Pages::new(CACHE_LINES, options.huge_pages)?;
    pages.populate();
    let lines: &mut CacheLines = (&mut *pages).try_into().expect("the pages have this length");
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if options.cpu.has_avx2() {
        // SAFETY: the processor has AVX2.
        unsafe { avx2::fill(key, lines) };
        return Ok(pages);
    }
    fill_portably(key, lines);
    Ok(pages)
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
    use assay_cpu::{Cap, Cpu};

    assay_testing::avx2_test!(
        fn the_shortest_and_the_longest_key_expand_as_in_the_library() {
            for key in [&[][..], &[0xa5; 60]] {
                let under = |cap| Options { cpu: Cpu::capped(cap), ..Options::default() };
                let expanded = expand(key, under(Cap::Avx2)).unwrap();
                let expected = expand(key, under(Cap::Portable)).unwrap();
                assert!(*expanded == *expected, "{key:?}");
            }
        }
    );
}
