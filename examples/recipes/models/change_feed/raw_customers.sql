select * from {{ ref('customer_events') }}
where arrived_on <= date '{{ var("today") }}'
