models:
  - name: stg_products
    data_tests:
      - dedup_merge.one_row_per_key
      - dedup_merge.delta_within:
          arguments: {deleted: {max: 100}}
      - dedup_merge.matches_source:
          arguments: {source: ref('raw_products'), sums: price}
