#!/usr/bin/env bash
# Fails if a program written against the last release would no longer compile.
set -euo pipefail
. .ci/modules.sh
export GOWORK=off

apidiff=$(tool golang.org/x/exp/cmd/apidiff v0.0.0-20261211212107-2c960c75c82f)
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive "$released" | tar -x -C "$old"

# compare DIR PATH [-m] compares a package or, with -m, all of a module's.
compare() {
	local broken
	(cd "$old/$1" && "$apidiff" "${@:3}" -w "$old/api" "$2")
	broken=$(cd "$1" && "$apidiff" "${@:3}" -incompatible "$old/api" "$2" 2>"$old/log") || { cat "$old/log" >&2 && exit 1; }
	if [ -n "$broken" ]; then
		printf '%s has changed incompatibly since %s:\n%s\n' "$2" "$released" "$broken" >&2
		exit 1
	fi
	echo "$2 is compatible with $released"
}

compare . "$module" -m
compare . "$module/testdata/conformance" # importable, though no pattern matches it
for dir in "${contrib[@]}"; do
	if [ -f "$old/$dir/go.mod" ]; then compare "$dir" "$module/$dir" -m; fi
done
