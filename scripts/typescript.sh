#!/usr/bin/env bash
# Type-checks and lints the TypeScript example, and runs it against a development node of its own.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

command -v npm >/dev/null || scripts/setup.sh npm
build
start_node --instant-seal
cd examples/typescript
npm ci --no-audit --no-fund
npm run build
npm run lint
timeout 300 npm start "$NODE_URL"
