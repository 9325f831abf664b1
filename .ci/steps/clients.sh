#!/usr/bin/env bash
# Real clients against the example hosts: the TypeScript SDK, three agent
# libraries and Inspector. All are pinned, and none uses a model service.
set -euo pipefail
. .ci/node.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go -C examples build -o "$scratch" ./gosdk ./mcpgo
cp .ci/typescript/*.{json,mjs} "$scratch"
cd "$scratch"
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# The hosts keep their records in memory, and the clients report to nobody.
unset ASSETMCP_POSTGRES_URL
export OPENAI_AGENTS_DISABLE_TRACING=1 LANGSMITH_TRACING=false LANGCHAIN_TRACING_V2=false DO_NOT_TRACK=1

for host in ./gosdk ./mcpgo; do
	for form in -portable=false -portable; do
		node check.mjs "$host" "$form"

		# Inspector exits with status 6 if its strict check finds an error.
		printf '{"mcpServers":{"host":{"command":"%s","args":["%s"]}}}' "$host" "$form" >inspector.json
		HOME=$scratch node_modules/.bin/mcp-inspector --cli --config inspector.json --server host \
			--method tools/list --strict >listing.json 2>findings.txt || {
			cat findings.txt >&2
			exit 1
		}
		grep -q '"resolve_model_request"' listing.json
		echo "Inspector, $host $form: no errors"
	done
done
node agents.mjs ./gosdk ./mcpgo
