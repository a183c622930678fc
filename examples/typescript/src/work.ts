// Has the chain verify each kind of work, and pay for a job's share.

import type { Option, Struct } from "@polkadot/types";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { alice, api, hex, send } from "./chain.js";
import { sha256 } from "./trie.js";

// Equihash. The sample is an input followed by its solution; `assay solve` finds others.
const sample = readFileSync(new URL("../../../primitives/equihash/samples/200-9.bin", import.meta.url));
const [input, solution] = [hex(sample.subarray(0, -1344)), hex(sample.subarray(-1344))];
const verified = await send(api.tx.equihash.verify(200, 9, "ZcashPoW", input, solution), "equihash.SolutionVerified");
assert.equal(verified.id.toHex(), hex(sha256(sample)));
await assert.rejects(send(api.tx.equihash.verify(200, 9, "OtherPoW", input, solution), "equihash.SolutionVerified"), /NoCollision/);
console.log("Equihash solution", verified.id.toHex());

// RandomX, under a key that root makes active.
const key = hex(Buffer.from("test key 000"));
await send(api.tx.sudo.sudo(api.tx.randomX.addKey(key)), "randomX.KeyAdded");
const hashed = await send(api.tx.randomX.verify("V1", key, "This is a test", 1), "randomX.HashVerified");
// Every codec has a `hash` of its own, so the library calls a field of that name `hash_`.
assert.match(hashed.hash_.toHex(), /^0x639183aa/);
console.log("RandomX hash", hashed.hash_.toHex());

// A hash chain.
const start = Buffer.alloc(32);
const end = Array.from({ length: 1000 }).reduce<Buffer>((last) => sha256(last), start);
const chain = await send(api.tx.hashChain.verify(hex(start), [{ iterations: 1000, checkpoint: hex(end) }]), "hashChain.ChainVerified");
assert.equal(chain.end.toHex(), hex(end));
console.log("Hash chain of", chain.iterations.toString());

// A job. At difficulty 1 every nonce gives a share. A real miner hashes its inputs itself.
const terms = { scheme: { RandomX: { version: "V1", key } }, difficulty: 1, reward: 5, budget: 10, maxWorkers: 1 };
const job = await send(api.tx.jobs.create(terms, 100), "jobs.Created");
const seed = (await api.call.jobsApi.job<Option<Struct>>(job.id)).unwrap().getT("seed");
const [round, lowHalf] = [api.createType("u32", 0).toU8a(), api.createType("u32", 1).toU8a()];
const nonce = api.createType("u64", Buffer.concat([lowHalf, round]).readBigUInt64LE());
const parts = [Buffer.from("AssayJob"), api.genesisHash, job.id.toU8a(), seed.toU8a(), alice.publicKey, round];
// The registry hashes as the chain does, with BLAKE2b-256.
const blob = Buffer.concat([Buffer.from("Assay\0\0"), api.registry.hash(Buffer.concat(parts)), lowHalf, Buffer.alloc(33)]);
const mined = await send(api.tx.randomX.verify("V1", key, hex(blob), 1), "randomX.HashVerified");
const accepted = await send(api.tx.jobs.submitRandomx(job.id, [{ nonce, solution: mined.hash_ }]), "jobs.SharesAccepted");
assert.equal(accepted.paid.toString(), "5");
console.log("Job", job.id.toString(), "paid", accepted.paid.toString());
