dlt_landing:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: dlt_landing.duckdb
