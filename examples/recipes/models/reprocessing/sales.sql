{{ config(materialized='table') }}

with recorded as (
    select * from {{ ref('sale_records') }}
    where recorded_on <= date '{{ var("today") }}'
)

{{ dedup_merge.latest_per_key('recorded', 'sale_id', 'recorded_on') }}
