#!/usr/bin/env bash
# Lints and type-checks the Python example, and runs it against a development node of its own.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Debian ships Python without ensurepip, which a virtual environment needs.
python3 -c 'import ensurepip' 2>/dev/null || scripts/setup.sh python3 python3-venv
build
start_node --instant-seal
cd examples/python

readonly VENV=$SCRATCH/venv
python3 -m venv "$VENV"
"$VENV/bin/pip" install --quiet --disable-pip-version-check --requirement requirements.txt
"$VENV/bin/ruff" check --no-cache --line-length 100 .
"$VENV/bin/ruff" format --check --no-cache --line-length 100 .
"$VENV/bin/mypy" --strict --cache-dir "$SCRATCH/mypy" main.py
timeout 300 "$VENV/bin/python" main.py "$NODE_URL"
