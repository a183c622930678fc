// The page as a person uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assay, assertRefused, check, choose, open, paste, pressCheck, read, receiptsIn, verdictOn, write } from "./support.mjs";

const MARKUP = `</script><img src=x onerror=alert(1)><!-- $& /* VIEW */`;

function build(out, rows, flags, ...more) {
  write("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  const { root } = assay(`snapshot build rows.jsonl --out ${out} --salt-file salt ${flags}`, ...more);
  return { root, receipts: receiptsIn(out) };
}

const PEOPLE = [{ key: "ada@example.com", weight: "100" }, { key: "bob@example.com", weight: "7" }, { key: "cy@example.com", weight: "31" }];
const { root, receipts: [ada, bob] } = build("out", PEOPLE, "--asset BTC --decimals 8 --label May");
const ADA = "“ada@example.com” has 100 BTC in the total";
const BOB = "“bob@example.com” has 7 BTC in the total";
const changed = (fields) => JSON.stringify({ ...JSON.parse(ada), ...fields });

test("the headline names the key on a phone's screen, and does not call it the reader's", async () => {
  const { page } = await open("out");
  const { tone, headlines } = await choose(page, "bob.json", bob);
  assert.deepEqual([tone, headlines], ["good", [BOB]]);
  assert.doesNotMatch((await page.innerText("#verdict")) + (await page.innerText("#details")), /your/i);
  const { y, height } = await page.locator("article").boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height);
});

test("a success says what is left to compare, and a refusal does not", async () => {
  const { page } = await open("out");
  const { text } = await check(page, ada);
  for (const advice of [/A root is a fingerprint/, /public announcement/, /assay snapshot list/, /your own balance/]) assert.match(text, advice);
  await check(page, "{}");
  assert.ok(await page.isHidden("#advice"));
});

test("text stays text, and fits a phone", async () => {
  const rows = Array.from({ length: 200 }, (_, row) => ({ key: `${MARKUP}${row}`, value: MARKUP, weight: 1000 }));
  const { receipts } = build("markup", rows, "--split 16 --asset <b>X --label", MARKUP);
  const { page, faults } = await open("markup");
  const { headlines } = await check(page, receipts[0]);
  assert.deepEqual(headlines, [`“${MARKUP}0” has 1000 <b>X in the total`]);
  assert.ok((await page.innerText("#snapshot")).includes(MARKUP));
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.locator("svg polyline").count(), 16);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(faults, []);
});

test("bidi, control and invisible characters are spelled out", async () => {
  const hidden = "\u202e\u2069\u061c\u009b\u200b\u2028";
  const spelled = String.raw`\u{202e}\u{2069}\u{61c}\u{9b}\u{200b}\u{2028}`;
  const anyHidden = new RegExp(`[${hidden}]`);
  const row = { key: `a${hidden}a`, value: `v${hidden}v`, weight: 5 };
  const { receipts: [receipt] } = build("hidden", [row], "--exact-keys --asset", `X${hidden}X`, "--label", `𝄞${hidden}l`);
  assert.doesNotMatch(read("hidden/public/check.html"), anyHidden);

  const { page } = await open("hidden");
  const { headlines, text } = await choose(page, `r${hidden}.json`, receipt);
  assert.deepEqual(headlines, [`“a${spelled}a” has 5 X${spelled}X in the total`]);
  assert.ok(text.includes(`v${spelled}v`) && text.includes(`𝄞${spelled}l`), text);
  assert.doesNotMatch(await page.textContent("main"), anyHidden);

  const { page: otherPage } = await open("out");
  assert.ok((await check(otherPage, receipt)).text.includes(`it is from the X${spelled}X snapshot “𝄞${spelled}l”`));
});

test("the keyboard alone checks a receipt, and an edit takes the verdict away", async () => {
  const { page } = await open("out");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText(ada);
  await page.keyboard.press("Tab");
  await page.keyboard.type(`0x${root.toUpperCase()}`);
  await page.keyboard.press("Enter");
  assert.equal((await verdictOn(page)).tone, "good");
  assert.equal(await page.evaluate(() => document.activeElement.id), "verdict");
  for (const field of ["#decimals", "#root", "#receipt"]) {
    await pressCheck(page);
    await page.fill(field, "1");
    assert.ok(await page.isHidden("#result"), field);
  }
});

test("a file is chosen or dropped, as Windows saves it too", async () => {
  const { page } = await open("out");
  const pretty = `\ufeff${JSON.stringify(JSON.parse(ada), null, 2).replaceAll("\n", "\r\n")}`;
  assert.deepEqual((await choose(page, "pretty.json", pretty)).headlines, [ADA]);

  async function drop(...texts) {
    const dataTransfer = await page.evaluateHandle((texts) => {
      const transfer = new DataTransfer();
      for (const text of texts) transfer.items.add(new File([text], "r.json"));
      return transfer;
    }, texts);
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    return verdictOn(page);
  }
  assert.deepEqual((await drop(bob)).headlines, [BOB]);
  assertRefused(await drop(ada, bob), /one file at a time/);
});

test("the same file, chosen twice, is read twice", async () => {
  const { page } = await open("out");
  assert.deepEqual((await choose(page, "mine.json", ada)).headlines, [ADA]);
  assertRefused(await choose(page, "mine.json", changed({ amount: "900" })), /changed or damaged/);
  assert.deepEqual((await choose(page, "mine.json", bob)).headlines, [BOB]);
  assert.deepEqual((await pressCheck(page)).headlines, [BOB]);
  write("mine.json", "no receipt any more");
  assertRefused(await pressCheck(page), /has changed since you chose it/);
});

