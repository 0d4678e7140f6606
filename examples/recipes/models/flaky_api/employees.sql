{{ config(
    materialized='dedup_merge',
    unique_key='employee_id',
    meta={
        'dedup_extracted_at': 'fetched_on',
        'dedup_batch_only_columns': 'fetched_on',
        'dedup_on_absence': 'delete',
        'dedup_absence_grace_hours': 20
    }
) }}

select * from {{ ref('employee_responses') }}
where fetched_on = date '{{ var("today") }}'
