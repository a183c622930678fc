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

/** The root of a trie in which `proof` leads to `leaf`. Compare it with one that you trust. */
export function rootOf(leaf: Leaf, proof: CompactProof): Buffer {
  const path = sha256(leaf.key);
  let node = digest(0, [path, sha256(leaf.value)], leaf.weight, 1n);
  let listed = Buffer.from(proof.sideNodes);
  for (let height = 0; height < proof.depth; height++) {
    let side = Buffer.alloc(DIGEST_LENGTH);
    if (!bit(proof.emptyMask, height)) {
      [side, listed] = [listed.subarray(0, DIGEST_LENGTH), listed.subarray(DIGEST_LENGTH)];
    }
    const total = (offset: number): bigint => node.readBigUInt64BE(offset) + side.readBigUInt64BE(offset);
    const children = bit(path, proof.depth - 1 - height) ? [side, node] : [node, side];
    node = digest(1, children, total(32), total(40));
  }
  return node;
}
