{{ config(
    materialized='dedup_merge',
    unique_key=['order_id', 'line_number'],
    meta={
        'dedup_recency': 'revision',
        'dedup_extracted_at': 'revision',
        'dedup_on_absence': 'delete',
        'dedup_absence_scope': 'order_id',
        'dedup_expire_when': "line_number is null or not exists (
            select 1 from {{ ref('orders') }} as orders
            where orders.order_id = dedup_row.order_id and orders._deleted_at is null
        )"
    }
) }}

with deliveries as (
    select * from {{ ref('line_deliveries') }} as lines
    where
        lines.arrived_on <= date '{{ var("today") }}'
        and lines.order_id in (
            select orders.order_id from {{ ref('orders') }} as orders
            where orders._deleted_at is null
        )
)

select
    order_id,
    line_number,
    revision,
    quantity
from deliveries
union distinct
select
    order_id,
    null as line_number,
    revision,
    null as quantity
from deliveries
