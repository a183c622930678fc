// Signs calls of Assay's pallets, decodes the events, and checks proofs.
// Start a new `assay-node --dev --instant-seal`, put `assay` on the path, and then:
// npm ci && npm run build && npm start [URL]

import { api } from "./chain.js";

await import("./work.js");
await import("./sum-trie.js");
await import("./relay.js");
await import("./snapshot.js");
await api.disconnect();
