// Finds JSON objects in a text, and parses them as strictly as the `assay` command does.

/** @typedef {{start: number, end: number}} Span */

/** `JSON.parse` would read 1.0, 1e0 and -0 as whole numbers. */
const INEXACT_NUMBER = /"(version|decimals|depth)"\s*:\s*(-0|-?\d+[.eE])/;

/** The index of the quote that closes the string whose content begins at `start`. @type {(text: string, start: number) => number} */
function endOfString(text, start) {
  let at = start;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** The index after the object that opens at `start`, which may take the rest of the text. @type {(text: string, start: number) => number} */
function endOfObject(text, start) {
  let depth = 0;
  let at = start;
  do {
    const character = text[at++];
    if (character === '"') at = endOfString(text, at) + 1;
    else if (character === "{") depth++;
    else if (character === "}") depth--;
  } while (depth > 0 && at < text.length);
  return at;
}

/** The objects that stand among other text, such as a greeting. @type {(text: string) => Generator<Span>} */
function* findObjects(text) {
  const opening = /{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    yield { start: match.index, end };
    opening.lastIndex = end;
  }
}

/** @type {(text: string) => Record<string, unknown>} */
function parseObject(text) {
  if (INEXACT_NUMBER.test(text)) throw new Damage();
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal("This receipt is damaged or cut short. Copy all of it again, from the first { to the last }.");
  }
}

/**
 * The names that come twice in one object of valid JSON. A person may read the first, while `JSON.parse` keeps the last.
 * @type {(json: string) => string[]}
 */
function repeatedFields(json) {
  const repeated = [];
  /** The names so far of each object that is open. @type {Set<string>[]} */
  const objects = [];
  let lastString = "";
  for (let at = 0; at < json.length; at++) {
    if (json[at] === "{") objects.push(new Set());
    else if (json[at] === "}") objects.pop();
    else if (json[at] === '"') {
      const start = at;
      at = endOfString(json, at + 1);
      lastString = json.slice(start, at + 1);
    } else if (json[at] === ":") {
      const name = JSON.parse(lastString);
      const names = objects[objects.length - 1];
      if (names.has(name)) repeated.push(name);
      names.add(name);
    }
  }
  return repeated;
}
