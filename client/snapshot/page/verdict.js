// Holds a sound receipt or proof against what the page and its reader state. A file never supplies its own pass mark.

/** A snapshot that the page was written for. @typedef {{root: string, label: string, unit: Unit}} Manifest */
/**
 * What the reader has typed.
 * @typedef {Record<"root" | "asset" | "decimals" | "key" | "value" | "weight", string> & Record<"isHex" | "isUnhashed", boolean>} Entries
 */
/**
 * The tone is "plain" while the check waits for an entry.
 * @typedef {{tone: "good" | "bad" | "plain", headline: string, reason: string, subject?: Receipt | TrieProof}} Verdict
 */

/** @type {(reason: string) => Verdict} */
const refused = (reason) => ({ tone: "bad", headline: "Not confirmed", reason });

/** @type {(reason: string) => Verdict} */
const waiting = (reason) => ({ tone: "plain", headline: "Not confirmed yet", reason });

/** @type {(text: string) => string | null} */
function enteredRoot(text) {
  if (!text.trim()) return null;
  const bytes = fromHex(text);
  if (bytes?.length === 48 || bytes?.length === 32) return toHex(bytes);
  throw new Refusal(
    "The root that you entered is incomplete or mistyped. " +
      "A root has 96 characters, or 64 for a plain trie, and each is a digit or a letter from a to f.",
  );
}

/** Of the receipt's root, the page's and an entered one, names the one that differs. @type {(receipt: Receipt, page: Manifest, entered: string | null) => void} */
function compareRoots(receipt, page, entered) {
  const root = rootHex(receipt.root);
  const trusted = entered ?? page.root;
  if (root === trusted) return;
  if (root === page.root) {
    const position = [...root].findIndex((digit, index) => digit !== trusted[index]) + 1;
    throw new Refusal(
      `The root that you entered differs from the one that the receipt and this page share, first at character ${position}. ` +
        "Check how you copied it. If it really is the published root, this receipt is not for the published snapshot: tell the publisher.",
    );
  }
  if (trusted !== page.root) {
    throw new Refusal(`The receipt is from ${snapshotName(receipt)}. Its root is neither this page's nor the one that you entered.`);
  }
  if (receipt.label === page.label && receipt.unit.asset === page.unit.asset) {
    throw new Refusal("The receipt belongs to another snapshot with the same label as this one. Ask the publisher why there are two.");
  }
  throw new Refusal(`The receipt belongs to another snapshot: it is from ${snapshotName(receipt)}. Open that snapshot's page.`);
}

/** @type {(unit: Unit, entries: Entries) => void} */
function compareUnits(unit, entries) {
  const decimals = entries.decimals.trim();
  if (!/^-?\d+$/.test(decimals)) throw new Refusal("Enter the published decimals as a whole number, such as 8.");
  if (Number(decimals) !== unit.decimals) {
    throw new Refusal(`The receipt counts with ${unit.decimals} decimals, and you entered ${shown(decimals)}. Its amount is not what the total counts.`);
  }
  if (entries.asset.trim() !== unit.asset.trim()) {
    const name = (/** @type {string} */ asset) => (asset ? `the asset ${quoted(asset)}` : "no asset");
    throw new Refusal(`The receipt names ${name(unit.asset)}, and you entered ${name(entries.asset.trim())}.`);
  }
}

/** @type {(receipt: Receipt, page: Manifest, entries: Entries) => Verdict} */
function receiptVerdict(receipt, page, entries) {
  const { key, amount, unit, label } = receipt;
  const entered = enteredRoot(entries.root);
  compareRoots(receipt, page, entered);

  // A root does not state its unit, so 100 BTC could have been counted as 100 satoshi.
  const isThisSnapshot = rootHex(receipt.root) === page.root;
  const hasPageHeading = label === page.label && unit.asset === page.unit.asset && unit.decimals === page.unit.decimals;
  if (isThisSnapshot && !hasPageHeading) {
    throw new Refusal("The receipt has another unit or label than this snapshot was published with.");
  }
  const isUnitEntered = entered !== null && (entries.asset + entries.decimals).trim() !== "";
  if (isUnitEntered) compareUnits(unit, entries);
  else if (!isThisSnapshot) {
    return waiting("That root is not this page's. Enter the asset and the decimals that were published with it, and check again.");
  }

  const matched = isUnitEntered ? "the root and the unit that you entered" : entered ? "the root that you entered" : "this page's root";
  return {
    tone: "good",
    headline: `${quoted(key)} has ${withAsset(amount, unit)} in the total`,
    reason: `The receipt matches ${matched}.`,
    subject: receipt,
  };
}

