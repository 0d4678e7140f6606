"""A history is read through its index. Plans are checked, not times."""

import pytest

from harness import only, thorough
from plans import nodes, postgres_plans

KEY = ["shop", "id"]


@only("postgres")
@pytest.mark.parametrize("versions", [100_000, pytest.param(10_000_000, marks=thorough)])
def test_one_keys_history_is_read_through_an_index(project, versions):
    keys = 10000
    orders = project.model(key=KEY, recency="day", history=True)
    rows = "select n % 7 as shop, n as id, date '2020-01-01' + {} as day, {} as v from generate_series(1, {}) as n"
    orders.load(rows.format(0, 0, keys))
    own = "_dedup_kind, _dedup_ordinal, _dedup_happened_at, _dedup_is_supplied, _dedup_added_in, _dedup_run_number"
    project.sql(
        f"insert into $schema.orders__dedup_history ({own}, shop, id, day, v)"
        " select 'version', 10000 - age, day - age, false, 1, 1, shop, id, day - age, age"
        f" from $schema.orders cross join generate_series(1, {versions // keys - 1}) as age order by id"
    )
    project.sql("analyze $schema.orders__dedup_history")

    def ways(plans):
        return {node["Node Type"] for node in plans if node.get("Relation Name") == "orders__dedup_history"}

    history, as_of = project.relations_of([("history", orders), ("as_of", orders, "2019-12-31")])
    for relation, expected in {history: versions // keys, as_of: 1}.items():
        query = f"select * from {relation} as versions where shop = 1 and id = 8"
        assert len(project.sql(query)) == expected
        [([plan],)] = project.sql(f"explain (format json) {query}")
        assert ways(nodes(plan["Plan"], "Plans")) in ({"Index Scan"}, {"Bitmap Heap Scan"})

    orders.configure(config={"post_hook": "select * from no_such_table"})
    orders.send(rows.format(1, 1, 20))
    plans = [node for node in postgres_plans(project, analyze=True) if node["Node Type"] != "ModifyTable"]
    assert ways(plans) <= {"Index Scan", "Index Only Scan", "Bitmap Heap Scan"}
    reads = [node for node in plans if node.get("Relation Name") == "orders__dedup_history"]
    rows_read = [(node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"] for node in reads]
    assert sum(rows_read) == 20


@only("postgres")
def test_a_history_that_has_lost_its_index_is_not_probed_and_gets_another(project):
    orders = project.model(history=True)
    orders.load([(1, 1, "a")])
    project.sql("drop index $schema.orders__dedup_history_id__dedup_ordinal__dedup_run_number_idx")
    probes = []
    for version in (2, 3):
        orders.load([(1, version, "a")])
        probes += ["lateral" in statement for statement in orders.last.labelled("drafts")]
    assert probes == [False, True]
