{{ config(
    materialized='dedup_merge',
    unique_key='contact_key',
    meta={'dedup_recency': 'submitted_on'}
) }}

select
    {{ dedup_merge.hash_columns(['email', 'company'], normalize=true) }} as contact_key,
    email,
    company,
    phone,
    submitted_on
from {{ ref('contact_forms') }}
where submitted_on = date '{{ var("today") }}'
