"""What the core's guards do to a history, and what forcing them does."""

import pytest

from harness import assert_says, thorough, transactional

DATED = "id, s varchar, day date"


@transactional
@thorough
@pytest.mark.parametrize(
    ("change", "saying"),
    [({"history": False}, "dedup_history is no longer set"), ({"key": "id"}, "a key that loses a column")],
)
def test_a_history_goes_only_if_its_guard_is_named(project, change, saying):
    orders = project.model(DATED, key=["id", "s"], recency="day", history=True)
    orders.load([(1, "a", "2026-03-01")])
    orders.configure(**change)
    orders.refuses([(1, "a", "2026-03-02")], saying=[saying, "drops the whole history"], dedup_force=["orders"])
    assert orders.force_as_advised() == {"updated": 1}
    assert_says(orders.last.output, "lifts the guard history")


@transactional
def test_a_bare_name_does_not_refresh_a_history(project):
    orders = project.model(DATED, recency="day", history=True)
    orders.load([(1, "a", "2026-03-01")])
    assert orders.load([(1, "b", "2026-03-02")], "--full-refresh", dedup_force=["orders"]) == {"updated": 1}
    assert_says(orders.last.output, "add --vars '{dedup_force: {orders: [history]}}'")
    assert len(orders.intervals()) == 2
    assert orders.run("--full-refresh", dedup_force={"orders": ["history"]}) == {"inserted": 1}
    assert len(orders.intervals()) == 1


@transactional
@thorough
def test_a_delete_from_the_future_is_got_past_once_and_the_history_follows(project):
    orders = project.model("id, s varchar, day date", recency="day", delete_when="s = 'gone'", history=True)
    orders.describe(data_tests=["dedup_merge.history_is_sound"])
    orders.load([(1, "new", "2026-03-01"), (2, "typo", "2062-03-01")])
    orders.load([(1, "gone", "2062-03-02")])
    orders.refuses([(1, "back", "2026-03-03"), (2, "paid", "2026-03-03")], saying="stale in 2 keys")
    assert orders.force_as_advised() == {"inserted": 1, "updated": 1}
    project.passes("test")
    assert orders.load([(1, "gone", "2026-03-05"), (2, "sent", "2026-03-04")]) == {"deleted": 1, "updated": 1}
    assert orders.load([(1, "late", "2026-03-04")]) == {"stale": 1}
    project.passes("test")
