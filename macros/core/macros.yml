version: 2

macros:
  - name: is_incremental
    description: True when the model's table exists and the run is no full refresh.
