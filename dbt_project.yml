name: dedup_merge
version: 0.3.0
config-version: 2
require-dbt-version: [">=1.10.0", "<2.0.0"]

macro-paths:
  - macros/api
  - macros/base
  - macros/checks
  - macros/engine
  - macros/layout
  - macros/rules
  - macros/session
  - macros/settings
  - macros/state
  - macros/steps
  - macros/table
  - "macros/adapters/{{ target.type }}"
model-paths: [models]
test-paths: [tests]
