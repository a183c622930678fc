#!/usr/bin/env bash
# Type-checks and lints a snapshot's check.html, and drives it in Chromium beside a development node.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly PAGE=client/snapshot/page

if [[ ${1:-} != --tests-only ]]; then
    command -v npm >/dev/null || scripts/setup.sh npm
    [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || scripts/setup.sh chromium
    scripts/setup.sh iproute2
    build
    npm --prefix "$PAGE" ci --no-audit --no-fund
    npm --prefix "$PAGE" run lint
    # A browser calls out by itself, so it gets a network with loopback alone.
    if unshare --user --map-root-user --net true 2>/dev/null; then
        exec unshare --user --map-root-user --net sh -c 'ip link set lo up && exec scripts/page.sh --tests-only'
    fi
fi

start_node --instant-seal
timeout 600 npm --prefix "$PAGE" test
