// The page's verifier against the command's, on valid and damaged files.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { assay, choose, open, receiptsIn, run, toneOf, write } from "./support.mjs";

const RELEASED = new URL("../../../../testing/released/adf9aef/proofs/", import.meta.url);

let draws = 0;
const below = (bound) => createHash("sha256").update(String(draws++)).digest().readUInt32BE() % bound;
const pick = (items) => items[below(items.length)];

/** Every place in `value`, as its parent and its name there. */
const placesIn = (value) =>
  Object.entries(value).flatMap(([name, child]) => [[value, name], ...(child && typeof child === "object" ? placesIn(child) : [])]);

function damagedText(text) {
  const at = below(text.length + 1);
  const edits = [pick([..."0123456789abcdef"]), text.charAt(at).toUpperCase(), "", "é", "\ud800"];
  return pick([0, 0, 0, 1]) ? pick(["0", "+", "-"]) + text : text.slice(0, at) + pick(edits) + text.slice(at + 1);
}

/** A copy of `file` with one change. Each field is as likely as all side nodes together. */
function damaged(file, spared = []) {
  const copy = structuredClone(file);
  const isDeep = below(3) === 0;
  const places = placesIn(copy).filter(([parent, name]) => !spared.includes(name) && (isDeep || !Array.isArray(parent)));
  const [parent, name] = pick(places);
  const old = parent[name];
  if (below(6) === 0) parent[name] = pick([undefined, null, true, -1, 1.5, "1", {}]);
  else if (typeof old === "string") parent[name] = damagedText(old);
  else if (Array.isArray(old)) parent[name] = pick([old.slice(1), old.slice(0, -1), [...old, old[0]], [...old].reverse()]);
  else parent[name] = typeof old === "number" ? old + pick([-1, 1, 256]) : !old;
  return copy;
}

/** Counts the texts that both accept, and those that both reject. */
async function compare(page, texts, entries, command, tally) {
  for (const text of texts) {
    write("file.json", text);
    const { status } = run(command);
    assert.equal(await toneOf(page, text, entries), status === 0 ? "good" : "bad", text);
    tally[status === 0 ? "valid" : "refused"]++;
  }
}

const textsOf = (files) => files.map((file) => JSON.stringify(file));

