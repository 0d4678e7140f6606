{{ config(
    materialized='dedup_merge',
    unique_key='payment_id',
    meta={
        'dedup_recency': 'version',
        'dedup_quarantine_when': {
            'negative_amount': 'amount < 0',
            'unknown_order': "not exists (
                select 1 from {{ ref('orders') }} as orders
                where orders.order_id = dedup_row.order_id
            )"
        }
    }
) }}

-- depends_on: {{ ref('orders') }}
select * from {{ ref('payment_events') }}
where arrived_on = date '{{ var("today") }}'
