VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
NEWEST_POSTGRES ?= $(or $(shell .ci/newest-postgres),$(error The newest PostgreSQL is missing))

.PHONY: run build dist test test-newest chaos bench upgrade-dump generate lint lint-scripts need-postgres need-node need-test-tools

run: need-postgres build
	@exec bin/sluice serve

build:
	go build -ldflags '-X main.version=$(VERSION)' -o bin/sluice ./web/cmd/sluice

dist:
	@.ci/dist '$(VERSION)' '$(DIST)' $(PLATFORMS)

# The end-to-end tests build the binary themselves, which Go's test cache cannot see.
test: need-postgres need-test-tools
	go test -count=1 -vet=off -timeout 30m ./...

# ONLY names one scenario.
bench: need-postgres
	go test ./web/e2e -run '^$$' -bench 'Targets/$(ONLY)' -benchtime 1x -timeout 60m

# Stores this release: its data, which every later one must open, and what it offers, which they must keep.
# The checksums come last, since they cover the rest.
upgrade-dump: need-postgres
	$(if $(RELEASE),,$(error Name the release: make upgrade-dump RELEASE=v1.2))
	$(if $(wildcard web/e2e/testdata/releases/$(RELEASE)/checksums.txt),$(error $(RELEASE) is stored already, and never changes))
	go test ./web/e2e -count=1 -run '^TestStoredReleases' -store-release '$(RELEASE)'
	go test ./web/e2e ./web/cmd/sluice -count=1 -run '^TestReleased.*UpgradeStep$$' -store-surface '$(RELEASE)'
	go test ./web/internal/releasetest -count=1 -run '^TestReleasedFiles' -store-surface '$(RELEASE)'

# The chaos test at length, and then the slow tests on real parts. SEED=N repeats the faults of an earlier run.
chaos: need-postgres need-test-tools
	go test ./web/e2e -count=1 -v -timeout 2h -run '^TestChaos' -chaos.seed=$(or $(SEED),0) \
		-chaos.deliveries=100000 -chaos.kills=100 -chaos.subscribers=5000 -chaos.rate=1000
	go test ./web/e2e -tags chaos -count=1 -v -run '^TestReal' -newest-postgres '$(NEWEST_POSTGRES)'
	PATH='$(NEWEST_POSTGRES)':$$PATH go test ./web/e2e -count=1 -run '^Test(Chaos|Failover|StoredReleases)'

# The tests take the newest PostgreSQL that they find.
test-newest:
	PATH='$(NEWEST_POSTGRES)':$$PATH $(MAKE) test

generate:
	go tool templ generate

lint:
	golangci-lint run

lint-scripts: need-node
	@.ci/scripts/check

need-node:
	@.ci/need node

need-postgres:
	@[ -n "$$SLUICE_DATABASE_URL" ] && [ "$(MAKECMDGOALS)" = run ] || .ci/need postgres

# Tests drive a browser, connect through a pooler, run the scripts in docs/, and install from a git URL.
need-test-tools:
	@for program in chromium pgbouncer curl jq git; do .ci/need $$program || exit; done
