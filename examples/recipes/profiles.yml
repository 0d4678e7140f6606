recipes:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: recipes.duckdb
