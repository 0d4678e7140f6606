{{ config(
    materialized='dedup_merge',
    unique_key='id',
    meta={
        'dedup_recency': 'lsn',
        'dedup_delete_when': "op = 'd'",
        'dedup_batch_only_columns': 'op',
        'dedup_fill_nulls': 'biography'
    }
) }}

select
    id,
    lsn,
    op,
    email,
    nullif(biography, '__debezium_unavailable_value') as biography
from {{ ref('customer_events') }}
where
    arrived_on <= date '{{ var("today") }}'
    and {{ dedup_merge.new_since('lsn', lookback=3) }}
