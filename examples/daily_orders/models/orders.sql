{{ config(
    materialized='dedup_merge',
    unique_key=['shop', 'order_id'],
    meta={
        'dedup_recency': 'updated_at',
        'dedup_on_absence': 'tombstone',
        'dedup_absent_allowance': 1,
        'dedup_change_log_runs': 5,
        'dedup_history': true
    }
) }}

select
    shop,
    order_id,
    status,
    amount,
    updated_at
from read_csv('days/{{ var("day") }}.csv')
