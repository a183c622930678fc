// Shows verdicts. Text from a file only ever becomes a text node.

/** @typedef {{facts: string[][], figure: Node[]}} Details */

const HEX_FACTS = ["Root", "Path", "Value hash", "Closest to"];

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, children: (Node | string)[], className?: string) => HTMLElement} */
function create(tag, children, className = "") {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

/** Gives each stranger's text in `sentence` an element of its own. @type {(sentence: string) => (Node | string)[]} */
function nodesOf(sentence) {
  const pieces = sentence.split(new RegExp(`[${ISOLATE_START}${ISOLATE_END}]`));
  return pieces.map((piece, index) => (index % 2 === 1 ? create("bdi", [piece]) : piece));
}

/** @type {(receipt: Receipt) => Details} */
function receiptDetails({ key, value, amount, unit, label, root, weight, climbs }) {
  const isRounded = amountOf(weight, unit) !== amount;
  const parts = climbs.map((part) => amountOf(part.weight, unit));
  const paths = climbs.map(({ levels }, place) => ({ levels, name: parts[place] }));
  const split = parts.length > 1 ? `The amount is kept as ${parts.join(" + ")}, so that no other receipt shows it. ` : "";
  return {
    facts: [
      ["Name", shown(key)],
      ["Value", shown(value)],
      ["Amount", withAsset(amount, unit)],
      ["Counted as", isRounded ? `${showWeight(weight, unit)}, rounded up` : ""],
      ["Snapshot", shown(label)],
      ["Total", showWeight(root.digest.sum, unit)],
      ["Decimals", String(unit.decimals)],
      ["Root", rootHex(root)],
    ],
    figure: [
      drawPaths(paths, `Total ${amountOf(root.digest.sum, unit)}`),
      create("figcaption", [`${split}On the way up, each grey dot adds other people's amounts.`]),
    ],
  };
}

/** @type {(proof: TrieProof) => Details} */
function proofDetails({ root, path, leaf, key, closestTo, position, levels }) {
  const sum = root.hasSums ? String(root.digest.sum) : "";
  const weight = leaf && root.hasSums ? String(leaf.weight) : "";
  return {
    facts: [
      ["Proof of", leaf ? "a key that is present" : "a key that is absent"],
      [key?.isHex ? "Key in hex" : "Key", shown(key?.text ?? "")],
      ["Path", toHex(path)],
      ["Value hash", shown(toHex(leaf?.value ?? []))],
      ["Weight", weight],
      ["Closest to", toHex(closestTo ?? [])],
      ["At weight", String(position ?? "")],
      ["Sum", sum],
      ["Root", rootHex(root)],
    ],
    figure: [drawPaths([{ levels, name: weight || (leaf ? "Leaf" : "No leaf") }], sum ? `Sum ${sum}` : "Root")],
  };
}

/** @type {(details: Details) => HTMLElement[]} */
function detailElements({ facts, figure }) {
  const rows = facts
    .filter(([, text]) => text)
    .flatMap(([name, text]) => [create("dt", [name]), create("dd", nodesOf(text), HEX_FACTS.includes(name) ? "hex" : "")]);
  return [create("dl", rows), create("figure", figure)];
}

/** @type {(verdicts: Verdict[]) => void} */
function showVerdicts(verdicts) {
  const confirmed = verdicts.filter(({ tone }) => tone === "good");
  const worstTone = ["bad", "plain", "good"].find((tone) => verdicts.some((verdict) => verdict.tone === tone));
  const summary = verdicts.length > 1 ? [create("h2", [`${confirmed.length} of ${verdicts.length} confirmed`])] : [];
  const cards = verdicts.map(({ tone, headline, reason }) =>
    create("article", [create("h2", nodesOf(headline)), create("p", nodesOf(reason))], tone),
  );
  const details = verdicts.flatMap(({ tone, subject }) => {
    if (!subject) return [];
    return create("div", detailElements("climbs" in subject ? receiptDetails(subject) : proofDetails(subject)), tone);
  });

  element("verdict").replaceChildren(...summary, ...cards);
  element("advice").hidden = !confirmed.some(({ subject }) => subject && "climbs" in subject);
  element("details").replaceChildren(...details);
  Object.assign(element("result"), { className: worstTone, hidden: false });
  element("verdict").focus({ preventScroll: true });
  // After a rejection, the fields that need mending stay in view.
  element("verdict").scrollIntoView({ block: confirmed.length > 0 ? "start" : "nearest" });
}

function hideVerdicts() {
  element("result").hidden = true;
}
