select
    shop,
    order_id,
    status,
    updated_at,
    _deleted_at is not null as is_deleted
from {{ ref('orders') }}
order by shop, order_id
