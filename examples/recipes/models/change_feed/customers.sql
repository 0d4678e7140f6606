{{ config(
    materialized='dedup_merge',
    unique_key='id',
    meta={
        'dedup_recency': 'lsn',
        'dedup_delete_when': "op = 'd'",
        'dedup_batch_only_columns': 'op',
        'dedup_ignore_changes_in': 'arrived_on',
        'dedup_unsent_values': {'biography': '__debezium_unavailable_value'}
    }
) }}

with events as (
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
),

known as (
    select
        id,
        lsn
    from events
    {% if dedup_merge.is_incremental() %}
        union all
        select
            id,
            lsn
        from {{ this }}
    {% endif %}
)

select * from events
union all
select
    known.id,
    truncates.lsn,
    'd' as op,
    truncates.arrived_on,
    null as email,
    null as biography
from {{ ref('raw_customers') }} as truncates
inner join known on truncates.lsn > known.lsn
where truncates.op = 't'