/** @type {(entries: Entries, name: "key" | "value") => number[]} */
function enteredBytes(entries, name) {
  const bytes = entries.isHex ? fromHex(entries[name]) : utf8(entries[name]);
  if (!bytes) throw new Refusal(`The ${name} that you entered is not hex.`);
  return bytes;
}

/** The names of the entries that a proof still needs. It rejects one that differs. @type {(proof: TrieProof, entries: Entries) => string[]} */
function missingEntries({ root, path, leaf }, entries) {
  /** @type {string[]} */
  const missing = [];
  /** @type {(name: "root" | "key" | "value" | "weight", matches: boolean) => void} */
  const compare = (name, matches) => {
    if (matches) return;
    if (entries[name]) throw new Refusal(`The proof is for another ${name} than the one that you entered.`);
    missing.push(name);
  };

  compare("root", enteredRoot(entries.root) === rootHex(root));
  compare("key", areEqual(sha256(enteredBytes(entries, "key")), path));
  if (!leaf) {
    if (entries.value || entries.weight) throw new Refusal("The proof is that a key is absent, so it shows no value or weight.");
    return missing;
  }
  const value = enteredBytes(entries, "value");
  compare("value", areEqual(entries.isUnhashed ? value : sha256(value), leaf.value));
  const weight = entries.weight.trim();
  if (root.hasSums || weight) compare("weight", /^\d+$/.test(weight) && BigInt(weight) === leaf.weight);
  return missing;
}

/** @type {(proof: TrieProof, entries: Entries) => Verdict} */
function proofVerdict(proof, entries) {
  const missing = missingEntries(proof, entries);
  if (missing.length > 0) {
    const names = new Intl.ListFormat("en-GB").format(missing);
    return { ...waiting(`This is a trie proof. Enter the ${names} that you expect, and check again.`), subject: proof };
  }
  const weight = proof.root.hasSums ? ` and the weight ${proof.leaf?.weight}` : "";
  const claim = proof.leaf ? `has the value ${quoted(entries.value)}${weight}` : "is not in the trie";
  return {
    tone: "good",
    headline: `The key ${quoted(entries.key)} ${claim}`,
    reason: "The proof matches the root that you entered.",
    subject: proof,
  };
}

/** The page's snapshot that a receipt claims to be of, or else the nearest. @type {(receipt: Receipt, pages: Manifest[]) => Manifest} */
function manifestFor({ root, unit }, pages) {
  return pages.find((page) => page.root === rootHex(root)) ?? pages.find((page) => page.unit.asset === unit.asset) ?? pages[0];
}

/** @type {(finding: Finding, pages: Manifest[], entries: Entries) => Verdict} */
function verdictOn(finding, pages, entries) {
  if (finding instanceof Refusal) return refused(finding.message);
  try {
    return "climbs" in finding ? receiptVerdict(finding, manifestFor(finding, pages), entries) : proofVerdict(finding, entries);
  } catch (error) {
    if (error instanceof Refusal) return refused(error.message);
    throw error;
  }
}

/** One of the page's roots says nothing of a receipt for another of them. @type {(finding: Finding, pages: Manifest[], entries: Entries) => Entries} */
function entriesFor(finding, pages, entries) {
  if (!("climbs" in finding)) return entries;
  const [claimed, entered] = [rootHex(finding.root), toHex(fromHex(entries.root) ?? [])];
  const isOfPage = (/** @type {string} */ root) => pages.some((page) => page.root === root);
  return claimed !== entered && isOfPage(claimed) && isOfPage(entered) ? { ...entries, root: "" } : entries;
}

/**
 * A page of several assets checks one person's receipts as a whole: they have one key, and leave no asset out.
 * @type {(findings: Finding[], pages: Manifest[], entries: Entries) => Verdict[]}
 */
function verdictsOn(findings, pages, entries) {
  const verdicts = findings.map((finding) => verdictOn(finding, pages, entriesFor(finding, pages, entries)));
  const receipts = findings.filter((finding) => "climbs" in finding);
  if (pages.length === 1 || receipts.length === 0) return verdicts;

  const [{ key }] = receipts;
  const stranger = receipts.find((receipt) => receipt.key !== key);
  if (stranger) return [refused(`These receipts are not one person's: they name ${quoted(key)} and ${quoted(stranger.key)}.`)];
  const leftOut = pages.filter((page) => !receipts.some((receipt) => rootHex(receipt.root) === page.root));
  const reminder = (/** @type {Manifest} */ page) => waiting(`There is no receipt here for ${snapshotName(page)}. If you hold that asset, ask for one.`);
  return [...verdicts, ...leftOut.map(reminder)];
}
