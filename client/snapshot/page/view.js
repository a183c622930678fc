// Takes a file, and shows the verdict. Text from a file is only ever set as textContent.

/** @typedef {{tone: "good" | "bad" | "plain", headline: string, reason: string, facts?: string[][], picture?: Node[]}} Verdict */

const MAX_FILE_LENGTH = 8 * 2 ** 20;
const HEX_FACTS = ["Root", "Path", "Value hash", "Closest to"];

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [fileInput, receiptInput, rootInput] = ["file", "receipt", "root"].map(
  (id) => /** @type {HTMLInputElement} */ (element(id)),
);

/** The snapshot that this page was written for. @type {{root: string, label: string, unit: Unit}} */
const published = JSON.parse(element("manifest").textContent ?? "");

/** @type {(tag: string, text: string, className?: string) => HTMLElement} */
const withText = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

/** Keeps a stranger's text from reordering the words around it. @type {(text: string) => string} */
const isolated = (text) => `\u2068${text.replace(/\p{Bidi_Control}/gu, "\ufffd")}\u2069`;

/** @type {(amount: string, unit: Unit) => string} */
const withAsset = (amount, { asset }) => (asset ? `${amount} ${isolated(asset)}` : amount);

/** @type {(weight: bigint, unit: Unit) => string} */
const showWeight = (weight, unit) => withAsset(amountOf(weight, unit), unit);

/** @type {(label: string) => string} */
const snapshotName = (label) => (label ? `the snapshot "${isolated(label)}"` : "a snapshot without a label");

/** @type {() => string | null} */
function typedRoot() {
  const digits = rootInput.value.replace(/\s/g, "").replace(/^0x/i, "").toLowerCase();
  if (/^([0-9a-f]{64}|[0-9a-f]{96})$/.test(digits)) return digits;
  if (digits) throw new Refusal("The root that you entered is not 96 or 64 hex digits.");
  return null;
}

/** @type {(receipt: Receipt) => Verdict} */
function receiptVerdict({ key, value, amount, unit, label, root, weight, climbs }) {
  const typed = typedRoot();
  if (rootHex(root) !== (typed ?? published.root)) {
    const cure = typed ? "Its root is not the one that you entered." : "Open that snapshot's page, or enter its root.";
    throw new Refusal(`The receipt belongs to another snapshot: it is from ${snapshotName(label)}. ${cure}`);
  }
  const hasPublishedHeading =
    label === published.label && unit.asset === published.unit.asset && unit.decimals === published.unit.decimals;
  const isThisSnapshot = rootHex(root) === published.root;
  if (isThisSnapshot && !hasPublishedHeading) {
    throw new Refusal("The receipt has another unit or label than this snapshot was published with.");
  }

  const total = showWeight(root.digest.sum, unit);
  const counted = amountOf(weight, unit);
  const parts = climbs.map((part) => amountOf(part.weight, unit));
  const advice = typed
    ? "The root is the one that you entered. Check that the name is yours, and that the total is the published one."
    : "Check that the name is yours, and compare the root and the total with those that were published for everyone.";
  const caption = `Your amount is kept as ${parts.join(" + ")}, so that no other receipt shows it. ` +
    "On the way up, each grey dot adds other people's amounts.";
  const paths = climbs.map(({ levels }, place) => ({ levels, name: parts[place] }));
  /** @type {Verdict} */
  const confirmed = { tone: "good", headline: `Your ${withAsset(amount, unit)} is in the total`, reason: advice };
  // A root does not show its unit, and this page knows that of its own snapshot alone.
  /** @type {Verdict} */
  const unitUnknown = {
    tone: "plain",
    headline: "The receipt leads to the root that you entered",
    reason: `That is another snapshot than this page's. Your amount is in it only if its published total is ${total}.`,
  };
  return {
    ...(isThisSnapshot ? confirmed : unitUnknown),
    facts: [
      ["Name", key],
      ["Value", value],
      ["Amount", withAsset(amount, unit)],
      ["Counted as", counted === amount ? "" : `${showWeight(weight, unit)}, rounded up`],
      ["Snapshot", label],
      ["Total", total],
      ["Decimals", String(unit.decimals)],
      ["Root", rootHex(root)],
    ],
    picture: [
      drawPaths(paths, `Total ${total}`),
      withText("figcaption", climbs.length > 1 ? caption : "On the way up, each grey dot adds other people's amounts."),
    ],
  };
}

