#!/usr/bin/env bash
# The official TypeScript client against the studio host, on real model files:
# the reference models if they are there, and otherwise the quickstart's.
set -euo pipefail
. .ci/node.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go -C examples build -o "$scratch" ./studio ./quickstart

models=${ASSETMCP_REFERENCE:-$PWD/../shared/reference}/models
queries=("large barrel" "armchair, lamp")
if [ ! -d "$models" ]; then
	"$scratch/quickstart" -out "$scratch" >/dev/null
	models=$scratch/models
	queries=("teal armchair")
fi

cp .ci/typescript/package*.json examples/studio/testdata/client.mjs "$scratch"
(cd "$scratch" && npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error)

for form in -portable=false -portable; do
	for query in "${queries[@]}"; do
		node "$scratch/client.mjs" "$query" "$models" "$scratch/studio" -data "$scratch/data" -licence CC0-1.0 "$form" 2>"$scratch/log" || {
			cat "$scratch/log" >&2
			exit 1
		}
	done
done
