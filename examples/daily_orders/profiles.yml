daily_orders:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: daily_orders.duckdb
