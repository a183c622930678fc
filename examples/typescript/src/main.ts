// Signs a call of each of Assay's pallets, decodes the events, and checks a trie proof.
// Start a new `assay-node --dev --instant-seal`, and then: npm ci && npm run build && npm start [URL]

import { ApiPromise, Keyring, WsProvider } from "@polkadot/api";
import type { SubmittableExtrinsic } from "@polkadot/api/types";
import type { Bytes, Enum, Option, Result, Struct, u16, u64 } from "@polkadot/types";
import type { Codec } from "@polkadot/types/types";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type Leaf, rootOf, sha256 } from "./trie.js";

type Fields = Record<string, Codec>;

const provider = new WsProvider(process.argv[2] ?? "ws://127.0.0.1:9944");
const api = await ApiPromise.create({ provider, noInitWarn: true, throwOnConnect: true });
const alice = new Keyring({ type: "sr25519" }).addFromUri("//Alice");
const hex = (bytes: Uint8Array): string => `0x${Buffer.from(bytes).toString("hex")}`;

/** Sends a call, and gives the fields of the event that it should cause. */
function send(call: SubmittableExtrinsic<"promise">, expected: string): Promise<Fields> {
  return new Promise((resolve, reject) => {
    call
      .signAndSend(alice, { era: 0, nonce: -1 }, ({ isInBlock, isFinalized, isError, status, dispatchError, events }) => {
        if (isError) return reject(new Error(`the pool dropped it: ${status.type}`));
        if (!isInBlock && !isFinalized) return;
        const found = events.find(({ event }) => `${event.section}.${event.method}` === expected);
        if (found) return resolve(found.event.data as unknown as Fields);
        const cause = dispatchError?.isModule ? api.registry.findMetaError(dispatchError.asModule).name : dispatchError;
        reject(new Error(`no ${expected}: ${cause}`));
      })
      .catch(reject);
  });
}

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
const nonce = api.createType("u64", 1);
const parts = [Buffer.from("AssayJob"), api.genesisHash, job.id.toU8a(), seed.toU8a(), alice.publicKey, nonce.toU8a()];
const mined = await send(api.tx.randomX.verify("V1", key, hex(Buffer.concat(parts)), 1), "randomX.HashVerified");
const accepted = await send(api.tx.jobs.submitRandomx(job.id, [{ nonce, solution: mined.hash_ }]), "jobs.SharesAccepted");
assert.equal(accepted.paid.toString(), "5");
console.log("Job", job.id.toString(), "paid", accepted.paid.toString());

// A sum trie. Keys and values stay off chain: the call takes their hashes.
const { id } = await send(api.tx.sumTrie.create("Sum"), "sumTrie.Created");
const leaves: Leaf[] = ["alice", "bob", "carol", "dave"].map((name, index) => ({
  key: Buffer.from(name),
  value: Buffer.from("savings"),
  weight: 100n * BigInt(index + 1),
}));
let root = "";
for (const leaf of leaves) {
  const update = api.tx.sumTrie.update(id, hex(sha256(leaf.key)), hex(sha256(leaf.value)), leaf.weight);
  const digest = ((await send(update, "sumTrie.Changed")).root as Enum).value as Struct;
  root = digest.getT("hash_").toHex() + ["sum", "count"].map((name) => digest.getT<u64>(name).toHex().slice(2)).join("");
}

for (const leaf of leaves) {
  const answer = await api.call.sumTrieApi.prove<Result<Struct, Codec>>(id, { Key: hex(sha256(leaf.key)) });
  const fields = answer.asOk.getT<Struct>("proof");
  const [emptyMask, sideNodes] = ["emptyMask", "sideNodes"].map((name) => fields.getT<Bytes>(name).toU8a(true));
  const proof = { depth: fields.getT<u16>("depth").toNumber(), emptyMask, sideNodes };
  assert.equal(hex(rootOf(leaf, proof)), root);
  assert.notEqual(hex(rootOf({ ...leaf, weight: leaf.weight + 1n }, proof)), root);
}
console.log("Every leaf is proved under", root);
await api.disconnect();
