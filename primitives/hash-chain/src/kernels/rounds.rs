//! The SHA-256 rounds of FIPS 180-4, over any number of independent lanes.

#[rustfmt::skip]
pub const INITIAL_STATE: [u32; 8] = [
    0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a,
    0x510e_527f, 0x9b05_688c, 0x1f83_d9ab, 0x5be0_cd19,
];

#[rustfmt::skip]
pub const ROUND_CONSTANTS: [u32; 64] = [
    0x428a_2f98, 0x7137_4491, 0xb5c0_fbcf, 0xe9b5_dba5,
    0x3956_c25b, 0x59f1_11f1, 0x923f_82a4, 0xab1c_5ed5,
    0xd807_aa98, 0x1283_5b01, 0x2431_85be, 0x550c_7dc3,
    0x72be_5d74, 0x80de_b1fe, 0x9bdc_06a7, 0xc19b_f174,
    0xe49b_69c1, 0xefbe_4786, 0x0fc1_9dc6, 0x240c_a1cc,
    0x2de9_2c6f, 0x4a74_84aa, 0x5cb0_a9dc, 0x76f9_88da,
    0x983e_5152, 0xa831_c66d, 0xb003_27c8, 0xbf59_7fc7,
    0xc6e0_0bf3, 0xd5a7_9147, 0x06ca_6351, 0x1429_2967,
    0x27b7_0a85, 0x2e1b_2138, 0x4d2c_6dfc, 0x5338_0d13,
    0x650a_7354, 0x766a_0abb, 0x81c2_c92e, 0x9272_2c85,
    0xa2bf_e8a1, 0xa81a_664b, 0xc24b_8b70, 0xc76c_51a3,
    0xd192_e819, 0xd699_0624, 0xf40e_3585, 0x106a_a070,
    0x19a4_c116, 0x1e37_6c08, 0x2748_774c, 0x34b0_bcb5,
    0x391c_0cb3, 0x4ed8_aa4a, 0x5b9c_ca4f, 0x682e_6ff3,
    0x748f_82ee, 0x78a5_636f, 0x84c8_7814, 0x8cc7_0208,
    0x90be_fffa, 0xa450_6ceb, 0xbef9_a3f7, 0xc671_78f2,
];

/// The second half of the block: a 1 bit, zeros, and the message's length in bits.
pub const PADDING: [u32; 8] = [1 << 31, 0, 0, 0, 0, 0, 0, 256];

/// One word of each chain that is hashed side by side.
pub trait Words: Copy {
    fn splat(word: u32) -> Self;
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn rotate(self, bits: u32) -> Self;
    fn shift(self, bits: u32) -> Self;
}

impl Words for u32 {
    #[inline(always)]
    fn splat(word: u32) -> Self {
        word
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
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.rotate_right(bits)
    }

    #[inline(always)]
    fn shift(self, bits: u32) -> Self {
        self >> bits
    }
}

/// Replaces `hash` by its SHA-256, `steps` times.
///
/// Always inlined and fully unrolled, so that the caller's instruction set applies and all that follows
/// from the padding and the initial state is worked out by the compiler.
#[inline(always)]
pub fn iterate<W: Words>(hash: &mut [W; 8], steps: u64) {
    for _ in 0..steps {
        let mut state = *hash;
        let mut schedule = [hash[0]; 16];
        for word in 0..8 {
            state[word] = W::splat(INITIAL_STATE[word]);
            (schedule[word], schedule[word + 8]) = (hash[word], W::splat(PADDING[word]));
        }
        macro_rules! rounds {
            ($($first:literal)*) => { $(
                rounds!($first: 0 1 2 3 4 5 6 7);
                assay_cpu::finish_before_going_on(&mut state);
            )* };
            ($first:literal: $($offset:literal)*) => { $(round(&mut state, &mut schedule, $first + $offset);)* };
        }
        rounds!(0 8 16 24 32 40 48 56);
        for word in 0..8 {
            hash[word] = state[word].add(W::splat(INITIAL_STATE[word]));
        }
    }
}

#[inline(always)]
fn round<W: Words>(state: &mut [W; 8], schedule: &mut [W; 16], number: usize) {
    if number >= 16 {
        let early = schedule[(number - 15) % 16];
        let late = schedule[(number - 2) % 16];
        schedule[number % 16] = schedule[number % 16]
            .add(early.rotate(7).xor(early.rotate(18)).xor(early.shift(3)))
            .add(schedule[(number - 7) % 16])
            .add(late.rotate(17).xor(late.rotate(19)).xor(late.shift(10)));
    }
    let [a, b, c, d, e, f, g, h] = *state;
    let choice = f.xor(g).and(e).xor(g);
    let majority = a.xor(b).and(b.xor(c)).xor(b);
    let carried = h
        .add(schedule[number % 16].add(W::splat(ROUND_CONSTANTS[number])))
        .add(choice)
        .add(e.rotate(6).xor(e.rotate(11)).xor(e.rotate(25)));
    let mixed = majority.add(a.rotate(2).xor(a.rotate(13)).xor(a.rotate(22)));
    *state = [carried.add(mixed), a, b, c, carried.add(d), e, f, g];
}