test("a verdict belongs to what was last given", async () => {
  const { page } = await open("out");
  await check(page, ada);
  assertRefused(await choose(page, "large.json", ada.padEnd(8 * 2 ** 20 + 1)), /over 8 MiB/);
  assertRefused(await pressCheck(page), /over 8 MiB/);
  assert.deepEqual([await page.inputValue("#receipt"), await page.innerText("#source")], ["", "large.json"]);
  assert.deepEqual((await paste(page, bob)).headlines, [BOB]);
  assert.equal(await page.innerText("#source"), "");
});

test("a second receipt, pasted after the first, is checked too", async () => {
  const { page } = await open("out");
  assert.deepEqual((await paste(page, ada)).headlines, [ADA]);
  const both = await paste(page, bob);
  assert.deepEqual([both.tone, both.headlines], ["good", [ADA, BOB]]);
  const withFalse = await paste(page, `\n${changed({ amount: "900" })}`);
  assertRefused(withFalse, /2 of 3 confirmed/);
  assert.deepEqual(withFalse.headlines, [ADA, BOB, "Not confirmed"]);
});

test("a photo or a flood of text is refused, and never laid out", async () => {
  const { page, faults } = await open("out");
  const photo = Buffer.alloc(4_000_000, Buffer.from("ffd8ffe000104a464946000a7b227d0a", "hex"));
  assertRefused(await choose(page, "photo.jpg", photo), /it is a picture/);
  assert.equal(await page.inputValue("#receipt"), "");
  for (const [flood, reason] of [
    [`{}${"\n".repeat(100_000)}`, /not a receipt/],
    [`{${" ".repeat(1_000_000)}x`, /not a receipt/],
    ["a\n".repeat(300_000), /too long/],
    [`{"leaves":${"[".repeat(200_000)}`, /cut short/],
    [`${ada}\n`.repeat(1000), /more than 20 receipts/],
    [changed({ value: "a b".repeat(2500) }).replaceAll(" ", "\n"), /changed or damaged/],
  ]) {
    assertRefused(await paste(page, flood), reason);
    assert.equal(await page.inputValue("#receipt"), "");
    assertRefused(await pressCheck(page), reason);
  }
  assert.deepEqual(faults, []);
});

test("a mistyped root is named as the odd one", async () => {
  const { page } = await open("out");
  const mistyped = root.slice(0, 40) + (root[40] === "0" ? "1" : "0") + root.slice(41);
  const verdict = await check(page, ada, mistyped);
  assertRefused(verdict, /The root that you entered differs from the one that the receipt and this page share, first at character 41\./);
  assert.doesNotMatch(verdict.text, /another snapshot/);
  assertRefused(await check(page, ada, root.slice(1)), /root that you entered is incomplete or mistyped/);
});

test("100 BTC counted as 100 satoshi, or as another asset, is not confirmed", async () => {
  const { root: otherRoot, receipts: [coarse] } = build("coarse", PEOPLE, "--asset BTC --decimals 0 --label May");
  const { page } = await open("out");
  assertRefused(await check(page, coarse), /another snapshot with the same label/);
  const { tone, text } = await check(page, coarse, otherRoot);
  assert.equal(tone, "plain");
  assert.match(text, /Not confirmed yet[^]*Enter the asset and the decimals/);
  assert.doesNotMatch(text, /100/);

  for (const someonesPage of [page, (await open("coarse")).page]) {
    const inUnit = (asset, decimals) => check(someonesPage, coarse, otherRoot, { asset, decimals });
    assertRefused(await inUnit("BTC", "8"), /counts with 0 decimals, and you entered 8/);
    assertRefused(await inUnit("ETH", "0"), /names the asset “BTC”, and you entered the asset “ETH”/);
    assertRefused(await inUnit("", "0"), /you entered no asset/);
    assertRefused(await inUnit("BTC", ""), /Enter the published decimals/);
    assert.deepEqual((await inUnit("BTC", "0")).headlines, [ADA]);
  }
});

test("a changed receipt is called that, in plain words", async () => {
  const { page } = await open("out");
  const [first, second] = JSON.parse(ada).leaves;
  for (const text of [
    changed({ leaves: [{ ...first, weight: "1025000000" }, second] }),
    changed({ leaves: [{ ...first, side_nodes: ["zz"] }, second] }),
    changed({ leaves: [] }),
    changed({ amount: "10.25" }),
    changed({ salt: "00" }),
    changed({ key: "mallory" }),
    ada.slice(ada.indexOf('"leaves"')),
  ]) {
    const verdict = await check(page, text);
    assertRefused(verdict, /^Not confirmed\s+This receipt was changed or damaged/);
    assert.doesNotMatch(verdict.text, /lea(f|ves)|side.nodes|hex/i);
  }
});

test("each other wrong file gets its own reason", async () => {
  const { receipts: [june] } = build("june", PEOPLE, "--asset BTC --decimals 8 --label June");
  const { page } = await open("out");
  for (const [text, enteredRoot, reason] of [
    [" ", "", /no receipt yet/],
    ["key,weight", "", /not a receipt/],
    [read("out/public/snapshot.json"), "", /not a receipt/],
    [ada.slice(0, -30), "", /cut short/],
    [changed({ version: 2 }), "", /version 2/],
    [june, "", /belongs to another snapshot: it is from the BTC snapshot “June”/],
    [june, root, /belongs to another snapshot/],
    [june, "00".repeat(48), /neither this page's nor the one that you entered/],
  ]) {
    assertRefused(await check(page, text, enteredRoot), reason);
  }
});
