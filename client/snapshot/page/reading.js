// Reads the fields of a JSON object. Every number that counts is a BigInt, so that all arithmetic is exact.

/** Why something is not confirmed, in words for its reader. */
class Refusal extends Error {}

/** A file is not as its publisher wrote it. Which part is wrong would tell its reader nothing. */
class Damage extends Error {}

const MAX_WEIGHT = 2n ** 64n - 1n;

/** @type {(value: unknown) => Record<string, unknown>} */
function readObject(value) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw new Damage();
  return /** @type {Record<string, unknown>} */ (value);
}

/** @type {(value: unknown, maxLength: number) => unknown[]} */
function readList(value, maxLength) {
  if (!Array.isArray(value) || value.length > maxLength) throw new Damage();
  return value;
}

/** @type {(value: unknown) => string} */
function readText(value) {
  // Half of a surrogate pair would be hashed as another character.
  if (typeof value !== "string" || /\p{Surrogate}/u.test(value)) throw new Damage();
  return value;
}

/** @type {(value: unknown, least: number, most: number) => number} */
function readSmallNumber(value, least, most) {
  if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most) throw new Damage();
  return value;
}

/** @type {(value: unknown) => bigint} */
function readWeight(value) {
  const digits = readText(value);
  if (!/^0*\d{1,20}$/.test(digits) || BigInt(digits) > MAX_WEIGHT) throw new Damage();
  return BigInt(digits);
}

/** @type {(value: unknown, length?: number) => number[]} */
function readBytes(value, length) {
  const bytes = fromHex(readText(value));
  if (!bytes || (length !== undefined && bytes.length !== length)) throw new Damage();
  return bytes;
}

/** Takes either case, any spaces, and `0x` before any part. @type {(text: string) => number[] | null} */
function fromHex(text) {
  const digits = text.replace(/(^|\s)0x|\s/gi, "");
  if (/[^0-9a-f]/i.test(digits) || digits.length % 2 !== 0) return null;
  return Array.from({ length: digits.length / 2 }, (_, index) => parseInt(digits.slice(2 * index, 2 * index + 2), 16));
}

/** @type {(bytes: number[]) => string} */
const toHex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(left: number[], right: number[]) => boolean} */
const areEqual = (left, right) => left.length === right.length && left.every((byte, index) => byte === right[index]);

/** @type {(text: string) => number[]} */
const utf8 = (text) => Array.from(new TextEncoder().encode(text));

/** @type {(number: bigint, length: number) => number[]} */
const bigEndian = (number, length) =>
  Array.from({ length }, (_, index) => Number((number >> BigInt(8 * (length - 1 - index))) & 0xffn));
