version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - makezero
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports go one way: each folder lists the folders of this module that it may use.
    depguard:
      rules:
        diag:
          list-mode: lax
          files: ["${config-path}/diag/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
        library:
          list-mode: lax
          files: ["${config-path}/library/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/library
        base:
          list-mode: lax
          files: ["${config-path}/internal/base/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
        model:
          list-mode: lax
          files: ["${config-path}/internal/model/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
        load:
          list-mode: lax
          files: ["${config-path}/internal/load/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/load
        normal:
          list-mode: lax
          files: ["${config-path}/normal/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/load
            - github.com/partitura/partitura/normal
        parser:
          list-mode: lax
          files: ["${config-path}/parser/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/load
            - github.com/partitura/partitura/normal
            - github.com/partitura/partitura/parser
        puccini:
          list-mode: lax
          files: ["${config-path}/internal/puccini/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/puccini
        clout:
          list-mode: lax
          files: ["${config-path}/clout/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
        script:
          list-mode: lax
          files: ["${config-path}/internal/script/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
            - github.com/partitura/partitura/internal/script
        js:
          list-mode: lax
          files: ["${config-path}/js/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
            - github.com/partitura/partitura/internal/script
            - github.com/partitura/partitura/js
        compiler:
          list-mode: lax
          files: ["${config-path}/compiler/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/load
            - github.com/partitura/partitura/normal
            - github.com/partitura/partitura/parser
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
            - github.com/partitura/partitura/internal/script
            - github.com/partitura/partitura/js
            - github.com/partitura/partitura/compiler
        run:
          list-mode: lax
          files: ["${config-path}/internal/run/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/load
            - github.com/partitura/partitura/normal
            - github.com/partitura/partitura/parser
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
            - github.com/partitura/partitura/internal/script
            - github.com/partitura/partitura/js
            - github.com/partitura/partitura/compiler
            - github.com/partitura/partitura/internal/run
        tools:
          list-mode: lax
          files: ["${config-path}/internal/tools/**", "!$test"]
          deny: [{pkg: github.com/partitura/partitura/, desc: see docs/architecture.md}]
          allow:
            - github.com/partitura/partitura/diag
            - github.com/partitura/partitura/library
            - github.com/partitura/partitura/internal/base
            - github.com/partitura/partitura/internal/model
            - github.com/partitura/partitura/internal/load
            - github.com/partitura/partitura/normal
            - github.com/partitura/partitura/parser
            - github.com/partitura/partitura/internal/puccini
            - github.com/partitura/partitura/clout
            - github.com/partitura/partitura/internal/script
            - github.com/partitura/partitura/js
            - github.com/partitura/partitura/compiler
            - github.com/partitura/partitura/internal/run
            - github.com/partitura/partitura/internal/tools
    nolintlint:
      allow-unused: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
