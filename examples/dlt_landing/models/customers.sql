{{ config(
    materialized='dedup_merge',
    unique_key='id',
    on_schema_change='append_new_columns',
    meta={
        'dedup_extracted_at': 'load_time',
        'dedup_batch_only_columns': ['load_time', '_dlt_load_id', '_dlt_id'],
        'dedup_on_absence': 'delete'
    }
) }}

with landed as (
    select
        *,
        cast(_dlt_load_id as decimal(18, 7)) as load_time
    from {{ source('raw', 'customers') }}
    where _dlt_load_id in (select load_id from {{ source('raw', '_dlt_loads') }} where status = 0)
)

select * from landed
where {{ dedup_merge.new_since('load_time') }}
