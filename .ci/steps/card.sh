#!/usr/bin/env bash
# Runs the review card in Chromium against a real host. Given a folder, it also
# saves a screenshot of each of the card's faces there.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
	if [ "$(id -u)" != 0 ]; then apt=(sudo -n "${apt[@]}"); fi
	"${apt[@]}" update
	"${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

if ! command -v chromium >/dev/null; then install chromium fonts-dejavu-core; fi
if [ $# -gt 0 ]; then
	# Clients give the card their own font. This one stands in for it.
	if ! dpkg -s fonts-inter >/dev/null 2>&1; then install fonts-inter; fi
	mkdir -p "$1"
	CARD_SHOTS=$(cd "$1" && pwd)
	export CARD_SHOTS
fi

go build -C examples -o "$scratch/host" ./card
cp .ci/card/* "$scratch"
cd "$scratch"
npm ci --ignore-scripts --no-audit --no-fund
CARD_CHROMIUM=$(command -v chromium) node --test-reporter=spec card.test.mjs