/** The text of `file` once for each of its fields, with that field written twice. */
const withRepeatedFields = (file) =>
  [...JSON.stringify(file).matchAll(/"\w+":/g)].flatMap(({ 0: name, index, input }) => {
    const value = input.slice(index + name.length).match(/^("[^"]*"|\w+)/)?.[0] ?? "[]";
    const escapedName = `"\\u00${name.charCodeAt(1).toString(16)}${name.slice(2)}`;
    return [name, escapedName].map((repeated) => `${input.slice(0, index)}${repeated}${value},${input.slice(index)}`);
  });

write("salt", "a secret that only this test uses");

test("receipts", async () => {
  const tally = { valid: 0, refused: 0 };
  const shapes = [[1, 1, 0], [1, 16, 3], [2, 2, -2], [9, 3, 8], [60, 2, 12], [60, 1, -128], [5, 4, 1]];
  for (const [rows, split, decimals] of shapes) {
    const amount = () => pick(["0", `${below(9000)}`, `${below(90)}.${below(1e9)}${below(1e9)}`]);
    const row = (number) => ({ key: `${"ü𝄞x".repeat(below(30))}${number}`, value: "v".repeat(below(70)), weight: amount() });
    const table = Array.from({ length: rows }, (_, number) => row(number));
    // No float holds this weight.
    if (decimals === 0) table[0].weight = "18446744073709551615";
    write("rows.jsonl", table.map((it) => JSON.stringify(it)).join("\n"));
    const out = `out${decimals}`;
    const flags = `--split ${split} --decimals ${decimals} --round up --label Mäy --asset €`;
    const { root } = assay(`snapshot build rows.jsonl --out ${out} --salt-file salt ${flags}`);
    const receipts = receiptsIn(out).slice(0, 10).map((line) => JSON.parse(line));
    const { page } = await open(out);
    for (const receipt of receipts) {
      const copies = Array.from({ length: 120 / receipts.length }, () => damaged(receipt));
      const command = `snapshot check file.json --key ${receipt.key} --root ${root} --decimals ${decimals} --asset €`;
      await compare(page, textsOf([receipt, ...copies]), { root, decimals, asset: "€" }, command, tally);
    }
  }
  assert.ok(tally.valid >= 38 && tally.refused > 600, JSON.stringify(tally));
});

function buildSmall() {
  write("small.csv", "key,weight\nada,5\nbob,7\ncy,9\n");
  const { root } = assay("snapshot build small.csv --out small --salt-file salt");
  return { receipt: receiptsIn("small")[0], command: `snapshot check file.json --key ada --root ${root} --decimals 0` };
}

test("repeated fields, and other spellings of one receipt", async () => {
  const { receipt, command } = buildSmall();
  const { page } = await open("small");
  const valid = [
    receipt.replace("{", '{"price":1.5,"price":2,"note":{"key":"a:b"},'),
    receipt.replace('"ada"', '"\\u0061da"'),
    receipt.replace('"salt":"', '"salt":"0x'),
  ];
  const refused = [
    ...withRepeatedFields(JSON.parse(receipt)),
    receipt.replace("{", '{"amount":"500",'),
    ...["1.0", "1e0", '"1"'].map((version) => receipt.replace('"version":1', `"version":${version}`)),
    ...["0.0", "-0"].map((decimals) => receipt.replace('"decimals":0', `"decimals":${decimals}`)),
    receipt.replace('"root":"', '"root":"0x'),
  ];
  const tally = { valid: 0, refused: 0 };
  await compare(page, [...valid, ...refused], {}, command, tally);
  assert.deepEqual(tally, { valid: valid.length, refused: refused.length });
});

test("UTF-16 needs its byte-order mark", async () => {
  const { receipt, command } = buildSmall();
  const { page } = await open("small");
  for (const [mark, isValid] of [["\ufeff", true], ["", false]]) {
    const littleEndian = Buffer.from(mark + receipt, "utf16le");
    for (const contents of [littleEndian, Buffer.from(littleEndian).swap16()]) {
      const { tone, text } = await choose(page, "file.json", contents);
      assert.equal(tone, isValid ? "good" : "bad");
      assert.equal(text.includes("UTF-16 without a byte-order mark"), !isValid);
      assert.equal(run(command).status === 0, isValid);
    }
  }
});

/** What a proof file says of `rows`, as the page's entries and as the command's flags. */
function statementOf(file, rows) {
  const hash = (text) => createHash("sha256").update(text).digest("hex");
  const [key, value, weight] = rows.find(([key]) => hash(key) === file.path);
  const hasSums = file.root.length === 96;
  const stated = { root: file.root, key, ...(file.member && { value }), ...(file.member && hasSums && { weight }) };
  const flags = Object.entries(stated).map(([name, text]) => `--${name} ${text}`);
  return { entries: stated, flags: [...flags, ...(file.member ? [] : ["--absent"])].join(" ") };
}

test("trie proof files", async () => {
  const tally = { valid: 0, refused: 0 };
  const rows = Array.from({ length: 44 }, (_, row) => [`key${row}`, `value${row}`, row]);
  write("rows.csv", ["key,value,weight", ...rows.slice(0, 40)].join("\n"));
  assay("snapshot build rows.csv --out out --salt-file salt");
  const { page } = await open("out");
  const keys = [3, 17, 40, 41, 42, 43].map((row) => `--key key${row}`);
  for (const kind of ["", " --compact", " --plain", " --plain --compact"]) {
    const weighted = kind.includes("plain") ? [] : ["--at-weight 300"];
    for (const question of [...keys, `--closest ${"5a".repeat(32)}`, ...weighted]) {
      const file = assay(`trie prove --file rows.csv ${question}${kind}`);
      // The page also checks the challenge that a file states, and the command takes a weight with a sign.
      const copies = Array.from({ length: 15 }, () => damaged(file, ["closest_to", "at_weight"]));
      const files = [file, ...copies.filter((copy) => !/"\+/.test(JSON.stringify(copy)))];
      const { entries, flags } = statementOf(file, rows);
      const texts = [...textsOf(files), pick(withRepeatedFields(file))];
      await compare(page, texts, entries, `trie verify file.json ${flags}`, tally);
    }
  }
  assert.ok(tally.valid >= 30 && tally.refused > 300, JSON.stringify(tally));

  const elsewhere = { ...assay("trie prove --file rows.csv --at-weight 300"), at_weight: "0" };
  const farther = { ...assay(`trie prove --file rows.csv --closest ${"00".repeat(32)}`), closest_to: "ff".repeat(32) };
  const misnamed = { ...assay("trie prove --file rows.csv --key key3"), key: "key4" };
  for (const file of [elsewhere, farther, misnamed]) assert.equal(await toneOf(page, JSON.stringify(file)), "bad");
});

test("the release's trie proof files", async () => {
  const { page } = await open("out");
  const names = readdirSync(RELEASED).filter((name) => /^(sum|plain)-.*\.jsonl?$/.test(name));
  assert.ok(names.length > 10);
  for (const name of names) {
    const text = readFileSync(new URL(name, RELEASED), "utf8");
    for (const proof of name.endsWith("l") ? text.trimEnd().split("\n") : [text]) {
      assert.equal(await toneOf(page, proof, { root: JSON.parse(proof).root }), "plain", name);
    }
  }
});
