# `make test` needs only Go. The targets that need more say so.

.PHONY: build dist cross-compile example test test-quick test-race build-race test-cluster test-web soak mutants fuzz bench bench-capacity lint generate migration playground released

build:
	go build -o kith .

# Release archives in dist/. The version is the commit's tag, which Go also stamps into the binary.
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
dist:
	@.ci/dist $(PLATFORMS)

# Only checks that each platform compiles, which is quicker without optimising.
cross-compile:
	@for platform in $(PLATFORMS); do \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go build -gcflags='all=-N -l -dwarf=false' -o /dev/null . || exit 1; \
		echo "$$platform compiles."; \
	done

# The example app at http://localhost:5173, against `kith demo`. Needs Node.
example: build examples/web/node_modules
	cd examples/web && npm run --silent demo

# Every scenario runs on the embedded stores, and also on throwaway MariaDB and Redis
# servers if those are on the PATH. The last lines count the deployments that ran.
test:
	@report=$$(mktemp) && trap 'rm -f "$$report"' EXIT && \
	KITH_TEST_REPORT=$$report go test -count=1 -timeout 45m $(TESTFLAGS) $(or $(PACKAGES),./...) && \
	awk '{ embedded += $$1; mysql += $$2; redis += $$3 } END { \
		if (!NR) { print "These packages count no deployments. They skip a server that is not on the PATH."; exit } \
		absent = "NOT RUN. `make test` runs it when mariadbd and redis-server are on the PATH."; \
		print "Embedded stores: ran, in " embedded " deployments."; \
		print "MySQL: " (mysql ? "ran, in " mysql " deployments." : absent); \
		print "Redis: " (redis ? "ran, in " redis " deployments." : absent) }' "$$report"

# The same on the embedded stores alone, and with fewer repetitions: for use between edits.
# Many tests mostly wait, so more of them run side by side than a small machine has cores.
test-quick:
	@KITH_TEST_EMBEDDED_ONLY=1 $(MAKE) --no-print-directory test TESTFLAGS="-short -parallel 6 $(TESTFLAGS)"

# SQLite and its libc are C that was translated to Go, and watching them takes most of the detector's time. Their driver
# must stay watched: it shares generic code with Kith, and an unwatched copy of sync.Map causes false reports.
RACEFLAGS = -race $(foreach package,sqlite/lib libc memory,-gcflags='modernc.org/$(package)=-race=false')

# Needs a C compiler. The servers of test/faults are other processes, which the detector does not see.
test-race:
	@$(MAKE) --no-print-directory test TESTFLAGS="$(RACEFLAGS) -short -parallel 4" PACKAGES="$$(go list $(or $(PACKAGES),./...) | grep -v /test/faults | xargs)"

# Fills the build cache for test-race.
build-race:
	@go build $(RACEFLAGS) ./...

# Vitess, replicas, Sentinel, Cluster, Valkey, nginx and deploy/. Needs Linux and micromamba.
# PARTS=vitess runs one part; test/cluster/run names them.
test-cluster:
	@test/cluster/run $(PARTS)

# Needs Node, Chromium, ffmpeg, vips and sqlite3. With MariaDB and Redis, the example app also runs on two servers.
test-web: build web/node_modules examples/web/node_modules examples/backend/node_modules
	cd examples/web && npm run --silent build
	cd web && KITH_BINARY=$(CURDIR)/kith npm test

# Two tests on two backends share the operations, so all four have to run at once.
OPERATIONS ?= 100000
soak:
	KITH_SOAK_OPERATIONS=$(OPERATIONS) go test -count=1 -timeout 0 -parallel 4 -v -run AgreeWithTheModel ./test/model

# Breaks one rule at a time, and fails unless the model test notices.
mutants:
	go run ./test/model/mutants

FUZZTIME ?= 20s
fuzz:
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package || exit 1; \
		done; \
	done

# Needs Linux, MariaDB, Redis, PostgreSQL and Node 22. See docs/performance.md.
bench: build bench/peer/node_modules
	go run ./bench $(BENCHFLAGS)

# Needs Linux, MariaDB and Redis. See docs/scaling.md.
bench-capacity: build
	go run ./bench/capacity $(BENCHFLAGS)

# Needs golangci-lint and Node.
lint: web/node_modules examples/web/node_modules examples/backend/node_modules
	go vet -tags cluster ./...
	golangci-lint run --build-tags cluster
	cd web && npm run --silent lint && npm run --silent typecheck
	cd examples/web && npm run --silent lint
	cd examples/backend && npm run --silent lint
	cd bench/peer && ../../web/node_modules/.bin/eslint --config ../../web/eslint.config.js --global process,Buffer,console server.mjs

generate:
	go run ./ent/generate
	go run ./ent/migrations/vschema
	go run ./graph/generate
	go run ./internal/app/usage/reference > docs/configuration.md

# Records a released commit's schema and data in a new folder of test/released, with that commit's
# binary. Later versions are tested against it. Needs MariaDB and Redis.
released:
	@test ! -e test/released/$(or $(COMMIT),$(error name the released COMMIT)) || { echo "$(COMMIT) is recorded already." >&2; exit 1; }
	source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $(COMMIT) | tar -x -C "$$source" && \
	KITH_TEST_REQUIRE_SERVERS=1 go test -count=1 -timeout 30m ./test/faults -run TestReleaseCanBeRecorded -checkout "$$source" -record ../released/$(COMMIT)

# Needs MariaDB. Writes nothing if the migrations already match ent/schema.
migration:
	go run ./ent/migrations/plan $(or $(NAME),$(error give the migration a NAME))

# Needs Node. The bundles of the playground and the console are committed, so that building Kith does not.
playground: web/node_modules
	cd web && npm run --silent build

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund --loglevel=error
	@touch $@
