"""Keeps a sum trie on an Assay chain, and has the chain verify a hash chain.

Start `assay-node --dev --instant-seal`, install requirements.txt, and run `python main.py [URL]`.
"""

import hashlib
import struct
import sys
from typing import Any

from substrateinterface import Keypair, SubstrateInterface  # type: ignore[import-untyped]

ALICE = Keypair.create_from_uri("//Alice")


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def to_hex(data: bytes) -> str:
    return "0x" + data.hex()


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        sys.exit(f"{what} is {actual}, but should be {expected}")


def send(chain: SubstrateInterface, call: str, arguments: dict[str, Any], event: str) -> Any:
    """Sends `Pallet.call` as //Alice, and returns the fields of that pallet's `event`."""
    pallet, function = call.split(".")
    unsigned = chain.compose_call(pallet, function, arguments)
    extrinsic = chain.create_signed_extrinsic(unsigned, ALICE)
    receipt = chain.submit_extrinsic(extrinsic, wait_for_inclusion=True)
    if not receipt.is_success:
        sys.exit(f"{call} failed: {receipt.error_message}")
    for record in receipt.triggered_events:
        if (record.value["module_id"], record.value["event_id"]) == (pallet, event):
            return record.value["attributes"]
    sys.exit(f"{call} did not emit {event}")


def read_root(chain: SubstrateInterface, trie: int) -> tuple[bytes, int, int]:
    """Returns a sum trie's hash, sum and count. The library does not decode custom runtime APIs."""
    reply = chain.rpc_request("state_call", ["SumTrieApi_root", to_hex(struct.pack("<Q", trie))])
    encoded = bytes.fromhex(reply["result"].removeprefix("0x"))
    expect("The answer's prefix, for Ok(Root::Sum),", encoded[:2], b"\x00\x00")
    return struct.unpack("<32sQQ", encoded[2:])


def keep_sum_trie(chain: SubstrateInterface) -> None:
    trie = send(chain, "SumTrie.create", {"format": "Sum"}, "Created")["id"]

    # Keys and values stay off chain: the call takes their hashes.
    path, value_hash, weight = sha256(b"alice"), sha256(b"savings"), 250
    leaf = {"path": to_hex(path), "value_hash": to_hex(value_hash), "weight": weight}
    send(chain, "SumTrie.update", {"id": trie, **leaf}, "Changed")

    # The root of a trie with one leaf is that leaf's digest, as docs/sum-tries.md defines it.
    totals = weight.to_bytes(8, "big") + (1).to_bytes(8, "big")
    leaf_hash = sha256(b"\x00" + path + value_hash + totals)
    root_hash, total, count = read_root(chain, trie)
    expect("The root's hash", to_hex(root_hash), to_hex(leaf_hash))
    expect("The root's sum and count", (total, count), (weight, 1))
    print(f"Trie {trie} has the root hash {to_hex(root_hash)} and the sum {total}")


def verify_hash_chain(chain: SubstrateInterface) -> None:
    start, iterations = sha256(b"an example"), 1000
    end = start
    for _ in range(iterations):
        end = sha256(end)

    segments = [{"iterations": iterations, "checkpoint": to_hex(end)}]
    # The library sees a BoundedVec as a tuple of one list.
    proof = {"start": to_hex(start), "segments": [segments]}
    verified = send(chain, "HashChain.verify", proof, "ChainVerified")
    expect("The hash chain's end", verified["end"], to_hex(end))
    expect("The hash chain's length", verified["iterations"], iterations)
    print(f"A chain of {iterations} hashes ends at {verified['end']}")


def main() -> None:
    url = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:9944"
    # The node's metadata describes every type, so no type registry is downloaded.
    with SubstrateInterface(url, use_remote_preset=False) as chain:
        keep_sum_trie(chain)
        verify_hash_chain(chain)


if __name__ == "__main__":
    main()
