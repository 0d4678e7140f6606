{{ config(
    materialized='dedup_merge',
    unique_key='id',
    meta={
        'dedup_recency': 'lsn',
        'dedup_delete_when': "op = 'd'",
        'dedup_batch_only_columns': 'op',
        'dedup_ignore_changes_in': 'arrived_on',
        'dedup_unsent_values': {'biography': '__debezium_unavailable_value'},
        'dedup_expire_when': "lsn < (
            select max(events.lsn) from {{ ref('raw_customers') }} as events
            where events.op = 't'
        )"
    }
) }}

select
    id,
    lsn,
    op,
    arrived_on,
    email,
    biography
from {{ ref('raw_customers') }}
where
    op <> 't'
    and {{ dedup_merge.new_since('arrived_on', lookback=1) }}
