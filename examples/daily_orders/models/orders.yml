models:
  - name: orders
    data_tests:
      - dedup_merge.one_row_per_key
      - dedup_merge.history_is_sound
