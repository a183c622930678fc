// The page as a person uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assay, check, open, read, receiptsIn, verdictOn, write } from "./support.mjs";

const MARKUP = `</script><img src=x onerror=alert(1)><!-- $& /* VIEW */`;

const rows = Array.from({ length: 200 }, (_, row) => JSON.stringify({ key: `${MARKUP}${row}`, value: MARKUP, weight: 1000 }));
write("rows.jsonl", rows.join("\n"));
const { root } = assay("snapshot build rows.jsonl --out out --salt-file salt --split 16 --asset <b>X --label", MARKUP);
const [receipt] = receiptsIn("out");

test("text stays text, and fits a phone", async () => {
  const { page, faults } = await open("out");
  const { tone, text } = await check(page, receipt);
  assert.equal(tone, "good");
  assert.ok(text.includes(`${MARKUP}0`) && text.includes("Your 1000 <b>X"));
  assert.ok((await page.innerText("#snapshot")).includes(MARKUP));
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.locator("svg polyline").count(), 16);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(faults, []);
});

test("the keyboard alone checks a receipt, and an edit takes the verdict away", async () => {
  const { page } = await open("out");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText(receipt);
  await page.keyboard.press("Tab");
  await page.keyboard.type(`0x${root.toUpperCase()}`);
  await page.keyboard.press("Enter");
  assert.equal((await verdictOn(page)).tone, "good");
  assert.equal(await page.evaluate(() => document.activeElement.id), "verdict");
  await page.fill("#receipt", "{");
  assert.ok(await page.isHidden("#result"));
});

test("a file is chosen or dropped, as Windows saves it too", async () => {
  const pretty = `\ufeff${JSON.stringify(JSON.parse(receipt), null, 2).replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    const { page } = await open("out");
    await page.setInputFiles("#file", { name: "r.json", mimeType: "text/plain", buffer: Buffer.from(pretty, encoding) });
    assert.equal((await verdictOn(page)).tone, "good");
  }
  const { page } = await open("out");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "r.json"));
    return transfer;
  }, receipt);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  assert.equal((await verdictOn(page)).tone, "good");
});

test("each wrong file gets its own reason", async () => {
  const { page } = await open("out");
  const changed = (fields) => JSON.stringify({ ...JSON.parse(receipt), ...fields });
  for (const [text, typedRoot, reason] of [
    [" ", "", /no receipt yet/],
    ["key,weight", "", /not a receipt/],
    [read("out/snapshot.json"), "", /not a receipt/],
    [receipt.slice(0, 900), "", /cut short/],
    [`${receipt}\n${receipt}`, "", /several receipts/],
    [changed({ version: 2 }), "", /version 2/],
    [changed({ salt: "00" }), "", /"salt" is missing or has the wrong form/],
    [changed({ key: "mallory" }), "", /changed or damaged/],
    [receipt, "00".repeat(48), /not the one that you entered/],
    [receipt, root.slice(1), /not 96 or 64 hex digits/],
  ]) {
    const verdict = await check(page, text, typedRoot);
    assert.equal(verdict.tone, "bad");
    assert.match(verdict.text, reason);
  }
});
