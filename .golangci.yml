version: "2"

run:
  allow-parallel-runners: true
  build-tags: [chaos]

linters:
  default: standard
  disable: [govet] # .ci/run runs go vet itself.
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # web -> handlers -> views or sender -> models. The order within models is in models/layers_test.go.
    # Tests are exempt: they need dbtest, the simulator and the layers above.
    depguard:
      rules:
        handlers:
          files: ["${base-path}/handlers/**", "!$test"]
          deny:
            - pkg: example.com/sluice/web
            - pkg: gorm.io
            - pkg: github.com/jackc/pgx
        views:
          files: ["${base-path}/views/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/sluice/views/parts
            - example.com/sluice/views/ui
          deny:
            - pkg: example.com/sluice/views
              desc: a subject imports only parts and ui
            - pkg: example.com/sluice/web
            - pkg: example.com/sluice/handlers
            - pkg: example.com/sluice/sender
            - pkg: github.com/labstack/echo
            - pkg: gorm.io
        sender:
          files: ["${base-path}/sender/**", "!$test"]
          deny:
            - pkg: example.com/sluice/web
            - pkg: example.com/sluice/handlers
            - pkg: example.com/sluice/views
            - pkg: github.com/labstack/echo
        models:
          files: ["${base-path}/models/**", "!$test"]
          deny:
            - pkg: example.com/sluice/web
            - pkg: example.com/sluice/handlers
            - pkg: example.com/sluice/views
            - pkg: example.com/sluice/sender
            - pkg: github.com/labstack/echo
            - pkg: github.com/PaulSonOfLars/gotgbot
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G104 # errcheck's job
        - G404 # math/rand serves jitter and simulation; secrets use crypto/rand
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005: errors that people read are sentences, and begin with names such as Telegram.
      checks: [all, -ST1005]
    testifylint:
      disable: [require-error, float-compare]

  exclusions:
    presets: [common-false-positives, std-error-handling]
    rules:
      - path: _test\.go$
        linters: [gosec, unparam]

formatters:
  enable: [goimports]
  settings:
    goimports:
      local-prefixes: [example.com/sluice]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
