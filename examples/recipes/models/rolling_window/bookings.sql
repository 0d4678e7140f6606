{{ config(
    materialized='dedup_merge',
    unique_key='booking_id',
    full_refresh=false,
    meta={
        'dedup_on_absence': 'delete',
        'dedup_absence_where': "booked_on > date '{{ var('today') }}' - interval '7' day"
    }
) }}

select
    booking_id,
    booked_on,
    guests
from {{ ref('booking_responses') }}
where fetched_on = date '{{ var("today") }}'
