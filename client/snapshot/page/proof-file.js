// A proof file of `assay trie prove`: a leaf, or the absence of one.

/** @typedef {{text: string, isHex: boolean}} Key */
/** @typedef {{root: Root, path: number[], leaf: Leaf | null, key: Key | null, closestTo: number[] | null, position: bigint | null, levels: Level[]}} TrieProof */

/** @type {(file: Record<string, unknown>) => Leaf} */
const readLeaf = (file) => ({
  path: readBytes(file.path, 32),
  value: readBytes(file.value_hash),
  weight: readWeight(file.weight),
});

/** A compact file marks its empty side nodes in a mask. @type {(file: Record<string, unknown>, hasSums: boolean) => Digest[]} */
function readSides(file, hasSums) {
  const listed = readList(file.side_nodes, MAX_DEPTH).map((side) => readDigest(side, hasSums));
  if (file.depth == null && file.empty_mask == null) return listed;

  const depth = readSmallNumber(file.depth, 0, MAX_DEPTH);
  const mask = readBytes(file.empty_mask, Math.ceil(depth / 8));
  const marks = Array.from({ length: 8 * mask.length }, (_, index) => bitAt(mask, index));
  const spare = marks.splice(depth);
  const unmarked = marks.filter((isMarked) => !isMarked).length;
  if (spare.includes(true) || unmarked !== listed.length || listed.some(isEmpty)) throw new Damage();
  let taken = 0;
  return marks.map((isMarked) => (isMarked ? EMPTY : listed[taken++]));
}

/** The key that the file names, which must be the path's as text or as hex. @type {(key: unknown, path: number[]) => Key | null} */
function confirmedKey(key, path) {
  if (key == null) return null;
  const text = readText(key);
  const hasPath = (/** @type {number[]} */ bytes) => areEqual(sha256(bytes), path);
  if (hasPath(utf8(text))) return { text, isHex: false };
  const bytes = fromHex(text);
  if (bytes && hasPath(bytes)) return { text, isHex: true };
  throw new Refusal("The proof is not for the key that it names.");
}

/** The leaf that an absent path ends at, if any. @type {(value: unknown, path: number[], depth: number) => Leaf | null} */
function readOtherLeaf(value, path, depth) {
  if (value == null) return null;
  const other = readLeaf(readObject(value));
  const turns = Array.from({ length: MAX_DEPTH }, (_, index) => bitAt(other.path, index) === bitAt(path, index));
  if (turns.indexOf(false) < depth) throw new Damage();
  return other;
}

/** Checks all that a proof file states, against its own root. @type {(file: Record<string, unknown>) => TrieProof} */
function checkProofFile(file) {
  const hasSums = readBytes(file.root).length === 48;
  const root = { digest: readDigest(file.root, hasSums), hasSums };
  const path = readBytes(file.path, 32);
  const sides = readSides(file, hasSums);
  const leaf = file.member === true ? readLeaf(file) : null;
  if (!leaf && (file.member !== false || file.value_hash != null || file.weight !== "0")) throw new Damage();
  if (leaf && file.other_leaf != null) throw new Damage();
  const levels = climb(root, path, leaf ?? readOtherLeaf(file.other_leaf, path, sides.length), sides);

  const closestTo = file.closest_to == null ? null : readBytes(file.closest_to, 32);
  if (closestTo) {
    const strays = levels.some(
      ({ side, turnsRight }, height) => !isEmpty(side) && turnsRight !== bitAt(closestTo, levels.length - 1 - height),
    );
    if (strays || (!leaf && !isEmpty(root.digest))) throw new Refusal("Another leaf is closer to the proof's challenge.");
  }

  const position = file.at_weight == null ? null : readWeight(file.at_weight);
  if (position !== null) {
    const start = levels.reduce((sum, { side, turnsRight }) => (turnsRight ? sum + side.sum : sum), 0n);
    const isCovered = leaf && position >= start && position < start + leaf.weight;
    if (!isCovered) throw new Refusal("The leaf does not lie at the weight that the proof states.");
  }
  return { root, path, leaf, key: confirmedKey(file.key, path), closestTo, position, levels };
}
