#!/usr/bin/env bash
# Other people's tools against the calculator's OpenAPI document: a validator, a
# generator of types, and the TypeScript compiler. All are pinned, and once they
# are installed they talk only to the calculator.
set -euo pipefail
. .ci/node.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go -C examples build -o "$scratch" ./calculator
cp .ci/openapi/*.{json,mjs,ts} "$scratch"
cd "$scratch"
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# The host keeps its drafts in memory, and the generator's parser reports to nobody.
unset ASSETMCP_POSTGRES_URL
export REDOCLY_TELEMETRY=off

./calculator -openapi >openapi.json
node check.mjs ./calculator
node_modules/.bin/openapi-typescript openapi.json --output api.ts
node_modules/.bin/tsc --strict --noEmit --target es2022 --module nodenext client.ts responses.ts
echo "tsc accepts the generated types, a client of them, and the real responses"