/** @type {(proof: TrieProof) => Verdict} */
function proofVerdict({ root, path, leaf, key, closestTo, position, levels }) {
  const typed = typedRoot();
  if (typed && typed !== rootHex(root)) throw new Refusal("The proof is for another root than the one that you entered.");
  const sum = root.hasSums ? String(root.digest.sum) : "";
  const weight = leaf && root.hasSums ? String(leaf.weight) : "";
  return {
    tone: typed ? "good" : "plain",
    headline: leaf ? "The leaf is in the trie of this root" : "The key is not in the trie of this root",
    reason: typed
      ? "The root is the one that you entered."
      : "This is a trie proof, and no receipt of this snapshot. Compare its root with one that you trust.",
    facts: [
      [key?.isHex ? "Key, as bytes in hex" : "Key", key?.text ?? ""],
      ["Path", toHex(path)],
      ["Value hash", toHex(leaf?.value ?? [])],
      ["Weight", weight],
      ["Closest to", toHex(closestTo ?? [])],
      ["At weight", String(position ?? "")],
      ["Sum", sum],
      ["Root", rootHex(root)],
    ],
    picture: [drawPaths([{ levels, name: weight || (leaf ? "Leaf" : "No leaf") }], sum ? `Sum ${sum}` : "Root")],
  };
}

/** @type {(reason: string) => Verdict} */
const refusal = (reason) => ({ tone: "bad", headline: "Not confirmed", reason });

const TOO_LARGE = refusal("The file is over 8 MiB, which no receipt is. Give only your own receipt.");

/** @type {(text: string) => Verdict} */
function judge(text) {
  if (!text.trim()) return refusal("There is no receipt yet. Choose its file, or paste it.");
  if (text.length > MAX_FILE_LENGTH) return TOO_LARGE;
  try {
    const file = readFile(text);
    return "leaves" in file ? receiptVerdict(checkReceipt(file)) : proofVerdict(checkProofFile(file));
  } catch (error) {
    return refusal(error instanceof Refusal ? error.message : `The check failed in this browser: ${error}`);
  }
}

/** @type {(verdict: Verdict) => void} */
function show({ tone, headline, reason, facts = [], picture = [] }) {
  const rows = facts
    .filter(([, text]) => text)
    .flatMap(([name, text]) => [
      withText("dt", name),
      withText("dd", text.replace(/[\u202a-\u202e]/g, "\ufffd"), HEX_FACTS.includes(name) ? "hex" : ""),
    ]);
  Object.assign(element("result"), { className: tone, hidden: false });
  element("headline").textContent = headline;
  element("reason").textContent = reason;
  element("facts").replaceChildren(...rows);
  element("picture").replaceChildren(...picture);
  element("verdict").focus();
}

/** @type {(file: File | undefined) => void} */
function takeFile(file) {
  if (!file) return;
  if (file.size > MAX_FILE_LENGTH) return show(TOO_LARGE);
  const reader = new FileReader();
  reader.onerror = () => show(refusal("The file cannot be read."));
  reader.onload = () => {
    receiptInput.value = String(reader.result);
    show(judge(receiptInput.value));
  };
  reader.readAsText(file);
}

const publishedTotal = showWeight(readDigest(published.root, "root", true).sum, published.unit);
element("snapshot").textContent = `This page is for ${snapshotName(published.label)}, whose total is ${publishedTotal}.`;

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  show(judge(receiptInput.value));
});
for (const input of [receiptInput, rootInput]) {
  input.addEventListener("input", (event) => {
    // A verdict must never stand beside another receipt than its own.
    element("result").hidden = true;
    const isPasted = event instanceof InputEvent && event.inputType === "insertFromPaste";
    if (isPasted && receiptInput.value) show(judge(receiptInput.value));
  });
}
fileInput.addEventListener("change", () => takeFile(fileInput.files?.[0]));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (file) event.preventDefault();
  takeFile(file);
});
