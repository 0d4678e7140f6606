"""Whatever its SELECT, a follower equals a rebuild. One that is local recomputes only a part."""

import pytest

from harness import thorough
from selects import (
    PARTS,
    SHOPS,
    Select,
    Shop,
    assert_follows_what_is_local,
    change_their_other_ends,
    tie_a_few_orders_together,
)


@pytest.mark.parametrize("kind", PARTS)
@thorough
def test_each_part_alone(project, kind):
    ways = [False, True] if kind == "join" else [False]
    shop = Shop(project, [Select(**{kind: name}, through_cte=way) for name in PARTS[kind] for way in ways], SHOPS)
    shop.follow()
    tie_a_few_orders_together(shop)
    assert_follows_what_is_local(shop)
    change_their_other_ends(shop)
    reasons = assert_follows_what_is_local(shop)
    assert [select for select, reason in reasons.items() if not select.is_local and not reason] == []
