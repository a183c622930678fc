// Takes a file or a paste. A verdict never stands beside anything but what was last given.

/** A browser needs seconds to lay out more than this in the box. */
const MAX_BOX_LENGTH = 100_000;
const MAX_BOX_LINES = 2_000;

/** @type {Manifest[]} */
const manifests = JSON.parse(element("manifest").textContent ?? "");

/** @type {(id: string) => HTMLInputElement} */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));
const box = input("receipt");
const reader = new FileReader();

/** Files or a long paste, which are checked in place of the box. @type {File[] | string | null} */
let held = null;

/** Takes the verdict away, with any that is on its way. */
function withdrawVerdict() {
  reader.abort();
  hideVerdicts();
}

/** Checks `given` in place of all that was given before. @type {(given: File[] | string, name: string) => void} */
function hold(given, name) {
  held = given;
  box.value = "";
  element("source").replaceChildren(...nodesOf(shown(name)));
  check();
}

/** @type {(files: File[]) => void} */
function holdFiles(files) {
  if (files.length > 0) hold(files, files.map(({ name }) => name).join(", "));
}

/** @type {() => Entries} */
const readEntries = () => ({
  root: input("root").value.trim(),
  asset: input("asset").value,
  decimals: input("decimals").value,
  key: input("key").value,
  value: input("value").value,
  weight: input("weight").value,
  isHex: input("hex").checked,
  isUnhashed: input("unhashed").checked,
});

/** A unit goes with an entered root, and only with a receipt's. */
function showUnitFields() {
  element("unit").hidden = !readEntries().root || !element("claim").hidden;
}

/** @type {(findings: Finding[]) => void} */
function judge(findings) {
  element("claim").hidden = !findings.some((finding) => "path" in finding);
  showUnitFields();
  const verdicts = verdictsOn(findings, manifests, readEntries());
  // The pieces of a receipt that has lost its start all fail alike.
  const failAlike = verdicts.every(({ tone, reason }) => tone === "bad" && reason === verdicts[0].reason);
  showVerdicts(failAlike ? [verdicts[0]] : verdicts);
}

/** @type {(reason: string) => void} */
const refuse = (reason) => judge([new Refusal(reason)]);

/** @type {(text: string) => void} */
function judgeText(text) {
  try {
    judge(checkText(text));
  } catch (error) {
    refuse(error instanceof Refusal ? error.message : `The check failed in this browser: ${error}`);
  }
}

function check() {
  withdrawVerdict();
  if (!Array.isArray(held)) return judgeText(held ?? box.value);
  if (held.length > 1) return refuse("Give one file at a time.");
  if (held[0].size > MAX_TEXT_LENGTH) return refuse(TOO_LARGE);
  // A file is read anew for each check, so that no verdict rests on what it once held.
  reader.readAsText(held[0]);
}

const subjects = manifests.map((manifest) => {
  const total = showWeight(readSumDigest(manifest.root).sum, manifest.unit);
  return `${snapshotName(manifest)}, whose total is ${total}`;
});
element("snapshot").replaceChildren(...nodesOf(`This page is for ${subjects.join(", and for ")}.`));

reader.addEventListener("load", () => judgeText(String(reader.result)));
reader.addEventListener("error", () => refuse("The file has changed since you chose it, or cannot be read. Choose it again."));
element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
element("form").addEventListener("input", (event) => {
  if (event.target === input("file")) return;
  withdrawVerdict();
  if (event.target === box) {
    held = null;
    element("source").replaceChildren();
  }
  showUnitFields();
  const isPasted = event instanceof InputEvent && event.inputType === "insertFromPaste";
  const canCheck = event.target === box || (event.target === input("root") && (held !== null || box.value !== ""));
  if (isPasted && canCheck) check();
});
box.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text/plain") ?? "";
  if (pasted.length <= MAX_BOX_LENGTH && pasted.split("\n").length <= MAX_BOX_LINES) return;
  event.preventDefault();
  const text = box.value.slice(0, box.selectionStart ?? 0) + pasted + box.value.slice(box.selectionEnd ?? 0);
  hold(text, "Pasted text, too long to show");
});
input("file").addEventListener("change", () => {
  const files = [...(input("file").files ?? [])];
  // A browser reports no change when the file that it holds is chosen again, though it may have been edited.
  input("file").value = "";
  holdFiles(files);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length > 0) event.preventDefault();
  holdFiles(files);
});
