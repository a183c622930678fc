// A trie proof, held against the root, key, value and weight that its reader enters.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { assay, assertRefused, check, open, write } from "./support.mjs";

write("rows.csv", "key,value,weight\nalice,checking,250\nbob,savings,40\ncarol,,9\n");
assay("snapshot build rows.csv --out out --salt-file salt");

/** Gives the page a proof, which it cannot confirm alone. `enter` then checks it with a root and other entries. */
async function openProof(flags) {
  const proof = assay(`trie prove --file rows.csv ${flags}`);
  const { page } = await open("out");
  assert.ok(await page.isHidden("#key"));
  assert.equal((await check(page, JSON.stringify(proof))).tone, "plain");
  const enter = (entries, root = proof.root) => check(page, JSON.stringify(proof), root, { key: "", value: "", weight: "", ...entries });
  return { page, enter };
}

test("a member needs its root, key, value and weight", async () => {
  const { enter } = await openProof("--key alice");
  const alice = { key: "alice", value: "checking", weight: "250" };
  const { tone, headlines } = await enter(alice);
  assert.deepEqual([tone, headlines], ["good", ["The key “alice” has the value “checking” and the weight 250"]]);

  for (const [name, other] of Object.entries({ key: "alice ", value: "savings", weight: "251" })) {
    assertRefused(await enter({ ...alice, [name]: other }), new RegExp(`another ${name}`));
    const incomplete = await enter({ ...alice, [name]: "" });
    assert.equal(incomplete.tone, "plain");
    assert.match(incomplete.text, new RegExp(`Enter the ${name} that you expect`));
  }
  assertRefused(await enter(alice, "11".repeat(48)), /another root/);
  assert.equal((await enter(alice, "")).tone, "plain");
});

test("a plain trie has no weight, and a value may be empty", async () => {
  const { enter } = await openProof("--key carol --plain");
  assert.deepEqual((await enter({ key: "carol" })).headlines, ["The key “carol” has the value “”"]);
  assertRefused(await enter({ key: "carol", weight: "9" }), /another weight/);
});

test("an absence is of the entered key", async () => {
  const { enter } = await openProof("--key dave");
  assert.deepEqual((await enter({ key: "dave" })).headlines, ["The key “dave” is not in the trie"]);
  assertRefused(await enter({ key: "alice" }), /another key/);
  assertRefused(await enter({ key: "dave", value: "savings" }), /absent/);
});

test("hex and unhashed values are read so only on request", async () => {
  const { page, enter } = await openProof("--key bob");
  const inHex = { key: "0x626F62", value: Buffer.from("savings").toString("hex"), weight: "40" };
  const asStored = { ...inHex, value: createHash("sha256").update("savings").digest("hex") };
  assertRefused(await enter(inHex), /another key/);
  await page.check("#hex");
  assert.equal((await enter(inHex)).tone, "good");
  assertRefused(await enter({ ...inHex, key: "bob" }), /key that you entered is not hex/);
  assertRefused(await enter(asStored), /another value/);
  await page.check("#unhashed");
  assert.equal((await enter(asStored)).tone, "good");
});
