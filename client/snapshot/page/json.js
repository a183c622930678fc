// Finds JSON objects in a text, and parses them as strictly as the `assay` command does.

/** @typedef {{start: number, end: number}} Span */

const MAX_NESTING = 128;
/** `JSON.parse` would read 1.0, 1e0 and -0 as whole numbers. */
const INEXACT_NUMBER = /"(version|decimals|depth)"\s*:\s*(-0|-?\d+[.eE])/;

/** The index of the quote that closes the string whose content begins at `start`. @type {(text: string, start: number) => number} */
function endOfString(text, start) {
  let at = start;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}

/**
 * Scans the object that opens at `start`. One that never closes takes the rest of the text.
 * @type {(text: string, start: number) => {end: number, fields: number, nesting: number}}
 */
function scanObject(text, start) {
  let depth = 0;
  let nesting = 0;
  let fields = 0;
  let at = start;
  do {
    const character = text[at++];
    if (character === '"') at = endOfString(text, at) + 1;
    else if (character === ":") fields++;
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    nesting = Math.max(nesting, depth);
  } while (depth > 0 && at < text.length);
  return { end: at, fields, nesting };
}

/** The objects that stand among other text, such as a greeting. @type {(text: string) => Generator<Span>} */
function* findObjects(text) {
  const opening = /{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { end } = scanObject(text, match.index);
    yield { start: match.index, end };
    opening.lastIndex = end;
  }
}

/** @type {(value: unknown) => number} */
function countFields(value) {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  const own = Array.isArray(value) ? 0 : children.length;
  return children.reduce((count, child) => count + countFields(child), own);
}

/** @type {(text: string) => Record<string, unknown>} */
function parseObject(text) {
  const { fields, nesting } = scanObject(text, 0);
  if (nesting >= MAX_NESTING || INEXACT_NUMBER.test(text)) throw new Damage();
  let object;
  try {
    object = JSON.parse(text);
  } catch {
    throw new Refusal("This receipt is damaged or cut short. Copy all of it again, from the first { to the last }.");
  }
  // Of two fields with one name, a person may read the first, while `JSON.parse` keeps the last.
  if (countFields(object) !== fields) throw new Damage();
  return object;
}
