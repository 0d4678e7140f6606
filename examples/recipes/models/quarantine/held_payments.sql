select
    payment_id,
    amount,
    _dedup_rules,
    _dedup_first_seen
from {{ dedup_merge.quarantine(ref('payments')) }}
