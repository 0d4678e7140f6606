"""`dedup_limits` bounds the counts of a run."""

from harness import smoke, thorough, transactional


def rows(numbers, v=1, s="a"):
    return [(number, v, s) for number in numbers]


@smoke
def test_limits_bound_the_counts_after_the_first_load(project):
    limits = {"deleted": {"max": 1}, "updated": {"max_fraction": 0.25}, "inserted": {"min": 1, "max": 2}}
    sales = project.model("id, amount", on_absence="delete", limits=limits)
    sales.load([(1, 0), (2, 0), (3, 0), (4, 0)])
    sales.refuses(
        [(1, 1), (2, 1)],
        saying=[
            "deleted is 2, above its max of 1. Nothing was written. For example: (id=3), (id=4)",
            "updated is 2, above its max_fraction of 0.25 of the 4 live rows",
            "inserted is 0, below its min of 1",
            "That loads the batch as it is, which removes 2 rows",
        ],
    )
    assert sales.load([(1, 1), (2, 0), (3, 0), (5, 0)]) == {"inserted": 1, "updated": 1, "deleted": 1, "unchanged": 2}
    assert sales.load([(1, 1)], dedup_force=["orders"]) == {"deleted": 3, "unchanged": 1}


@smoke
@thorough
def test_expiry_from_an_empty_source_is_refused_unless_a_limit_takes_the_brakes_place(project):
    orders = project.model(expire_when="id not in (select id from $schema.batch_0)")
    orders.load(rows(range(100)))
    orders.refuses([], saying="the batch is empty, so 100 of 100 live keys (100%) have expired")
    orders.configure(limits={"deleted": {"min": 0}})
    orders.refuses(rows(range(60)), saying=["40 of 100 live keys (40%) have expired", "{deleted: {max: 40}}"])
    orders.configure(limits={"deleted": {"max": 40}})
    assert orders.run() == {"deleted": 40, "unchanged": 60}
    orders.configure(limits=None)
    orders.refuses(rows(range(5)), saying="55 of 60")
    assert orders.force_as_advised() == {"deleted": 55, "unchanged": 5}
    orders.refuses([], saying="5 of 5")


@transactional
def test_limits_as_people_type_them(project):
    orders = project.model(on_absence="delete", limits={"Deleted": {"MAX": "1"}})
    orders.load([(n, 1, "a") for n in range(4)])
    orders.refuses([(0, 1, "a"), (1, 1, "a")], saying="dedup_limits: deleted is 2")
    assert orders.load([(n, 1, "a") for n in range(3)]) == {"deleted": 1, "unchanged": 3}
