#!/usr/bin/env bash
# Builds both programs, packs them with the runtime's blob, their completions and the manual, and prints the archive's path.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

if [[ -n ${ASSAY_PROGRAMS:-} ]]; then
    echo "Unset ASSAY_PROGRAMS: the node has to be built around the release's blob." >&2
    exit 2
fi
blob=$(scripts/blob.sh | tail -1)
ASSAY_RUNTIME_BLOB=$blob build >&2
name=$(assay --version | tr ' ' -)-$(rustc --print host-tuple)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

install -Ds -t "$stage/$name/bin" "$PROGRAMS/assay" "$PROGRAMS/assay-node"
share=$stage/$name/share
mkdir -p "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/assay}
assay completions bash >"$share/bash-completion/completions/assay"
assay completions zsh >"$share/zsh/site-functions/_assay"
assay completions fish >"$share/fish/vendor_completions.d/assay.fish"
install -Dm644 "$blob" "$share/assay/runtime.wasm"
(cd "$share/assay" && b2sum --length 256 runtime.wasm >runtime.wasm.b2sum)
cp -r README.md CHANGELOG.md SECURITY.md LICENSE docs "$share/doc/assay/"

tar -czf "$PROGRAMS/$name.tar.gz" --owner=0 --group=0 -C "$stage" "$name"
echo "$PROGRAMS/$name.tar.gz"
