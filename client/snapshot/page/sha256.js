// SHA-256, as FIPS 180-4 states it. Browsers withhold their own from a page that is served over plain HTTP.

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, numbers) =>
  numbers.every((divisor) => divisor >= number || number % divisor !== 0),
);

/** The first 32 bits after the point of a root of `prime`. @type {(prime: number, degree: bigint) => number} */
function rootFraction(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit > 0n; bit >>= 1n) {
    if ((root + bit) ** degree <= scaled) root += bit;
  }
  return Number(BigInt.asUintN(32, root));
}

const INITIAL_STATE = PRIMES.slice(0, 8).map((prime) => rootFraction(prime, 2n));
const ROUND_CONSTANTS = PRIMES.map((prime) => rootFraction(prime, 3n));

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @type {(state: number[], words: number[]) => number[]} */
function compress(state, words) {
  for (let index = 16; index < 64; index++) {
    const early = words[index - 15];
    const late = words[index - 2];
    const sigma0 = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const sigma1 = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    words[index] = (words[index - 16] + sigma0 + words[index - 7] + sigma1) | 0;
  }
  let [a, b, c, d, e, f, g, h] = state;
  ROUND_CONSTANTS.forEach((constant, round) => {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + constant + words[round];
    const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  });
  return [a, b, c, d, e, f, g, h].map((word, index) => (state[index] + word) >>> 0);
}

/** @type {(message: number[]) => number[]} */
function sha256(message) {
  const padded = new Uint8Array(64 * Math.ceil((message.length + 9) / 64));
  const view = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  view.setBigUint64(padded.length - 8, BigInt(8 * message.length));

  let state = INITIAL_STATE;
  for (let start = 0; start < padded.length; start += 64) {
    state = compress(state, Array.from({ length: 16 }, (_, index) => view.getInt32(start + 4 * index)));
  }
  return state.flatMap((word) => bigEndian(BigInt(word), 4));
}
