// Sparse Merkle tries. A digest of a sum trie is a hash, the sum of the weights below, and their count.

/** @typedef {{hash: number[], sum: bigint, count: bigint}} Digest */
/** @typedef {{path: number[], value: number[], weight: bigint}} Leaf */
/** @typedef {{digest: Digest, hasSums: boolean}} Root */
/** One level on the way from a leaf to the root. @typedef {{side: Digest, turnsRight: boolean}} Level */

const MAX_DEPTH = 256;
/** @type {Digest} */
const EMPTY = { hash: Array(32).fill(0), sum: 0n, count: 0n };

/** @type {(value: unknown, hasSums: boolean) => Digest} */
function readDigest(value, hasSums) {
  const bytes = readBytes(value, hasSums ? 48 : 32);
  const number = (/** @type {number} */ start) => BigInt(`0x0${toHex(bytes.slice(start, start + 8))}`);
  return { hash: bytes.slice(0, 32), sum: number(32), count: number(40) };
}

/** @type {(digest: Digest, hasSums: boolean) => number[]} */
const bytesOf = ({ hash, sum, count }, hasSums) =>
  hasSums ? [...hash, ...bigEndian(sum, 8), ...bigEndian(count, 8)] : hash;

/** @type {(root: Root) => string} */
const rootHex = (root) => toHex(bytesOf(root.digest, root.hasSums));

/** @type {(digest: Digest) => boolean} */
const isEmpty = (digest) => bytesOf(digest, true).every((byte) => byte === 0);

/** @type {(bits: number[], index: number) => boolean} */
const bitAt = (bits, index) => (bits[index >> 3] & (0x80 >> index % 8)) !== 0;

/** @type {(preimage: number[], sum: bigint, count: bigint, hasSums: boolean) => Digest} */
function digestOf(preimage, sum, count, hasSums) {
  if (sum > MAX_WEIGHT || count > MAX_WEIGHT || (!hasSums && sum > 0n)) throw new Damage();
  const totals = hasSums ? [...bigEndian(sum, 8), ...bigEndian(count, 8)] : [];
  return { hash: sha256([...preimage, ...totals]), sum, count };
}

/**
 * Checks that `path` ends at `leaf`, or without one at an empty place, in the trie of `root`.
 * `sides` are the digests beside the path, deepest first. Gives the levels in that order.
 * @type {(root: Root, path: number[], leaf: Leaf | null, sides: Digest[]) => Level[]}
 */
function climb(root, path, leaf, sides) {
  const { hasSums } = root;
  if (sides.length > 0 && isEmpty(sides[0])) throw new Damage();
  const levels = sides.map((side, height) => ({ side, turnsRight: bitAt(path, sides.length - 1 - height) }));

  let digest = leaf ? digestOf([0, ...leaf.path, ...leaf.value], leaf.weight, 1n, hasSums) : EMPTY;
  for (const { side, turnsRight } of levels) {
    const [left, right] = turnsRight ? [side, digest] : [digest, side];
    const preimage = [1, ...bytesOf(left, hasSums), ...bytesOf(right, hasSums)];
    digest = digestOf(preimage, left.sum + right.sum, left.count + right.count, hasSums);
  }
  if (rootHex({ digest, hasSums }) !== rootHex(root)) throw new Damage();
  return levels;
}
