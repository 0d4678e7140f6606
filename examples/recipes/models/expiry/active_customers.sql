{{ config(
    materialized='dedup_merge',
    unique_key='customer_id',
    meta={
        'dedup_expire_when': "not exists (
            select 1 from {{ ref('purchases') }} as purchases
            where purchases.customer_id = dedup_row.customer_id
                and purchases.purchased_on
                    between date '{{ var('today') }}' - interval '90' day and date '{{ var('today') }}'
        )"
    }
) }}

-- depends_on: {{ ref('purchases') }}
select * from {{ ref('signups') }}
