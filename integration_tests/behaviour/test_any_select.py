"""Whatever its SELECT, a follower equals a rebuild. One that is local recomputes only a part."""

from random import Random

import pytest

from harness import thorough
from histories import SEED
from selects import PARTS, SHOPS, Select, Shop

LARGE = 24000


def tie_a_few_orders_together(shop):
    """Order 7 has a parent that is yet to come, 8 an unknown shop, 9 none, and 10 one in capitals."""
    shop.edit(
        parent={6: 11, 7: shop.size},
        shop={8: "'unknown'", 9: "null", 10: "'S12'"},
        email={13: 14},
        seller={15: "'s16'"},
        v={17: 950},
    )


def change_their_other_ends(shop):
    shop.edit(size=shop.size + 1, v={11: 0, 8: -1, 12: 800, 14: -1, 3: 500, 18: 2})
    shop.rate(16, 3)


def assert_follows_what_is_local(shop):
    reasons = shop.follow()
    assert {select: reason for select, reason in reasons.items() if select.is_local and reason} == {}
    return reasons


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


@pytest.mark.parametrize("first_size", [0, 3, LARGE])
@thorough
def test_selects_made_from_parts(project, engine, first_size):
    random = Random(f"{SEED} selects {first_size}")
    drawn = [Select.drawn(random) for _ in range(4 if engine == "trino" else 10)]
    shop = Shop(project, [Select(shape="ranks"), *drawn], first_size)
    shop.follow()
    shop.edit(size=LARGE)
    assert_follows_what_is_local(shop)
    for change in (tie_a_few_orders_together, change_their_other_ends):
        change(shop)
        assert_follows_what_is_local(shop)

    moved, revalued = random.sample(range(20), 3), random.sample(range(20), 3)
    shop.edit(shop={n: random.choice(["null", "'s1'", "'new'"]) for n in moved}, v=dict.fromkeys(revalued, -1))
    assert_follows_what_is_local(shop)
    shop.fees.load([(1, 2)])
    project.passes("run", "-s", "rates", variables={"rate": 2})
    shop.follow()
