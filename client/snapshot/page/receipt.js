// A snapshot's receipt: one row, whose weight is spread over several leaves.

/** @typedef {{asset: string, decimals: number}} Unit */
/** @typedef {{weight: bigint, levels: Level[]}} Climb */
/** @typedef {{key: string, value: string, amount: string, unit: Unit, label: string, root: Root, weight: bigint, climbs: Climb[]}} Receipt */

const MAX_SPLIT = 16;
const MAX_AMOUNT_LENGTH = 256;
const MAX_LABEL_BYTES = 128;
const MAX_ASSET_BYTES = 32;
const RECEIPT_FIELDS = "version key value amount unit asset decimals label root salt leaves weight side_nodes".split(" ");

/** Hashes each field after its length. @type {(...fields: number[][]) => number[]} */
const hashFields = (...fields) => sha256(fields.flatMap((field) => bigEndian(BigInt(field.length), 4).concat(field)));

/** The least weight that covers `amount`. @type {(amount: string, unit: Unit) => bigint} */
function weightOf(amount, unit) {
  const [whole, fraction = ""] = amount.split(".");
  const digits = BigInt(whole + fraction);
  const places = BigInt(unit.decimals - fraction.length);
  if (places >= 0n) return digits * 10n ** places;
  const divisor = 10n ** -places;
  return (digits + divisor - 1n) / divisor;
}

/** The amount that `weight` stands for. @type {(weight: bigint, unit: Unit) => string} */
function amountOf(weight, { decimals }) {
  if (decimals <= 0) return String(weight * 10n ** BigInt(-decimals));
  const digits = String(weight).padStart(decimals + 1, "0");
  return `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`.replace(/\.?0*$/, "");
}

/** @type {(value: unknown) => Unit} */
function readUnit(value) {
  const unit = readObject(value);
  return { asset: readText(unit.asset), decimals: readSmallNumber(unit.decimals, -128, 127) };
}

/** A receipt's digests are bare hex, with no space or `0x`. @type {(value: unknown) => Digest} */
function readSumDigest(value) {
  if (readText(value).length !== 96) throw new Damage();
  return readDigest(value, true);
}

/**
 * Checks that a receipt's leaves are under its root, and that they weigh its amount.
 * @type {(file: Record<string, unknown>) => Receipt}
 */
function checkReceipt(file) {
  const [key, value, amount, label] = ["key", "value", "amount", "label"].map((field) => readText(file[field]));
  const unit = readUnit(file.unit);
  const salt = readBytes(file.salt, 32);
  const root = { digest: readSumDigest(file.root), hasSums: true };
  const leaves = readList(file.leaves, MAX_SPLIT).map(readObject);
  if (!key || leaves.length === 0) throw new Damage();
  if (utf8(label).length > MAX_LABEL_BYTES || utf8(unit.asset).length > MAX_ASSET_BYTES) throw new Damage();
  if (amount.length > MAX_AMOUNT_LENGTH || !/^\d+(\.\d+)?$/.test(amount)) throw new Damage();

  const weights = leaves.map((leaf) => readWeight(leaf.weight));
  const weight = weights.reduce((sum, part) => sum + part);
  if (weight !== weightOf(amount, unit)) throw new Damage();

  const heading = [utf8(label), utf8(unit.asset), [unit.decimals & 0xff]];
  const row = hashFields(utf8("Assay snapshot row"), salt, ...heading, [leaves.length], utf8(value), utf8(amount));
  const climbs = leaves.map((leaf, place) => {
    // A path holds the key and the leaf's place, so no leaf serves two people, or one person twice.
    const path = hashFields(utf8("Assay snapshot leaf"), salt, utf8(key), [place]);
    const sides = readList(leaf.side_nodes, MAX_DEPTH).map(readSumDigest);
    return { weight: weights[place], levels: climb(root, path, { path, value: row, weight: weights[place] }, sides) };
  });
  return { key, value, amount, unit, label, root, weight, climbs };
}
