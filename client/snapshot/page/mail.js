// Undoes what mail programs do to a receipt: they wrap its line, and quote it with "> ".
//
// A line break within a key may stand for a space or for nothing, and the text does not show which.
// So a receipt has several readings. Only the one that its publisher wrote can lead to the root.

/**
 * A line break that was taken out at index `at`.
 * `before` has the spaces that ended the line, and `after` the spaces and ">" that began the next, less its quoting.
 * `width` is the length of the line that it ended.
 * @typedef {{at: number, before: string, after: string, width: number}} Break
 */
/** @typedef {{text: string, breaks: Break[]}} Unwrapped */

const MAX_LINES = 200_000;
/** A line without its quoting and its outer spaces. */
const LINE_CONTENT = /[^>\s](?:[^\r\n]*\S)?/g;
/** The start of a field in which spaces count. */
const TEXT_FIELD = /"(?:key|value|label|asset)"\s*:\s*"/g;

/** What may have stood where a line was broken, the likeliest first. @type {((lineBreak: Break) => string)[]} */
const REPAIRS = [
  // The line was cut at a fixed width, or after a space.
  ({ before, after }) => before + after,
  // The break took the place of a space, or of two.
  ({ before, after }) => `${before} ${after}`,
  ({ before, after }) => `${before}  ${after}`,
  // A space was added to mark the break, as with "DelSp=yes" of RFC 3676.
  ({ before, after }) => before.slice(0, -1) + after,
  // A server cut a line that was too long, and indented the rest.
  ({ before, after }) => before + after.slice(1),
  // The lines were indented or quoted unevenly.
  () => " ",
  () => "",
];

/** Joins all lines into one. @type {(mail: string) => Unwrapped} */
function unwrap(mail) {
  /** @type {Break[]} */
  const breaks = [];
  let text = "";
  let lineEnd = 0;
  let quoting = "";
  for (const { 0: content, index } of mail.matchAll(LINE_CONTENT)) {
    if (breaks.length === MAX_LINES) throw new Refusal("This text is far too long for a receipt.");
    const gap = mail.slice(lineEnd, index);
    const before = gap.split(/[\r\n]/, 1)[0];
    const margin = gap.slice(Math.max(gap.lastIndexOf("\n"), gap.lastIndexOf("\r")) + 1);
    // The line on which a receipt begins shows how the others are quoted.
    if (content.includes('{"version"')) quoting = margin;
    const after = margin.startsWith(quoting) ? margin.slice(quoting.length) : margin;
    const width = text.length - (breaks.at(-1)?.at ?? 0);
    breaks.push({ at: text.length, before, after, width });
    text += content;
    lineEnd = index + content.length;
  }
  return { text, breaks };
}

/** The object at `span`, with the breaks within it. @type {(whole: Unwrapped, span: Span) => Unwrapped} */
function cutOut({ text, breaks }, { start, end }) {
  const within = breaks.filter(({ at }) => at > start && at < end);
  return { text: text.slice(start, end), breaks: within.map((lineBreak) => ({ ...lineBreak, at: lineBreak.at - start })) };
}

/** @type {(object: Unwrapped) => Break[]} */
function breaksInTextFields({ text, breaks }) {
  const isInTextField = new Uint8Array(text.length);
  for (const match of text.matchAll(TEXT_FIELD)) {
    const start = match.index + match[0].length;
    isInTextField.fill(1, start, endOfString(text, start) + 1);
  }
  return breaks.filter(({ at }) => isInTextField[at]);
}

/** Puts each of `fillings` in the place of its break. @type {(text: string, breaks: Break[], fillings: string[]) => string} */
function filled(text, breaks, fillings) {
  const pieces = breaks.map(({ at }, index) => text.slice(breaks[index - 1]?.at ?? 0, at) + fillings[index]);
  return pieces.join("") + text.slice(breaks.at(-1)?.at ?? 0);
}

/**
 * Each list that differs from `fillings` at exactly `count` breaks, none of them before the one at `first`.
 * @type {(breaks: Break[], fillings: string[], count: number, first: number) => Generator<string[]>}
 */
function* variations(breaks, fillings, count, first) {
  if (count === 0) return yield fillings;
  for (let index = first; index <= breaks.length - count; index++) {
    for (const filling of new Set(REPAIRS.map((repair) => repair(breaks[index])))) {
      if (filling === fillings[index]) continue;
      const varied = [...fillings];
      varied[index] = filling;
      yield* variations(breaks, varied, count - 1, index + 1);
    }
  }
}

/** The texts that `object` may have been, the likeliest first. @type {(object: Unwrapped) => Generator<string>} */
function* readingsOf(object) {
  const breaks = breaksInTextFields(object);
  if (breaks.length > 1) {
    for (const repair of REPAIRS) yield filled(object.text, breaks, breaks.map(repair));
  }
  // Many programs break at a space where they can, and cut a word only at the full width.
  const fullWidth = object.breaks.reduce((widest, { width }) => Math.max(widest, width), 0);
  const likeliest = breaks.map(({ before, width }) => before || (width < fullWidth ? " " : ""));
  for (let count = 0; count <= breaks.length; count++) {
    for (const fillings of variations(breaks, likeliest, count, 0)) yield filled(object.text, breaks, fillings);
  }
}
