// An exchange with two assets publishes on two days. This needs the development node at NODE_URL.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { assay, assertRefused, check, open, pathOf, printed, read, receiptsIn, run, write } from "./support.mjs";

const others = Array.from({ length: 500 }, (_, row) => `user${row}@example.com,0.0${row}1,${row}.5`);
const exportOf = (...rows) => ["Balances at midnight", "Email,BTC,ETH", ...rows, ...others, ""].join("\r\n");
const DAYS = {
  "2026-05-30": exportOf("ada@example.com,1.25000001,40.000000000000000001", "closed@example.com,0.5,2"),
  "2026-05-31": exportOf("ada@example.com,0.75,41.123456789123456789"),
};
// The sum of amounts in wei would pass 2^64, so the weights are in gwei.
const ASSETS = {
  BTC: { flags: "--decimals 8", amounts: ["1.25000001", "0.75"], weights: ["125000001", "75000000"] },
  ETH: {
    flags: "--decimals 9 --round up",
    amounts: ["40.000000000000000001", "41.123456789123456789"],
    weights: ["40000000001", "41123456790"],
  },
};

function build(asset, label, flags = ASSETS[asset].flags, out = `${asset}-${label}`) {
  write("export.csv", DAYS[label]);
  const columns = `--key-column email --weight-column ${asset} ${flags}`;
  return { out, ...assay(`snapshot build export.csv --out ${out} --salt-file salt --label ${label} --asset ${asset} ${columns}`) };
}

function checkByCommand(receipt, series, ...flags) {
  write("receipt.json", receipt);
  return run(`snapshot check receipt.json --series ${series} --key ${JSON.parse(receipt).key}`, ...flags);
}

for (const [asset, { amounts, weights }] of Object.entries(ASSETS)) {
  test(`two days of ${asset}`, async () => {
    const days = Object.keys(DAYS).map((label) => build(asset, label));
    const { series } = assay(`snapshot publish ${days[0].out}`);
    const publishSecond = () => assay(`snapshot publish ${days[1].out} --series ${series}`).index;
    assert.deepEqual([publishSecond(), publishSecond()], [1, 1]);
    const listed = assay(`snapshot list ${series}`).snapshots;
    assert.deepEqual(listed.map(({ root, label }) => [root, label]), days.map(({ root, label }) => [root, label]));
    assert.ok(listed[0].time > 1e9 && listed[1].time >= listed[0].time);

    for (const [day, { out, root }] of days.entries()) {
      const [receipt] = receiptsIn(out);
      const { reply } = checkByCommand(receipt, series, "--submit");
      assert.deepEqual([reply.key, reply.weight, reply.index], ["ada@example.com", weights[day], day]);
      assert.equal(reply.transactions.length, 2);
      const { page, faults } = await open(out);
      const { tone, text, headlines } = await check(page, receipt, listed[day].root);
      assert.equal(tone, "good");
      assert.deepEqual(headlines, [`“ada@example.com” has ${amounts[day]} ${asset} in the total`]);
      assert.ok(text.includes(root), text);

      const understated = JSON.stringify({ ...JSON.parse(receipt), amount: "0.1" });
      assert.equal(checkByCommand(understated, series).reply.error.code, "AmountMismatch");
      assert.match((await check(page, understated)).text, /Not confirmed\s+This receipt was changed or damaged/);

      write("sample.json", JSON.stringify(assay(`snapshot sample ${out} --count 20 --seed c0ffee`)));
      const checkSample = `snapshot check-sample sample.json --count 20 --seed c0ffee --series ${series}`;
      assert.equal(assay(`${checkSample} --index ${day}`).rows.length, 20);
      assert.deepEqual([run(checkSample).status, run(`${checkSample} --index ${1 - day}`).status], [2, 1]);
      assert.deepEqual(faults, []);
    }

    const [closed, stillThere] = days.map(({ out }) => receiptsIn(out).find((line) => line.includes("closed@")));
    assert.equal(stillThere, undefined);
    assert.equal(checkByCommand(closed, series).reply.index, 0);
    const unit = `--asset ${asset} --decimals ${days[1].decimals}`;
    assert.equal(run(`snapshot check receipt.json --key closed@example.com --root ${days[1].root} ${unit}`).reply.error.code, "RootMismatch");
    const { page: secondPage } = await open(days[1].out);
    assert.match((await check(secondPage, closed)).text, /belongs to another snapshot/);
    assert.equal((await check(secondPage, closed, days[0].root)).tone, "plain");
    assert.equal(checkByCommand(closed, series, "--index", "1").reply.error.code, "UnknownSnapshot");
    assert.equal(run(`snapshot prune ${series} 0`).reply.error.code, "StillRetained");
  });
}

