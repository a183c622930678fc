#!/usr/bin/env bash
# Lints the project's GitHub Actions workflow and the example one, with actionlint.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly ACTIONLINT=github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
readonly WORKFLOWS=(.github/workflows/*.yml examples/workflows/*.yml)

# Without shellcheck, actionlint silently skips the workflows' shell commands.
command -v shellcheck >/dev/null || scripts/setup.sh shellcheck

if command -v actionlint >/dev/null; then
    actionlint "${WORKFLOWS[@]}"
else
    install_go
    echo "actionlint is not installed; running $ACTIONLINT with Go." >&2
    go run "$ACTIONLINT" "${WORKFLOWS[@]}"
fi
