select
    status,
    _valid_from,
    _valid_to
from {{ dedup_merge.history(ref('orders')) }}
where shop = 'north' and order_id = 2
order by _valid_from
