// Receipts as they come out of an e-mail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assay, assertRefused, check, choose, open, paste, receiptsIn, toneOf, write } from "./support.mjs";

const KEYS = ["Ada King Lovelace <ada@example.com>", 'Bob  "{the} \\ Builder" > Zoë'];
const rows = KEYS.map((key) => JSON.stringify({ key, value: "savings and checking accounts", weight: 5 }));
write("rows.jsonl", rows.join("\n"));
assay("snapshot build rows.jsonl --out out --salt-file salt --asset", "US dollar", "--label", "End of May 2026");
const receipts = receiptsIn("out");
const HEADLINES = KEYS.map((key) => `“${key}” has 5 US dollar in the total`);

const cut = (text, width) => text.match(new RegExp(`.{1,${width}}`, "g"));
/** Each line ends with the spaces at which it was broken. A longer word stays whole. */
const flow = (text, width) => text.match(new RegExp(`.{1,${width}}( +|$)|\\S+ *`, "g"));
const trimmed = (lines) => lines.map((line) => line.trimEnd());

const WRAPS = {
  "cut at a fixed width": cut,
  "cut, and trimmed": (text, width) => trimmed(cut(text, width)),
  "cut by a server, which indents the rest": (text, width) => cut(text, width).map((line, index) => (index ? ` ${line}` : line)),
  "format=flowed": flow,
  "format=flowed with DelSp=yes": (text, width) => cut(text, width).map((line) => `${line} `),
  "broken at spaces": (text, width) => trimmed(flow(text, width)),
  "broken at spaces, and within long words": (text, width) => trimmed(flow(text, width)).flatMap((line) => cut(line, width)),
};

const quote = (lines, marks) => lines.map((line) => marks + line);
const letter = (lines) => ["Dear {customer},", "", 'here is your "receipt:', "", ...lines, "", "-- ", "The Exchange :-}"];

for (const [name, wrap] of Object.entries(WRAPS)) {
  test(name, async () => {
    const { page } = await open("out");
    for (let width = 30; width <= 80; width++) {
      const marks = ["", "> ", ">> ", "> > ", "    "][width % 5];
      const mail = quote(letter(receipts.flatMap((receipt) => wrap(receipt, width))), marks).join("\r\n");
      assert.equal(await toneOf(page, mail), "good", mail);
      assert.deepEqual(await page.locator("article h2").allInnerTexts(), HEADLINES, mail);
    }
  });
}

test("a quoted reply is pasted or chosen, even if it was wrapped twice", async () => {
  const { page } = await open("out");
  const once = quote(letter(cut(receipts[0], 72)), "> ");
  const twice = quote(once.flatMap((line) => cut(line, 40)), "> ");
  for (const lines of [once, twice]) {
    const mail = ["Is this right?", "", "On 1 June, The Exchange <mail@example.com> wrote:", ...lines].join("\r\n");
    assert.deepEqual((await choose(page, "reply.txt", mail)).headlines, [HEADLINES[0]]);
    assert.deepEqual((await paste(page, mail)).headlines, [HEADLINES[0]]);
  }
});

test("only line breaks are mended", async () => {
  const { page } = await open("out");
  for (const [from, to] of [["Ada King", "AdaKing"], ["Ada King", "Ada  King"], ["Ada King", "Eve\n> King"], ['"amount":"5"', '"amount":"5\n> 0"']]) {
    assertRefused(await check(page, receipts[0].replace(from, to)), /changed or damaged/);
  }
  assertRefused(await check(page, cut(receipts[0], 72).toSpliced(4, 1).join("\n")), /damaged/);
});
