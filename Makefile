VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

.PHONY: run build test generate lint need-postgres need-chromium

run: need-postgres build
	@exec bin/sluice serve

build:
	go build -ldflags '-X main.version=$(VERSION)' -o bin/sluice ./web/cmd/sluice

# The end-to-end tests build the binary themselves, which Go's test cache cannot see.
test: need-postgres need-chromium
	go test -count=1 ./...

generate:
	go tool templ generate

lint:
	golangci-lint run

need-postgres:
	@[ -n "$$SLUICE_DATABASE_URL" ] && [ "$(MAKECMDGOALS)" = run ] || .ci/need postgres

need-chromium:
	@.ci/need chromium
