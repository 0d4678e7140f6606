name: dedup_merge
version: 0.3.0
config-version: 2
require-dbt-version: [">=1.10.0", "<3.0.0"]

# dbt builds each macro that it loads for each model of a project, so only the adapter in use is loaded,
# and the protocol only where no transaction lasts through a run.
macro-paths:
  - macros/lib
  - macros/core
  - macros/features
  - macros/commands
  - "macros/adapters/{{ target.type }}"
  - "macros/{{ 'unused' if target.type in ['duckdb', 'postgres'] and dbt_version < '2' else 'protocol' }}"
model-paths: [models]
