// From a text to the receipts and trie proofs in it, each checked against its own root.

/** @typedef {Receipt | TrieProof | Refusal} Finding */

const MAX_TEXT_LENGTH = 8 * 2 ** 20;
const MAX_FINDINGS = 20;
/** The most characters in all readings of one text together, so that a damaged receipt is rejected quickly. */
const READING_BUDGET = 2 * 2 ** 20;

const TOO_LARGE = "This is over 8 MiB, which no receipt is. Give only the receipt.";
const NO_RECEIPT = "This is not a receipt, nor a trie proof in JSON. A receipt begins with {\"version\".";

/** @type {(text: string) => Receipt | TrieProof} */
function checkFile(text) {
  const file = parseObject(text);
  if (!("leaves" in file || "side_nodes" in file)) throw "amount" in file ? new Damage() : new Refusal(NO_RECEIPT);
  const version = readSmallNumber(file.version, 0, Infinity);
  if (version !== 1) throw new Refusal(`The file has version ${version}, and this page reads version 1.`);
  const isReceipt = "leaves" in file;
  // The command ignores a receipt's unknown fields, even if they are repeated.
  if (repeatedFields(text).some((name) => !isReceipt || RECEIPT_FIELDS.includes(name))) throw new Damage();
  return isReceipt ? checkReceipt(file) : checkProofFile(file);
}

/** Takes the first reading of `object` that holds. @type {(object: Unwrapped, maxReadings: number) => Finding} */
function checkReadings(object, maxReadings) {
  /** @type {(Refusal | Damage)[]} */
  const failures = [];
  for (const reading of readingsOf(object)) {
    try {
      return checkFile(reading);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Damage)) throw error;
      failures.push(error);
    }
    if (failures.length >= maxReadings) break;
  }
  if (failures[0] instanceof Refusal) return failures[0];
  const noun = object.text.includes('"member"') ? "proof" : "receipt";
  return new Refusal(`This ${noun} was changed or damaged. Copy it again from where you got it, or ask its publisher for a new one.`);
}

/** @type {(text: string) => Finding[]} */
function checkText(text) {
  if (!text.trim()) throw new Refusal("There is no receipt yet. Choose its file, or paste it.");
  if (text.length > MAX_TEXT_LENGTH) throw new Refusal(TOO_LARGE);
  if (text.includes("\0")) {
    throw new Refusal(
      "This is not a receipt: it is a picture or a document, or text in UTF-16 without a byte-order mark. " +
        "Paste the receipt's text, or save it as UTF-8.",
    );
  }

  const whole = unwrap(text);
  const spans = [];
  for (const span of findObjects(whole.text)) {
    if (spans.length === MAX_FINDINGS) throw new Refusal(`There are more than ${MAX_FINDINGS} receipts here. Give only your own.`);
    spans.push(span);
  }
  if (spans.length === 0) throw new Refusal(NO_RECEIPT);
  const maxReadings = Math.max(2, READING_BUDGET / whole.text.length);
  return spans.map((span) => checkReadings(cutOut(whole, span), maxReadings));
}
