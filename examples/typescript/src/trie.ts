// Checks a sum trie's membership proof, as docs/sum-tries.md describes it.

import { createHash } from "node:crypto";

const DIGEST_LENGTH = 48;

export interface Leaf {
  key: Uint8Array;
  value: Uint8Array;
  weight: bigint;
}

export interface CompactProof {
  depth: number;
  emptyMask: Uint8Array;
  sideNodes: Uint8Array;
}

export function sha256(...parts: Uint8Array[]): Buffer {
  return createHash("sha256").update(Buffer.concat(parts)).digest();
}

function bit(bytes: Uint8Array, index: number): boolean {
  return (bytes[index >> 3] & (0x80 >> (index & 7))) !== 0;
}

/** Throws if the sum or the count passes 64 bits. */
function digest(prefix: number, parts: Uint8Array[], sum: bigint, count: bigint): Buffer {
  const totals = Buffer.alloc(16);
  totals.writeBigUInt64BE(sum, 0);
  totals.writeBigUInt64BE(count, 8);
  return Buffer.concat([sha256(Uint8Array.of(prefix), ...parts, totals), totals]);
}

/** The root that a leaf leads to, past `sides`, which are deepest first. */
export function climb(path: Uint8Array, valueHash: Uint8Array, weight: bigint, sides: Buffer[]): Buffer {
  let node = digest(0, [path, valueHash], weight, 1n);
  for (const [height, side] of sides.entries()) {
    const total = (offset: number): bigint => node.readBigUInt64BE(offset) + side.readBigUInt64BE(offset);
    const children = bit(path, sides.length - 1 - height) ? [side, node] : [node, side];
    node = digest(1, children, total(32), total(40));
  }
  return node;
}

/** The root of a trie in which `proof` leads to `leaf`. Compare it with one that you trust. */
export function rootOf(leaf: Leaf, proof: CompactProof): Buffer {
  const sides: Buffer[] = [];
  let listed = Buffer.from(proof.sideNodes);
  for (let height = 0; height < proof.depth; height++) {
    if (bit(proof.emptyMask, height)) {
      sides.push(Buffer.alloc(DIGEST_LENGTH));
    } else {
      sides.push(listed.subarray(0, DIGEST_LENGTH));
      listed = listed.subarray(DIGEST_LENGTH);
    }
  }
  return climb(sha256(leaf.key), sha256(leaf.value), leaf.weight, sides);
}
