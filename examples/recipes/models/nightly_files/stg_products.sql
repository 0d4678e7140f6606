{{ config(
    materialized='dedup_merge',
    unique_key='sku',
    meta={
        'dedup_extracted_at': 'file_date',
        'dedup_batch_only_columns': 'file_date',
        'dedup_on_absence': 'tombstone',
        'dedup_changed_at_column': 'changed_at'
    }
) }}

select * from {{ ref('raw_products') }}
