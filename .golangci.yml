version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, gosec, misspell, nilerr, nolintlint, revive, unconvert]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      mode: restricted
    # Imports run one way; docs/architecture.md has the picture.
    depguard:
      rules:
        floor-ops:
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
        floor-graphql:
          files: ["${base-path}/resolvers/**", "${base-path}/loaders/**", "${base-path}/graph/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
        floor-api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
        floor-view:
          files: ["**/internal/view/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
        floor-feature:
          files: ["**/internal/feature/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/view, desc: it is on a higher floor }
        floor-store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/view, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/feature, desc: it is on a higher floor }
        floor-cache-and-ent:
          files: ["${base-path}/cache/**", "${base-path}/ent/**", "!${base-path}/ent/migrations/plan/**", "!${base-path}/ent/migrations/vschema/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/view, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/feature, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/store, desc: it is on a higher floor }
        floor-model:
          files: ["**/internal/model/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/view, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/feature, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/store, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/cache, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/ent, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/privacy, desc: it is on a higher floor }
        floor-base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/internal/app, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/ops, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/resolvers, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/loaders, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/graph, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/api, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/view, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/feature, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/store, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/cache, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/ent, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/privacy, desc: it is on a higher floor }
            - { pkg: github.com/kith/kith/internal/model, desc: it is on a higher floor }
        api-reaches-no-store:
          files: ["**/resolvers/**", "**/loaders/**", "**/graph/**", "**/internal/api/httpapi/**", "!$test"]
          deny:
            - { pkg: github.com/kith/kith/ent, desc: reads go through internal/view }
            - { pkg: github.com/kith/kith/cache, desc: reads go through internal/view }
            - { pkg: github.com/kith/kith/internal/store/shard, desc: reads go through internal/view }
            - { pkg: entgo.io, desc: reads go through internal/view }
            - { pkg: database/sql, desc: reads go through internal/view }
            - { pkg: github.com/go-sql-driver, desc: reads go through internal/view }
            - { pkg: github.com/redis, desc: reads go through internal/view }
            - { pkg: modernc.org, desc: reads go through internal/view }
        privacy-is-pure:
          files: ["**/internal/privacy/**", "!$test"]
          list-mode: strict
          allow:
            - time
            - github.com/kith/kith/internal/base/id
            - github.com/kith/kith/internal/model
  exclusions:
    generated: strict
    rules:
      # These methods are fields of the API, which schema.graphqls describes.
      - path: ^(internal/view|resolvers)/
        linters: [revive]
        text: "exported: exported method"
      # Tests and the benchmark run programs and open files that they chose, and need no secret randomness.
      - path: ^(test|bench)/|_test\.go$
        linters: [gosec]
        text: "G(115|204|304|404)"
      # Their helpers close each response when the test ends, which this linter cannot follow.
      - path: _test\.go$
        linters: [bodyclose]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
