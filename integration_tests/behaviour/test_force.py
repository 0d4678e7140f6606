"""dedup_force lifts what was asked, and no more."""

import pytest

from harness import advised_vars, assert_says, only, smoke, thorough, transactional

HUNDRED = [(number, 1, "a") for number in range(100)]
DATED = "id, s varchar, day date"


@smoke
def test_a_bare_name_lifts_the_first_guard_and_no_second(project):
    orders = project.model(recency="v", on_absence="delete")
    orders.load(HUNDRED)
    orders.configure(recency=["v", "id"])
    orders.refuses([], saying=["dedup_recency changed", "--vars '{dedup_force: {orders: [settings]}}'"])
    for force in (["orders"], {"orders": ["settings"]}):
        orders.refuses([], saying=["lifts the guard settings", "the batch is empty", "guard brake"], dedup_force=force)
    assert advised_vars(orders.last.output) == "{dedup_force: {orders: [settings, brake]}}"
    assert orders.force_as_advised("--warn-error") == {"deleted": 100}
    assert_says(orders.last.output, ["lifts the guard settings", "lifts the guard brake", "removes all 100 of them"])


@transactional
def test_guards_that_object_together_are_advised_together(project):
    orders = project.model(on_absence="delete", limits={"deleted": {"max": 5}}, row_checks={"positive": "v > 0"})
    orders.load(HUNDRED)
    orders.refuses(HUNDRED[:9], saying="guard limits", dedup_force=["orders"])
    orders.refuses(HUNDRED[:9], saying="guard brake", dedup_force={"orders": ["limits", "future"]})
    orders.refuses([(1, 0, "a")], saying="dedup_row_checks.positive", dedup_force={"orders": ["brake", "limits"]})
    orders.send(HUNDRED[:9])
    orders.run(dedup_plan=True)
    assert advised_vars(orders.last.output) == "{dedup_force: {orders: [brake, limits]}}"
    assert orders.force_as_advised() == {"deleted": 91, "unchanged": 9}


@only("duckdb")
@thorough
def test_the_var_is_read_as_people_type_it(project):
    orders = project.model(on_absence="delete")
    orders.load(HUNDRED)
    orders.send([])
    lifting = [
        "orders",
        "customers, Orders",
        {"orders": None},
        {"orders": True},
        {" ORDERS": "Brake"},
        {"orders": "Lost State, 'brake'"},
        ["customers", {"orders": ["brake"]}],
        "{orders: [brake]}",
    ]
    for force in [*lifting, {"orders": []}, {"orders": False}, {"customers": ["brake"]}, ["brake"]]:
        orders.run(dedup_plan=True, dedup_force=force)
        assert ("No check would refuse the run" in orders.last.output) == (force in lifting), force
    orders.refuses([], saying=["each guard of dedup_force", "Did you mean 'brake'?"], dedup_force={"orders": ["break"]})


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