test("a root is published in one unit, whatever a receipt says", async () => {
  const { out } = build("BTC", "2026-05-31", "--decimals 2 --round up", "coarse");
  const [receipt] = receiptsIn(out);
  const lie = (text) => text.replace(/"decimals": ?2/, '"decimals": 8');
  write(`${out}/public/snapshot.json`, lie(read(`${out}/public/snapshot.json`)));
  assert.equal(run(`snapshot publish ${out}`).reply.error.code, "UnreadableInput");
  write(`${out}/public/check.html`, lie(read(`${out}/public/check.html`)));
  assert.match((await check((await open(out)).page, receipt)).text, /another unit or label/);
});

test("every deposit comes back after the retention time", () => {
  const held = () => assay("account balance").held;
  const before = held();
  // An asset without a series yet, so that one is opened with this retention time.
  write("export.csv", "key,weight\nada@example.com,5\n");
  const out = "brief";
  assay(`snapshot build export.csv --out ${out} --salt-file salt --asset ZEC`);
  const { series } = assay(`snapshot publish ${out} --new-series --retention-days 0`);
  assert.notEqual(held(), before);
  assert.equal(assay("snapshot list --owner //Alice").series.at(-1).kept, "1");
  assert.equal(run(`snapshot publish ${out} --series ${series} --signer //Bob`).reply.error.code, "NotOwner");
  assay(`snapshot prune ${series} 0`);
  assert.equal(checkByCommand(receiptsIn(out)[0], series).reply.error.code, "UnknownSnapshot");
  assay(`snapshot close ${series}`);
  assert.equal(held(), before);
});

test("one person's receipts for two assets are checked as a whole", async () => {
  write("export.csv", "key,dot,ksm\nada,1.5,40\nbob,2,3\n");
  const published = ["dot", "ksm"].map((asset) => {
    assay(`snapshot build export.csv --out ${asset} --salt-file salt --asset ${asset} --weight-column ${asset} --decimals 2`);
    return assay(`snapshot publish ${asset}`);
  });
  assert.deepEqual(published.map(({ asset, total, decimals }) => [asset, total, decimals]), [["dot", "3.5", 2], ["ksm", "43", 2]]);
  assert.deepEqual([published[0].genesis, published[0].owner], [assay("status").genesis, assay("account balance").account]);
  const mine = printed("snapshot receipt dot ksm --key ada");
  write("mine.json", mine);
  const checked = assay(`snapshot check mine.json --key ada --series ${published[1].series} --series ${published[0].series} --submit`);
  assert.deepEqual([checked.receipts.map(({ amount }) => amount), checked.transactions.length], [["1.5", "40"], 4]);

  mkdirSync(pathOf("both/public"), { recursive: true });
  write("both/public/check.html", printed("snapshot page dot ksm"));
  const { page, faults } = await open("both");
  const { tone, headlines } = await check(page, mine);
  assert.deepEqual([tone, headlines], ["good", ["“ada” has 1.5 dot in the total", "“ada” has 40 ksm in the total"]]);
  assert.equal((await check(page, mine, published[0].root)).tone, "good");
  const [adaDot] = receiptsIn("dot");
  const partial = await check(page, adaDot);
  assert.equal(partial.tone, "plain");
  assert.match(partial.text, /no receipt here for an unlabelled ksm snapshot/);
  assertRefused(await check(page, `${adaDot}\n${receiptsIn("ksm")[1]}`), /not one person's/);
  assert.deepEqual(faults, []);
});
