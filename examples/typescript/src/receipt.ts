// Checks a snapshot's receipt, as docs/snapshots.md describes it.

import assert from "node:assert/strict";
import { climb, sha256 } from "./trie.js";

const MAX_SPLIT = 16;

export interface Unit {
  asset: string;
  decimals: number;
}

export interface Receipt {
  key: string;
  value: string;
  amount: string;
  salt: string;
  leaves: { weight: string; side_nodes: string[] }[];
}

/** What the chain holds. Never take these from the receipt itself. */
export interface Published {
  root: string;
  label: string;
  unit: Unit;
}

/** Hashes each field after its length. */
function hashFields(...fields: (string | Uint8Array)[]): Buffer {
  const parts = fields.flatMap((field) => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(Buffer.byteLength(field));
    return [length, Buffer.from(field)];
  });
  return sha256(...parts);
}

/** The least weight that covers `amount`. */
function weightOf(amount: string, unit: Unit): bigint {
  const [whole, fraction = ""] = amount.split(".");
  const digits = BigInt(whole + fraction);
  const places = BigInt(unit.decimals - fraction.length);
  if (places >= 0n) return digits * 10n ** places;
  const divisor = 10n ** -places;
  return (digits + divisor - 1n) / divisor;
}

/** Throws unless the published total counts the receipt's whole amount for `key`, which is the reader's own. */
export function checkReceipt(receipt: Receipt, key: string, { root, label, unit }: Published): void {
  assert.equal(receipt.key, key, "the receipt is for another key");
  // BigInt would also read hex and signs.
  assert.match(receipt.amount, /^\d+(\.\d+)?$/, "the amount is not a decimal number");
  // Without leaves no proof would be checked, and with very many a place would come twice.
  assert.ok(receipt.leaves.length >= 1 && receipt.leaves.length <= MAX_SPLIT, "there are no leaves, or too many");

  const salt = Buffer.from(receipt.salt, "hex");
  const decimals = Uint8Array.of(unit.decimals);
  const split = Uint8Array.of(receipt.leaves.length);
  const row = hashFields("Assay snapshot row", salt, label, unit.asset, decimals, split, receipt.value, receipt.amount);

  let weight = 0n;
  for (const [place, leaf] of receipt.leaves.entries()) {
    const path = hashFields("Assay snapshot leaf", salt, receipt.key, Uint8Array.of(place));
    const sides = leaf.side_nodes.map((side) => Buffer.from(side, "hex"));
    const reached = climb(path, row, BigInt(leaf.weight), sides);
    assert.equal(`0x${reached.toString("hex")}`, root, "a leaf is not under the root");
    weight += BigInt(leaf.weight);
  }
  assert.equal(weight, weightOf(receipt.amount, unit), "the leaves do not weigh the amount");
}
