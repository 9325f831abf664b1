#!/bin/sh
# Uses the committed HEAD as a newcomer would. From a module outside the checkout
# it gets the library and installs the command, once from a git URL and once from
# a module zip, and each time makes a tool call and checks it with the command.
set -eu
cd "$(dirname "$0")/.."

export GOWORK=off
module=$(go list -m)
command=$module/mcp/cmd/assetmcp
zip_version=v0.0.1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# A repository of one commit: the checkout may be shallow or detached, and a tag
# would make @latest something other than HEAD.
mkdir "$work/repo"
git archive HEAD | tar -x -C "$work/repo"
cd "$work/repo"
git init -q
git add --all --force
git -c user.name=ci -c user.email= -c commit.gpgsign=false commit -q --no-verify -m HEAD

# The same tree as a module proxy serves it: without the modules inside it.
versions=$work/proxy/$module/@v
mkdir -p "$versions"
echo "$zip_version" >"$versions/list"
echo "{\"Version\": \"$zip_version\"}" >"$versions/$zip_version.info"
cp go.mod "$versions/$zip_version.mod"
git ls-files '*/go.mod' | sed 's|^|:!|; s|/go.mod$||' |
	xargs git archive --prefix="$module@$zip_version/" -o "$versions/$zip_version.zip" HEAD -- .

# A module cache of its own, so that the shared one never holds this module. The
# shared one serves the dependencies, and git may reach nothing but local files.
go mod download
proxies=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
GOFLAGS="$(go env GOFLAGS) -modcacherw"
export GOFLAGS GOMODCACHE="$work/modules" GIT_ALLOW_PROTOCOL=file

cat >"$work/main.go" <<END
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"$module/mcp"
	"$module/mcp/mcptest"
	"$module/mcp/model"
)

func main() {
	reg, err := mcp.NewRegistry(nil, model.Tools(mcptest.NewBackend(nil), mcptest.ModelOptions()))
	if err != nil {
		log.Fatal(err)
	}
	result, err := reg.Call(context.Background(), mcptest.Caller("ada"), model.ToolResolve, mcptest.JSON(mcptest.ResolveInput()))
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
END

# newcomer NAME VERSION
newcomer() {
	mkdir "$work/$1"
	cd "$work/$1"
	cp ../main.go .
	go mod init newcomer
	go get "$module@$2"
	go get .
	go run . >result.json

	GOBIN=$PWD/bin go install "$command@$2"
	bin/assetmcp validate --tool resolve_model_request --output result.json >output.json
	grep -q '"resolutionId"' output.json
	bin/assetmcp tools --portable >tools.json
	bin/assetmcp lint tools.json
	bin/assetmcp export schemas

	go get -tool "$command@$2"
	go tool assetmcp export --check schemas
	echo "install-check: $(go list -m "$module") works from $1"
}

(
	export GOPROXY="$proxies" GONOPROXY="$module" GONOSUMDB="$module"
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/repo.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
	newcomer git latest
)
(
	export GOPROXY="file://$work/proxy,$proxies" GONOPROXY=none GONOSUMDB="$module"
	newcomer zip "$zip_version"
)
