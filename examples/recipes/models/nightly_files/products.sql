select
    sku,
    title,
    price
from {{ ref('stg_products') }}
where _deleted_at is null
