# Use this through .ci/release, which adds a build for each program under cmd/.
version: 2
project_name: partitura

archives:
  - name_template: "partitura_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs/**/*
      - examples/**/*
      - src: bin/release/completions/*
        dst: completions
      - src: bin/release/man/*
        dst: man/man1

checksum:
  name_template: checksums.txt

release:
  draft: true
