{{ config(
    materialized='dedup_merge',
    unique_key='order_id',
    meta={'dedup_on_absence': 'tombstone'}
) }}

select
    order_id,
    buyer
from {{ ref('order_extracts') }}
where extracted_on = date '{{ var("today") }}'
