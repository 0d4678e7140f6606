"""dedup_force lifts what was asked, and no more."""

from harness import advised_vars, assert_says, only, smoke, thorough

HUNDRED = [(number, 1, "a") for number in range(100)]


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
