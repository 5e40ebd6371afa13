# Results do not depend on the release of Go, which .ci/newest-go.sh checks. The
# binary and its archives do, so make uses the release that go.mod names. The go
# command fetches it if need be.
export GOTOOLCHAIN := go$(shell sed -n 's/^go //p' go.mod)
export CGO_ENABLED := 0

# This overrides a -buildvcs=false in GOFLAGS, so that wug version names the commit.
STAMP = -buildvcs=auto

MODULES = $(dir $(shell find . -name go.mod -not -path '*/testdata/*'))

# bin/wug is phony too: go knows what is out of date, and so does wug.
.PHONY: figures howell bin/wug install dist test bench lint

figures: bin/wug
	bin/wug run experiments/tourigny2010

howell: bin/wug
	bin/wug run experiments/howell2001

bin/wug:
	go build $(STAMP) -o $@ ./cmd/wug

install:
	go install $(STAMP) ./cmd/wug

dist:
	go run ./internal/dist

# Tests build and run wug, and the cache of go test cannot see that it changed.
test:
	go test -count=1 -timeout 30m ./...

bench:
	go run ./internal/bench

lint:
	for module in $(MODULES); do (cd $$module && go vet ./... && golangci-lint run ./...) || exit; done
