// The page's verifier against the command's, on valid and damaged files.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { assay, open, receiptsIn, run, write } from "./support.mjs";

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

const toneOf = (page, text, root) =>
  page.evaluate(([text, root]) => {
    document.getElementById("receipt").value = text;
    document.getElementById("root").value = root;
    document.querySelector("button").click();
    return document.getElementById("result").className;
  }, [text, root]);

/** Counts the files that both accept, and those that both refuse. */
async function compare(page, files, root, command, tally) {
  for (const text of files.map((file) => JSON.stringify(file))) {
    write("file.json", text);
    const isValid = run(command).status === 0;
    assert.equal(await toneOf(page, text, root), isValid ? "good" : "bad", text);
    tally[isValid ? "valid" : "refused"]++;
  }
}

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
    const files = [...receipts, ...Array.from({ length: 120 }, () => damaged(pick(receipts)))];
    await compare((await open(out)).page, files, root, `snapshot check file.json --root ${root}`, tally);
  }
  assert.ok(tally.valid >= 38 && tally.refused > 600, JSON.stringify(tally));
});

/** The flags that state what a proof file says of `rows`. */
function statementOf(file, rows) {
  if (file.closest_to) return `--closest ${file.closest_to}`;
  if (file.at_weight) return `--at-weight ${file.at_weight}`;
  const hash = (text) => createHash("sha256").update(text).digest("hex");
  const [key, value] = rows.find(([key]) => hash(key) === file.path);
  return `--key ${key} ${file.member ? `--value ${value}` : "--absent"}`;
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
      // The command takes the question from its flags, and takes a weight with a sign.
      const asked = ["closest_to", "at_weight", ...(file.member ? [] : ["path"])];
      const copies = Array.from({ length: 15 }, () => damaged(file, asked));
      const files = [file, ...copies.filter((copy) => !/"\+/.test(JSON.stringify(copy)))];
      await compare(page, files, file.root, `trie verify file.json --root ${file.root} ${statementOf(file, rows)}`, tally);
    }
  }
  assert.ok(tally.valid >= 30 && tally.refused > 300, JSON.stringify(tally));

  const elsewhere = { ...assay("trie prove --file rows.csv --at-weight 300"), at_weight: "0" };
  const farther = { ...assay(`trie prove --file rows.csv --closest ${"00".repeat(32)}`), closest_to: "ff".repeat(32) };
  const misnamed = { ...assay("trie prove --file rows.csv --key key3"), key: "key4" };
  for (const file of [elsewhere, farther, misnamed]) assert.equal(await toneOf(page, JSON.stringify(file), ""), "bad");
});

test("the release's trie proof files", async () => {
  const { page } = await open("out");
  const names = readdirSync(RELEASED).filter((name) => /^(sum|plain)-.*\.jsonl?$/.test(name));
  assert.ok(names.length > 10);
  for (const name of names) {
    const text = readFileSync(new URL(name, RELEASED), "utf8");
    for (const proof of name.endsWith("l") ? text.trimEnd().split("\n") : [text]) {
      assert.equal(await toneOf(page, proof, ""), "plain", name);
      assert.equal(await toneOf(page, proof, JSON.parse(proof).root), "good", name);
    }
  }
});
