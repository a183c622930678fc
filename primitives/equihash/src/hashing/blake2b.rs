//! The BLAKE2b compression function of RFC 7693, over any number of independent lanes.

pub const BLOCK_LEN: usize = 128;

pub const IV: [u64; 8] = [
    0x6a09_e667_f3bc_c908,
    0xbb67_ae85_84ca_a73b,
    0x3c6e_f372_fe94_f82b,
    0xa54f_f53a_5f1d_36f1,
    0x510e_527f_ade6_82d1,
    0x9b05_688c_2b3e_6c1f,
    0x1f83_d9ab_fb41_bd6b,
    0x5be0_cd19_137e_2179,
];

const SIGMA: [[usize; 16]; 10] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
    [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
    [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
    [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
    [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
    [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
    [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
    [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
    [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
];

/// `N` words, one for each message that is hashed side by side.
pub trait Lanes<const N: usize>: Copy {
    fn from_words(words: [u64; N]) -> Self;
    fn to_words(self) -> [u64; N];
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Rotates right by 16, 24, 32 or 63 bits.
    fn rotate<const BITS: i32>(self) -> Self;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_words([word; N])
    }
}

impl Lanes<1> for u64 {
    #[inline(always)]
    fn from_words([word]: [u64; 1]) -> Self {
        word
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 1] {
        [self]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        self.rotate_right(BITS as u32)
    }
}

/// Absorbs `block`, after which `hashed` bytes have been read in all.
///
/// Always inlined and fully unrolled, so that the caller's instruction set applies and message words
/// known to be zero cost nothing.
#[inline(always)]
pub fn compress<const N: usize, L: Lanes<N>>(
    state: &mut [L; 8],
    block: &[L; 16],
    hashed: u64,
    is_last: bool,
) {
    let mut tweaked_iv = IV;
    tweaked_iv[4] ^= hashed;
    tweaked_iv[6] ^= if is_last { u64::MAX } else { 0 };
    let mut v = [state[0]; 16];
    for word in 0..8 {
        v[word] = state[word];
        v[word + 8] = L::splat(tweaked_iv[word]);
    }

    macro_rules! rounds {
        ($($round:literal)*) => { $(round(&mut v, block, &SIGMA[$round]);)* };
    }
    rounds!(0 1 2 3 4 5 6 7 8 9 0 1);

    for word in 0..8 {
        state[word] = state[word].xor(v[word]).xor(v[word + 8]);
    }
}

#[inline(always)]
fn round<const N: usize, L: Lanes<N>>(v: &mut [L; 16], m: &[L; 16], order: &[usize; 16]) {
    mix(v, [0, 4, 8, 12], m[order[0]], m[order[1]]);
    mix(v, [1, 5, 9, 13], m[order[2]], m[order[3]]);
    mix(v, [2, 6, 10, 14], m[order[4]], m[order[5]]);
    mix(v, [3, 7, 11, 15], m[order[6]], m[order[7]]);
    mix(v, [0, 5, 10, 15], m[order[8]], m[order[9]]);
    mix(v, [1, 6, 11, 12], m[order[10]], m[order[11]]);
    mix(v, [2, 7, 8, 13], m[order[12]], m[order[13]]);
    mix(v, [3, 4, 9, 14], m[order[14]], m[order[15]]);
    assay_cpu::finish_before_going_on(v);
}

#[inline(always)]
fn mix<const N: usize, L: Lanes<N>>(v: &mut [L; 16], [a, b, c, d]: [usize; 4], x: L, y: L) {
    v[a] = v[a].add(x).add(v[b]);
    v[d] = v[d].xor(v[a]).rotate::<32>();
    v[c] = v[c].add(v[d]);
    v[b] = v[b].xor(v[c]).rotate::<24>();
    v[a] = v[a].add(y).add(v[b]);
    v[d] = v[d].xor(v[a]).rotate::<16>();
    v[c] = v[c].add(v[d]);
    v[b] = v[b].xor(v[c]).rotate::<63>();
}
