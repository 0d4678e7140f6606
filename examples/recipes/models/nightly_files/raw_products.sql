-- Stands in for the append-only table that a loader fills each night.
select * from {{ ref('product_files') }}
where file_date <= date '{{ var("today") }}'
