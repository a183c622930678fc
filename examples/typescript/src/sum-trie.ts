// Keeps a sum trie on chain, and checks its proofs. Keys and values stay off chain: the call takes their hashes.

import type { Bytes, Enum, Result, Struct, u16 } from "@polkadot/types";
import type { Codec } from "@polkadot/types/types";
import assert from "node:assert/strict";
import { api, hex, rootInHex, send } from "./chain.js";
import { type Leaf, rootOf, sha256 } from "./trie.js";

const { id } = await send(api.tx.sumTrie.create("Sum"), "sumTrie.Created");
const leaves: Leaf[] = ["alice", "bob", "carol", "dave"].map((name, index) => ({
  key: Buffer.from(name),
  value: Buffer.from("savings"),
  weight: 100n * BigInt(index + 1),
}));
let root = "";
for (const leaf of leaves) {
  const update = api.tx.sumTrie.update(id, hex(sha256(leaf.key)), hex(sha256(leaf.value)), leaf.weight);
  root = rootInHex((await send(update, "sumTrie.Changed")).root as Enum);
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
