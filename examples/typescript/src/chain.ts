// The connection to the node, and sending as //Alice.

import { ApiPromise, Keyring, WsProvider } from "@polkadot/api";
import type { SubmittableExtrinsic } from "@polkadot/api/types";
import type { Enum, Struct, u64 } from "@polkadot/types";
import type { Codec } from "@polkadot/types/types";
import { execFileSync } from "node:child_process";

type Fields = Record<string, Codec>;

const url = process.argv[2] ?? "ws://127.0.0.1:9944";
const provider = new WsProvider(url);
export const api = await ApiPromise.create({ provider, noInitWarn: true, throwOnConnect: true });
export const alice = new Keyring({ type: "sr25519" }).addFromUri("//Alice");

export const hex = (bytes: Uint8Array): string => `0x${Buffer.from(bytes).toString("hex")}`;

/** A sum trie's root as its 48 bytes. */
export function rootInHex(root: Enum): string {
  const digest = root.value as Struct;
  const totals = ["sum", "count"].map((name) => digest.getT<u64>(name).toHex().slice(2));
  return digest.getT("hash_").toHex() + totals.join("");
}

/** Runs the `assay` command against the same node, for the steps that an application leaves to it. */
export function assay(...words: string[]): void {
  execFileSync("assay", ["--url", url, ...words], { stdio: ["ignore", "ignore", "inherit"] });
}

/** Sends a call, and gives the fields of the event that it should cause. */
export function send(call: SubmittableExtrinsic<"promise">, expected: string): Promise<Fields> {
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
