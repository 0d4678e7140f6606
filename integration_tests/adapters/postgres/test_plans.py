"""No join is quadratic, with or without NULL keys. Plans are checked, not times."""

import json

import pytest

from harness import only
from plans import nodes, postgres_plans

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
