#!/usr/bin/env bash
# Makes every other module require the root module at a commit, HEAD by default.
# A host that fetches an optional module ignores its replace directive, and gets
# that commit, so it must be one that stays in the history of main.
set -euo pipefail
cd "$(dirname "$0")/.."
. .ci/modules.sh

version=$(TZ=UTC git show -s --abbrev=12 --date=format-local:%Y%m%d%H%M%S --format='v0.0.0-%cd-%h' "${1:-HEAD}")
for dir in "${modules[@]}"; do
	if [ "$dir" != . ]; then go -C "$dir" mod edit -require="$module@$version"; fi
done
echo "pinned $version"
