"""No join is quadratic, with or without NULL keys. Plans are checked, not times."""

import json
import os
import re

import pytest

from harness import only, smoke
from plans import nodes, postgres_plans, trino_watcher

EVERYTHING = {"recency": "v", "delete_when": "v < 0", "fill_nulls": "s", "change_log_runs": 1, "reconcile_by": "s"}
KEY = ["shop", "id"]


def numbered(count, version, step=1):
    return (
        f"select nullif(n % 7, 0) as shop, case when n > 1 then cast(n as text) end as id, {version} as v, 'a' as s"
        f" from generate_series(1, {count}, {step}) as n"
    )


def postgres_model(project, rows, **options):
    orders = project.model(key=KEY, **options)
    orders.load(numbered(rows, 1))
    orders.configure(config={"post_hook": "select * from no_such_table"})
    return orders


def scans(plan):
    return {node["Node Type"] for node in nodes(plan, "Plans") if "Relation Name" in node}


@only("postgres")
@pytest.mark.parametrize(
    ("rows", "options"),
    [(5000, {"on_absence": "tombstone", "absence_scope": "shop"}), (30000, {"on_absence": "delete"})],
    ids=["direct", "sifted"],
)
def test_postgres_joins_are_hashed(project, rows, options):
    orders = postgres_model(project, rows, max_absent_fraction=1, **options, **EVERYTHING)
    orders.send(numbered(rows * 2, 2, step=2) + " union all " + numbered(100, -1))
    joins = [node for node in postgres_plans(project) if "Join Type" in node]
    assert sum(node["Node Type"] == "Hash Join" for node in joins) >= 5
    for node in joins:
        if node["Node Type"] != "Hash Join" and "pg_" not in json.dumps(node):
            assert scans(node["Plans"][1]) == {"Tid Scan"}, node


@only("postgres")
def test_a_small_batch_reaches_a_large_table_through_the_key_index(project):
    orders = postgres_model(project, 50000, **EVERYTHING | {"reconcile_by": None})
    [(index,)] = project.sql("select indexdef from pg_indexes where schemaname = '$schema' and tablename = 'orders'")
    assert "UNIQUE" in index
    assert ("NULLS NOT DISTINCT" in index) == (int(project.sql("show server_version_num")[0][0]) >= 150000)
    orders.send(numbered(60000, 2, step=997))
    ways = {node["Node Type"] for node in postgres_plans(project) if node.get("Relation Name") == "orders"}
    assert "Index Scan" in ways and "Seq Scan" not in ways


@only("postgres")
@pytest.mark.parametrize(
    "config", [{"indexes": [{"columns": ["id", "shop", "v"]}]}, {"post_hook": "alter table {{ this }} add unique (id)"}]
)
def test_the_users_own_key_index_is_enough(project, config):
    project.model(key=KEY, config=config).load(numbered(10, 1))
    assert project.sql("select count(*) from pg_indexes where schemaname = '$schema' and tablename = 'orders'") == [
        (1,)
    ]


def trino_rows(count, version):
    return (
        f"select nullif(n % 7, 0) as shop, if(n > 1, cast(n as varchar)) as id, {version} as v, 'a' as s"
        f" from unnest(sequence(1, {count})) as numbers (n)"
    )


@only("trino")
@pytest.mark.parametrize("path", ["small", pytest.param("sifted", marks=smoke)])
def test_trino_joins_are_hashed_and_never_broadcast_the_table(project, path):
    orders = project.model(key=KEY, recency="v", on_absence="delete", change_log_runs=1, path=path)
    orders.load(trino_rows(100, 1))
    orders.send(trino_rows(95, 2))
    joins = []

    def look(cursor, statement):
        plan = json.loads(cursor.execute(f"explain (type logical, format json) {statement}").fetchall()[0][0])
        joins.extend(node for node in nodes(plan, "children") if node["name"].endswith("Join"))

    project.passes("run", watch=trino_watcher(project, look))
    hashed = [
        node
        for node in joins
        if node["descriptor"].get("distribution") == "PARTITIONED" and node["descriptor"].get("criteria")
    ]
    assert len(hashed) >= 3
    for node in joins:
        is_a_count = [output["symbol"][:5] for output in node["children"][1]["outputs"]] == ["count"]
        if node not in hashed and not is_a_count:
            assert "orders$data" not in json.dumps(node["children"][1]), node["descriptor"]


@only("trino")
def test_scoped_absence_reads_only_its_partitions(project):
    config = {"properties": {"partitioning": "ARRAY['shop']"}}
    orders = project.model(key="id", on_absence="delete", absence_scope="shop", config=config)
    orders.load(trino_rows(700, 1))
    orders.send(trino_rows(693, 1) + " where n % 7 = 6")
    read = []

    def look(cursor, statement):
        if statement.purpose == "absent keys":
            select = statement.sql.partition("\n")[2]
            plan = cursor.execute(f"explain analyze {select}").fetchall()[0][0]
            read.extend(re.findall(r"(?s)orders\$data.*?Input: (\d+) rows", plan))

    assert project.passes("run", watch=trino_watcher(project, look)).counts("orders") == {"deleted": 1, "unchanged": 99}
    assert read == ["100"]


@only("postgres")
def test_one_keys_history_is_read_through_an_index(project):
    """CI sets DEDUP_PLANNED_VERSIONS to ten million."""
    versions, keys = int(os.environ.get("DEDUP_PLANNED_VERSIONS", "100000")), 10000
    orders = project.model(key=KEY, recency="day", history=True)
    rows = "select n % 7 as shop, n as id, date '2020-01-01' + {} as day, {} as v from generate_series(1, {}) as n"
    orders.load(rows.format(0, 0, keys))
    events = "_dedup_kind, _dedup_life, _dedup_happened_at, _dedup_run_number, shop, id, day, v"
    project.sql(
        f"insert into $schema.orders__dedup_history ({events})"
        " select 'version', 1, day - age, 1, shop, id, day - age, age"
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
    assert ways(postgres_plans(project)) - {"ModifyTable"} in ({"Index Scan"}, {"Bitmap Heap Scan"})


@only("postgres")
def test_a_history_that_has_lost_its_index_is_not_probed_and_gets_another(project):
    orders = project.model(history=True)
    orders.load([(1, 1, "a")])
    project.sql("drop index $schema.orders__dedup_history_id_idx")
    probes = []
    for version in (2, 3):
        orders.load([(1, version, "a")])
        probes += ["lateral" in statement for statement in orders.last.labelled("events")]
    assert probes == [False, True]
