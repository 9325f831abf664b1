# shellcheck shell=sh
# Source this file to have Node.js 22 or newer on PATH. If the one there is older,
# it installs conda-forge's build into the user's cache, with micromamba:
#
#	. .ci/node.sh

node_is_new() { node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; }

if ! node_is_new; then
	node_dir=${XDG_CACHE_HOME:-$HOME/.cache}/assetmcp-ci/node-22
	PATH=$node_dir/bin:$PATH
	hash -r
	if ! node_is_new && ! micromamba create -y -q -p "$node_dir" --override-channels -c conda-forge nodejs=22.22.3 >&2; then
		echo "Node.js 22 is needed. Install it, or install micromamba so that this script can." >&2
	fi
	hash -r
	node_is_new
fi
