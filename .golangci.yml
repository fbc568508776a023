version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - lll
    - nolintlint
    - unconvert
  settings:
    lll:
      line-length: 140
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A struct tag cannot be broken across lines.
      - linters: [lll]
        source: ' `json:".*"`$'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
