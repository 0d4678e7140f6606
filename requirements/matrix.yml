# What `make matrix` runs. Each row replaces some of the versions in dev.txt; `make test` covers those.
oldest:
  engines: [duckdb, postgres]
  postgres: "14"
  packages: [dbt-core==1.10.23, dbt-duckdb==1.10.0, dbt-postgres==1.10.0, duckdb==1.4.4]
previous:
  engines: [duckdb]
  packages: [dbt-core==1.11.16, dbt-duckdb==1.12.0, dbt-postgres==1.11.0, duckdb==2.0.1]
newest:
  engines: [duckdb, postgres]
  postgres: "18"
  packages: [dbt-core==1.12.8, dbt-duckdb==1.12.0, dbt-postgres==1.11.0, duckdb==2.0.1]
ducklake:
  engines: [ducklake]
  packages: [dbt-core==1.11.16, dbt-duckdb==1.12.0, duckdb==1.5.5, duckdb-extension-ducklake==1.5.5]
  with_examples: true
v2:
  # dbt 1 builds the tables of earlier releases. DuckDB 1.5.1 has an optimizer fault that our SQL meets.
  engines: [duckdb]
  packages: [dbt-core==1.11.16, dbt-duckdb==1.12.0, dbt-postgres==1.11.0, duckdb==1.4.3]
  dbt_v2: dbt-core==2.0.0a4
  libduckdb: 1.4.3
  with_examples: true
