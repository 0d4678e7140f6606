{{ config(
    materialized='dedup_merge',
    unique_key=['sold_on', 'product'],
    meta={
        'dedup_on_absence': 'delete',
        'dedup_absence_where': "sold_on >= date '{{ var('since') }}'",
        'dedup_change_log_runs': 3
    }
) }}

select
    sold_on,
    product,
    sum(amount) as revenue
from {{ ref('sales') }}
where sold_on >= date '{{ var("since") }}'
group by sold_on, product
