#!/usr/bin/env bash
# Tests the Windows build under Wine: first as a researcher uses it, and then with
# the packages' tests. Arguments, such as -v ./artifacts, go to go test in place of ./...
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOTOOLCHAIN=go$(sed -n 's/^go //p' go.mod)
export GOTOOLCHAIN CGO_ENABLED=0 GOOS=windows GOARCH=amd64
# Wine has no bash, Python, go and so on, and under CI a test fails for lack of one.
unset CI WUG_STORE

wug() { "$root/.ci/wine.sh" "$work/wug.exe" "$@"; }

# expect STATUS PATTERN ARGUMENTS... runs wug, and checks how it ends and what it prints.
expect() {
	local want=$1 pattern=$2 status=0
	shift 2
	echo "wug $*"
	wug "$@" >"$work/output" 2>&1 || status=$?
	if ((status != want)) || ! grep -qE "$pattern" "$work/output"; then
		cat "$work/output"
		echo "want status $want and /$pattern/; the status was $status" >&2
		return 1
	fi
}

# Without symbols a program links sooner, and Wine starts it sooner.
go build -ldflags=-s -o "$work/wug.exe" ./cmd/wug
cd "$work"

# The thesis gives the lock that Linux wrote. With no store, no old result can stand in.
expect 0 . init tourigny2010 thesis
cmp thesis/experiment.lock "$root/experiments/tourigny2010/experiment.lock"
expect 0 ' 0 cached' run thesis --frozen

# A changed parameter reruns its own stage and trains nothing, and diff names it.
cp -R thesis changed
expect 0 '^1 ran \(tables\)' run changed --stage tables --set tables.tables.systematicity.digits=2
expect 0 'recorded|match' run changed
expect 1 'systematicity.digits' diff thesis changed

expect 0 '^wrote' bundle thesis -o thesis.zip
expect 0 '^reproduced' verify thesis.zip

cd "$root"
WUG_TEST_BINARY=Z:$work/wug.exe go test -short -count=1 -vet=off -ldflags=-s -exec "$root/.ci/wine.sh" "${@:-./...}"
