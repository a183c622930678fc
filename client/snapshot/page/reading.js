// Reading JSON. Every number that counts is a BigInt, so that all arithmetic is exact.

/** Why a file proves nothing, in words for its reader. */
class Refusal extends Error {}

const MAX_WEIGHT = 2n ** 64n - 1n;

/** @type {(field: string) => Refusal} */
const damaged = (field) => new Refusal(`The file is damaged: "${field}" is missing or has the wrong form.`);

/** @type {(value: unknown, field: string) => Record<string, unknown>} */
function readObject(value, field) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw damaged(field);
  return /** @type {Record<string, unknown>} */ (value);
}

/** @type {(value: unknown, field: string) => unknown[]} */
function readList(value, field) {
  if (!Array.isArray(value)) throw damaged(field);
  return value;
}

/** @type {(value: unknown, field: string) => string} */
function readText(value, field) {
  // Half of a surrogate pair would be hashed as another character.
  if (typeof value !== "string" || /\p{Surrogate}/u.test(value)) throw damaged(field);
  return value;
}

/** @type {(value: unknown, field: string, least: number, most: number) => number} */
function readSmallNumber(value, field, least, most) {
  if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most) throw damaged(field);
  return value;
}

/** @type {(value: unknown, field: string) => bigint} */
function readWeight(value, field) {
  const digits = readText(value, field);
  if (!/^0*\d{1,20}$/.test(digits) || BigInt(digits) > MAX_WEIGHT) throw damaged(field);
  return BigInt(digits);
}

/** @type {(value: unknown, field: string, length?: number) => number[]} */
function readBytes(value, field, length) {
  const digits = readText(value, field);
  if (/[^0-9a-f]/i.test(digits) || digits.length !== 2 * (length ?? digits.length >> 1)) throw damaged(field);
  return (digits.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
}

/** @type {(bytes: number[]) => string} */
const toHex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(text: string) => number[]} */
const utf8 = (text) => [...new TextEncoder().encode(text)];

/** @type {(number: bigint, length: number) => number[]} */
const bigEndian = (number, length) => readBytes(number.toString(16).padStart(2 * length, "0"), "number");

/** Reads a file of version 1. @type {(text: string) => Record<string, unknown>} */
function readFile(text) {
  /** @type {unknown} */
  let parsed;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    if (/}\s*\n\s*{/.test(text)) throw new Refusal("The file holds several receipts. Give only your own.");
    if (text.trim().startsWith("{")) throw new Refusal("The file is damaged or cut short. Copy all of it again.");
  }
  const file = /** @type {Record<string, unknown>} */ (Object(parsed));
  if (!("leaves" in file || "side_nodes" in file)) {
    throw new Refusal("This is not a receipt, nor a trie proof in JSON.");
  }
  const version = readSmallNumber(file.version, "version", 0, Infinity);
  if (version !== 1) throw new Refusal(`The file has version ${version}, and this page reads version 1.`);
  return file;
}
