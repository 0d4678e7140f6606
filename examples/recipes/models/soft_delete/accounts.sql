{{ config(
    materialized='dedup_merge',
    unique_key='account_id',
    meta={
        'dedup_recency': ['updated_at', 'arrived_on'],
        'dedup_delete_when': 'is_deleted',
        'dedup_batch_only_columns': 'is_deleted',
        'dedup_ignore_changes_in': 'arrived_on'
    }
) }}

select * from {{ ref('account_changes') }}
where arrived_on <= date '{{ var("today") }}'
