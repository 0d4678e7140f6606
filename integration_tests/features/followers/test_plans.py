"""A follower's work is in proportion to what changed. Plans are checked, not times."""

import json

import pytest

from followers import REVENUE, built, followed
from harness import only, rolls_back_hooks
from plans import nodes, postgres_plans, trino_watcher

ROWS = 50000
FAILING = {"post_hook": "{{ var('hook', 'select 1') }}"}
BY_PAIR = {"key": ["shop", "day"], "follow": {"orders": ["shop", "day"]}}


def numbered(changed="false", shop="n / 2"):
    return (
        f"select n as id, {shop} as shop, n % 2 as day, case when {changed} then 2 else 1 end as v"
        f" from generate_series(1, {ROWS}) as n"
    )


def planned(project):
    """The nodes of the plans of the follower's next run, less the one statement that counts the tables."""
    return list(
        postgres_plans(project, "-s", "revenue", less="count the followed tables", hook="select * from no_such_table")
    )


def ways_into(table, plans):
    return {node["Node Type"] for node in plans if node.get("Relation Name") == table} - {"ModifyTable", "Tid Scan"}


@only("postgres")
@pytest.mark.parametrize("rows", [numbered(), numbered() + " limit 9"], ids=["large", "small"])
def test_an_idle_follower_only_counts_the_tables(project, rows):
    orders = followed(project, rows)
    query = "with o as materialized (select * from $orders) select shop, count(*) as n"
    revenue = built(project, query + " from o join $orders using (shop) group by 1", config=FAILING)
    orders.run()
    plans = planned(project)
    assert ways_into("orders__dedup_runs", plans)
    assert not ways_into("orders", plans) | ways_into("revenue", plans) | ways_into("orders__dedup_changes", plans)
    assert revenue.run() == {}


@only("postgres")
@pytest.mark.parametrize(
    ("query", "options"),
    [(REVENUE, {}), ("select id, shop, v from $orders where $touched(shop)", {"key": "id", "absence_scope": "shop"})],
    ids=["by_key", "by_scope"],
)
def test_a_few_groups_are_found_through_indexes_even_if_one_is_null(project, query, options):
    indexed = {"indexes": [{"columns": ["shop"]}]}
    orders = followed(project, numbered(shop="nullif(n / 2, 2500)"), config=indexed)
    revenue = built(project, query, config={**FAILING, **indexed}, **options)
    orders.load(numbered("n % 5000 = 0", "nullif(n / 2, 2500)") + " where n > 1")
    project.sql("analyze $schema.orders")
    plans = planned(project)
    for table in ("orders", "revenue", "orders__dedup_changes"):
        assert ways_into(table, plans) and "Seq Scan" not in ways_into(table, plans), table
    assert revenue.run().items() >= {"updated": 10, "deleted": 1}.items()


@only("postgres")
@pytest.mark.parametrize("changed", ["n % 100 < 2", "n > 0"], ids=["some", "all"])
def test_no_table_is_scanned_in_a_loop_without_an_index_and_with_null(project, changed):
    shop = "nullif(n, 100)"
    orders = followed(project, numbered(shop=shop))
    query = (
        "select shop, day, sum(v) as total from $orders where id * 0 = 0 and v * 0 = 0 and day * 0 = 0 group by 1, 2"
    )
    built(project, query, config={**FAILING, "sql_header": "set local work_mem = '64kB'"}, **BY_PAIR)
    orders.load(numbered(changed, shop))
    project.sql("analyze $schema.orders")
    plans = planned(project)
    assert ways_into("orders", plans) == {"Seq Scan"}
    for loop in (node for node in plans if node["Node Type"] == "Nested Loop"):
        [inner] = [side for side in loop["Plans"] if side["Parent Relationship"] == "Inner"]
        scanned = [step["Relation Name"] for step in nodes(inner, "Plans") if step["Node Type"] == "Seq Scan"]
        is_for_null = loop["Plans"][0].get("CTE Name") == "dedup_with_null"
        assert is_for_null or all(table.startswith("pg_") for table in scanned), loop


@only("duckdb")
@rolls_back_hooks
def test_duckdb_joins_the_groups_by_hash(project):
    rows = numbered("{}", "nullif(n, 100)").replace("as n", "as numbers (n)")
    orders = followed(project, rows.format("false"))
    query = "select shop, day, sum(v) as total from $orders where $touched(shop, day) group by 1, 2"
    built(project, query, config=FAILING, **BY_PAIR)
    orders.load(rows.format("n % 100 < 2"))
    failed = project.fails("run", "-s", "revenue", variables={"hook": "from no_such_table"}, saying="no_such_table")
    cursor = project.engine.connect().cursor()
    cursor.execute(failed.labelled("staged")[0]).execute(failed.labelled("touched")[0])
    [(_, plan)] = cursor.execute("explain (format json) " + failed.labelled("staged")[1].sql).fetchall()
    cursor.close()
    joins = {node["name"] for node in nodes(json.loads(plan)[0], "children") if "JOIN" in node["name"]}
    assert "HASH_JOIN" in joins and not {"NESTED_LOOP_JOIN", "BLOCKWISE_NL_JOIN"} & joins


@only("trino")
def test_trino_joins_the_groups_by_hash(project):
    rows = [(1, "a", 1, 1), (2, None, 1, 1), (3, "b", None, 1)]
    orders = followed(project, rows, "id, shop varchar, day, v")
    revenue = built(project, "select shop, day, v from $orders where $touched(shop, day)", **BY_PAIR)
    orders.load([(1, "a", 1, 2), rows[2]])
    joins = []

    def look(cursor, statement):
        if statement.sql.startswith("insert") and statement.purpose == "staged":
            plan = json.loads(cursor.execute(f"explain (type logical, format json) {statement}").fetchall()[0][0])
            joins.extend(node for node in nodes(plan, "children") if node["name"].endswith("Join"))

    project.passes("run", "-s", "revenue", watch=trino_watcher(project, look))
    assert [bool(node["descriptor"].get("criteria")) for node in joins] == [True]
    revenue.assert_equals_a_rebuild()
