name: dedup_merge
version: 0.3.0
config-version: 2
require-dbt-version: [">=1.10.0", "<2.0.0"]

# dbt builds each macro that it loads for each model of a project, so only the adapter in use is loaded.
macro-paths: [macros/lib, macros/core, macros/features, macros/commands, "macros/adapters/{{ target.type }}"]
model-paths: [models]
