# shellcheck shell=bash
# Source this file from the repository's root to name its modules.

module=github.com/assetmcp/assetmcp
released=040503d # the last release, against which the API is checked

# The folder of every module, and of each optional one that hosts import.
mapfile -t modules < <(git ls-files go.mod '*/go.mod' | xargs -n 1 dirname | sort)
mapfile -t contrib < <(printf '%s\n' "${modules[@]}" | grep -x 'mcp/contrib/[^/]*')

# pin_of DIR prints the version of the root module that a module requires.
pin_of() { awk -v m="$module" '$1 == m && $2 ~ /^v/ {print $2} $1 == "require" && $2 == m {print $3}' "$1/go.mod"; }

# tool PACKAGE VERSION installs a Go program into the user's cache, and prints its path.
tool() {
	local dir=${XDG_CACHE_HOME:-$HOME/.cache}/assetmcp-ci/$2
	if [ ! -x "$dir/${1##*/}" ]; then GOBIN=$dir GOWORK=off go install "$1@$2" >&2 || return; fi
	echo "$dir/${1##*/}"
}
