// Sends Zcash headers to the relay, and asks it whether a payment is confirmed.

import type { Bytes, Option, Result, Struct, u32, u64 } from "@polkadot/types";
import type { Codec } from "@polkadot/types/types";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { api, assay, send } from "./chain.js";

/** The fields of `assay relay prove`, for a transaction of up to version 4. */
interface ProofFile {
  height: number;
  block: string;
  index: number;
  siblings: string[];
  transaction: { whole: string };
  output: number;
}

const example = (name: string): string => fileURLToPath(new URL(`../../relay/${name}`, import.meta.url));

// Root sets the checkpoint, once.
assay("relay", "start", "zcash", "--headers", example("checkpoint.txt"), "--network", "regtest", "--height", "111");

const file: ProofFile = JSON.parse(readFileSync(example("payment.json"), "utf8"));
const proof = {
  height: file.height,
  block: `0x${file.block}`,
  index: file.index,
  siblings: file.siblings.map((sibling) => `0x${sibling}`),
  transaction: { Whole: `0x${file.transaction.whole}` },
  output: file.output,
};
const confirm = (): Promise<Result<Struct, Codec>> => api.call.zcashRelayApi.confirm(proof);
assert.ok((await confirm()).isErr, "the relay does not have that block yet");

// Anyone may send headers.
const headers = readFileSync(example("headers.txt"), "utf8").trim().split("\n");
await send(api.tx.zcashRelay.submit(headers.map((header) => `0x${header}`)), "zcashRelay.HeadersAccepted");

// Asking is free.
const confirmed = (await confirm()).asOk;
const output = confirmed.getT<Struct>("what").getT<Option<Struct>>("output").unwrap();

// For real money, require "mainnet", `isFinal`, and a `tipTime` of the last two hours.
assert.equal(confirmed.getT<Bytes>("network").toUtf8(), "regtest");
assert.equal(confirmed.getT<u32>("confirmations").toNumber(), 6);
assert.equal(output.getT<Bytes>("script").toHex(), `0x76a914${"11".repeat(20)}88ac`, "it pays this application");
assert.equal(output.getT<u64>("amount").toBigInt(), 150_000_000n);

// A call leaves an event that others can see.
await send(api.tx.zcashRelay.confirm(proof, 6), "zcashRelay.TransactionConfirmed");
await assert.rejects(send(api.tx.zcashRelay.confirm(proof, 7), "zcashRelay.TransactionConfirmed"), /TooFewConfirmations/);
console.log("Zcash payment of", output.getT("amount").toString(), "zatoshis");
