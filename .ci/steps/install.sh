#!/usr/bin/env bash
# Uses the committed HEAD as a newcomer would. From modules outside the checkout
# it gets the library, the command and each optional module alone, once from a git
# URL and once from module zips. Each serves a call, which the command checks.
set -euo pipefail
. .ci/modules.sh

export GOWORK=off
checkout=$PWD
command=$module/mcp/cmd/assetmcp
zip_version=v0.0.1
sqlite=$(go -C examples list -m -f '{{.Path}}@{{.Version}}' modernc.org/sqlite)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# A repository with HEAD's history and no tag, which would make @latest something else.
git init -q --bare --initial-branch=main "$work/repo"
git push -q "$work/repo" HEAD:refs/heads/main

# publish DIR VERSION COMMIT serves a module as a proxy would: without the modules inside it.
publish() {
	local path=$module/$1 tree=$3:${1#.}
	path=${path%/.}
	local versions=$work/proxy/$path/@v
	mkdir -p "$versions"
	echo "$zip_version" >"$versions/list"
	echo "{\"Version\": \"$2\"}" >"$versions/$2.info"
	git show "$3:./$1/go.mod" >"$versions/$2.mod"
	git ls-tree -r --name-only "$tree" | sed -n 's|\(.*\)/go.mod$|:!\1|p' |
		xargs git archive --prefix="$path@$2/" -o "$versions/$2.zip" "$tree" -- .
}

publish . "$zip_version" HEAD
for dir in "${contrib[@]}"; do
	pin=$(pin_of "$dir")
	if ! git merge-base --is-ancestor "${pin##*-}" HEAD; then
		echo "$dir requires the root module at $pin, which is no commit of this branch; run .ci/pin.sh" >&2
		exit 1
	fi
	publish . "$pin" "${pin##*-}"
	publish "$dir" "$zip_version" HEAD
done

# A module cache of its own, so that the shared one never holds this module. The
# shared one serves the dependencies, and git may reach nothing but local files.
for dir in "${contrib[@]}" . examples; do go -C "$dir" mod download; done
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
	"$module/mcp/model"
	"$module/mcp/model/modeltest"
)

func main() {
	reg, err := mcp.NewRegistry(nil, model.Tools(modeltest.NewBackend(nil), modeltest.Options()))
	if err != nil {
		log.Fatal(err)
	}
	result, err := reg.Call(context.Background(), modeltest.Caller("ada"), model.ToolResolve, modeltest.JSON(modeltest.ResolveInput()))
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
END

# serves runs the program in this folder, and checks the result that it prints.
serves() {
	go get .
	go run . >result.json
	"$GOBIN/assetmcp" validate --tool resolve_model_request --output result.json | grep '"resolutionId"' >/dev/null
}

# newcomer SOURCE VERSION
newcomer() {
	export GOBIN=$work/$1/bin
	mkdir -p "$work/$1/root"
	cd "$work/$1/root"
	go install "$command@$2"
	cp "$work/main.go" .
	go mod init newcomer
	go get "$module@$2"
	serves
	"$GOBIN/assetmcp" tools --portable >tools.json
	"$GOBIN/assetmcp" lint tools.json
	"$GOBIN/assetmcp" export schemas
	go get -tool "$command@$2"
	go tool assetmcp export --check schemas
	echo "$(go list -m "$module") works from $1"

	for dir in "${contrib[@]}"; do
		cp -r "$checkout/examples/alone/${dir##*/}" "$work/$1"
		cd "$work/$1/${dir##*/}"
		go mod init newcomer
		go get "$module/$dir@$2"
		if grep -q modernc.org/sqlite main.go; then go get "$sqlite"; fi
		serves
		test "$(go list -m -f '{{.Version}}' "$module")" = "$(pin_of "$checkout/$dir")"
		test "$(grep -c "$module/mcp/contrib" go.mod)" = 1
		echo "$(go list -m "$module/$dir") works alone from $1"
	done
}

(
	export GOPROXY="$proxies" GONOPROXY="$module" GONOSUMDB="$module"
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/repo.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
	newcomer git latest
)
(
	export GOPROXY="file://$work/proxy,$proxies" GONOPROXY= GOPRIVATE= GONOSUMDB="$module"
	newcomer zip "$zip_version"
)
