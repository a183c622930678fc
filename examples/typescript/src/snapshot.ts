// Publishes a snapshot, and checks each receipt against what the chain then holds.

import type { Bytes, Enum, i8, Option, Struct } from "@polkadot/types";
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { api, assay, hex, rootInHex, send } from "./chain.js";
import { checkReceipt, type Published, type Receipt } from "./receipt.js";

const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

// The publisher builds it from an export.
const folder = mkdtempSync(join(tmpdir(), "assay-"));
const [table, salt, out] = ["export.csv", "salt", "out"].map((name) => join(folder, name));
writeFileSync(table, "email,btc\nada@example.com,1.25\nbob@example.com,0.5\n");
const columns = ["--key-column", "email", "--weight-column", "btc", "--decimals", "8"];
assay("snapshot", "build", table, ...columns, "--asset", "BTC", "--label", "May", "--salt-file", salt, "--out", out);
const built: Published = JSON.parse(readFileSync(join(out, "public", "snapshot.json"), "utf8"));
const lines = readFileSync(join(out, "receipts.jsonl"), "utf8").trim().split("\n");
rmSync(folder, { recursive: true });

const digest = Buffer.from(built.root, "hex");
const root = { Sum: { hash_: hex(digest.subarray(0, 32)), sum: digest.readBigUInt64BE(32), count: digest.readBigUInt64BE(40) } };
// The library would read a text that starts with 0x as hex.
const label = hex(Buffer.from(built.label));
const unit = { asset: hex(Buffer.from(built.unit.asset)), decimals: built.unit.decimals };
const { series } = await send(api.tx.snapshots.open(YEAR_IN_SECONDS), "snapshots.Opened");
const { index } = await send(api.tx.snapshots.publish(series, root, label, unit), "snapshots.Published");

// Each person has only their key, their receipt, and the chain.
const stored = (await api.query.snapshots.snapshots<Option<Struct>>(series, index)).unwrap();
const storedUnit = stored.getT<Struct>("unit");
const published: Published = {
  root: rootInHex(stored.getT<Enum>("root")),
  label: stored.getT<Bytes>("label").toUtf8(),
  unit: { asset: storedUnit.getT<Bytes>("asset").toUtf8(), decimals: storedUnit.getT<i8>("decimals").toNumber() },
};
for (const [row, key] of ["ada@example.com", "bob@example.com"].entries()) {
  const receipt: Receipt = JSON.parse(lines[row]);
  checkReceipt(receipt, key, published);
  assert.throws(() => checkReceipt(receipt, "eve@example.com", published), /another key/);
  assert.throws(() => checkReceipt({ ...receipt, amount: "2" }, key, published), /not under the root/);
  assert.throws(() => checkReceipt({ ...receipt, amount: "0", leaves: [] }, key, published), /no leaves/);
  console.log("Receipt of", receipt.key, "for", receipt.amount, published.unit.asset);
}
