// Puts text from a file into the page's own sentences.

/** The page shows what stands between these two marks apart from its neighbours, whatever its direction. */
const [ISOLATE_START, ISOLATE_END] = ["\u2068", "\u2069"];
/** Characters that cannot be seen, or that move the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const MAX_SHOWN_LENGTH = 1000;

/** A stranger's text, with each unprintable character spelled as in `\u{202e}`. @type {(text: string) => string} */
function shown(text) {
  const clipped = text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text;
  const escaped = clipped.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return escaped && ISOLATE_START + escaped + ISOLATE_END;
}

/** @type {(text: string) => string} */
const quoted = (text) => `“${shown(text)}”`;

/** @type {(amount: string, unit: Unit) => string} */
const withAsset = (amount, { asset }) => (asset ? `${amount} ${shown(asset)}` : amount);

/** @type {(weight: bigint, unit: Unit) => string} */
const showWeight = (weight, unit) => withAsset(amountOf(weight, unit), unit);

/** @type {(snapshot: {label: string, unit: Unit}) => string} */
function snapshotName({ label, unit }) {
  const kind = unit.asset ? `${shown(unit.asset)} snapshot` : "snapshot";
  return label ? `the ${kind} ${quoted(label)}` : `an unlabelled ${kind}`;
}
