#!/usr/bin/env bash
# Builds wug with the newest stable release of Go, and checks that the thesis
# still gives its lock, byte for byte. A release such as go1.27.0 may be named instead.
set -euo pipefail
cd "$(dirname "$0")/.."

# Releases are versions of a module, such as v0.0.1-go1.27.0.linux-amd64.
newest_release() {
	go list -m -versions golang.org/toolchain | tr ' ' '\n' |
		sed -nE "s/^v0\.0\.1-(go[0-9]+\.[0-9]+\.[0-9]+)\.$(go env GOHOSTOS)-$(go env GOHOSTARCH)\$/\1/p" |
		sort -V | tail -n 1
}

release=${1:-$(newest_release)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOTOOLCHAIN=${release:?found no release of Go} CGO_ENABLED=0 go build -o "$work/wug" ./cmd/wug
go version "$work/wug"

# With no old results and an empty store, a figure cannot pass by its decoded contents.
cp -R experiments/tourigny2010 "$work/thesis"
rm -rf "$work/thesis/results"
WUG_STORE=$work/store "$work/wug" run "$work/thesis" --frozen
