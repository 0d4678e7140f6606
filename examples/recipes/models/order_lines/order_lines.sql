{{ config(
    materialized='dedup_merge',
    unique_key=['order_id', 'line_number'],
    meta={
        'dedup_recency': 'revision',
        'dedup_on_absence': 'delete',
        'dedup_absence_scope': 'order_id',
        'dedup_expire_when': "not exists (
            select 1 from {{ ref('orders') }} as orders
            where orders.order_id = dedup_row.order_id and orders._deleted_at is null
        )"
    }
) }}

-- depends_on: {{ ref('orders') }}
select
    order_id,
    line_number,
    revision,
    quantity
from {{ ref('line_deliveries') }}
where arrived_on = date '{{ var("today") }}'
