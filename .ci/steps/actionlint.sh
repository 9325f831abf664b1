#!/usr/bin/env bash
# Checks the GitHub Actions workflow that the manual offers to paste.
set -euo pipefail

version=v1.7.12
tools=${XDG_CACHE_HOME:-$HOME/.cache}/assetmcp-ci/actionlint-$version
if [ ! -x "$tools/actionlint" ]; then
	GOBIN=$tools go install "github.com/rhysd/actionlint/cmd/actionlint@$version"
fi

workflow=$(awk '/^```$/ { inside = 0 } inside; /^```yaml$/ { inside = 1 }' docs/ci.md)
if [ -z "$workflow" ]; then
	echo "docs/ci.md has no workflow" >&2
	exit 1
fi
"$tools/actionlint" -stdin-filename docs/ci.md - <<<"$workflow"
echo "the workflow in docs/ci.md passes actionlint $version"
