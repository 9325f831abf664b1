#!/usr/bin/env bash
# Checks that lint has an error for every listing that the TypeScript SDK refuses.
# MUTATIONS=5000 SEED=2 makes a longer run than CI's.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

go build -o "$scratch/assetmcp" ./mcp/cmd/assetmcp
"$scratch/assetmcp" tools --family catalog >"$scratch/catalog.json"
"$scratch/assetmcp" tools --portable >"$scratch/model.json"
listings=("$scratch/catalog.json" "$scratch/model.json")
for listing in "${ASSETMCP_REFERENCE:-../shared/reference}"/listings/*.json; do
	if [ -f "$listing" ]; then listings+=("$(realpath "$listing")"); fi
done

cp -r .ci/lint-oracle "$scratch"
cd "$scratch/lint-oracle"
npm ci --ignore-scripts --no-audit --no-fund
node oracle.mjs "$scratch/assetmcp" "${MUTATIONS:-400}" "${SEED:-1}" "${listings[@]}"
