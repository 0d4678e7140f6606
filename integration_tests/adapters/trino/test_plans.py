"""What Trino joins and reads. Plans are checked, not times."""

import json
import re

import pytest

from harness import only, smoke
from plans import nodes, trino_watcher

KEY = ["shop", "id"]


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


@only("trino")
@smoke
def test_recent_keys_read_only_their_partitions(project):
    config = {"properties": {"partitioning": "ARRAY['day']"}}
    orders = project.model(key=["day", "id"], recency="v", change_log_runs=1, config=config, path="probed")
    rows = "select date '2026-01-01' + interval '1' day * (n % 7) as day, n as id, {} as v"
    rows += " from unnest(sequence(1, 70)) as numbers (n)"
    orders.load(rows.format(1))
    orders.send(rows.format(2) + " where n % 7 = 6")
    filters = {}

    def look(cursor, statement):
        [(plan,)] = cursor.execute(f"explain (type io, format json) {statement}").fetchall()
        for table in json.loads(plan)["inputTableColumnInfos"]:
            if table["table"]["schemaTable"]["table"] == "orders":
                filters[statement.purpose] = set(re.findall(r"2026-\d\d-\d\d", json.dumps(table["constraint"])))

    invocation = project.passes("run", watch=trino_watcher(project, look))
    assert invocation.counts("orders") == {"updated": 10}
    assert filters == {purpose: {"2026-01-07"} for purpose in ("changes", "add to changes", "write")}


@only("trino")
def test_bounds_lose_no_row_of_any_key(project):
    bounded = "t varchar, at timestamp(6) with time zone, d decimal(9, 3), huge decimal(38, 0)"
    rows = [
        ("it's \\ %", "2026-01-01 00:00:00.000001 Asia/Kathmandu", -0.001, str(-(2**63)), "x" * 200 + "a", 0.1, None),
        ("z", "2026-01-01 23:59:59.999999 America/St_Johns", 999999.999, "9" * 38, "x" * 200 + "b", 1e300, 1),
    ]
    columns = f"{bounded}, long varchar, f double, holey, v"
    orders = project.model(columns, key=["t", "long", "at", "d", "huge", "f", "holey"], recency="v", path="probed")
    orders.load([(*row, 1) for row in rows])
    assert orders.load([(*row, 2) for row in rows]) == {"updated": 2}
    assert orders.rows("v") == [(2,), (2,)]
    assert re.findall(r'existing."(\w+)" between', orders.last.labelled("write")[0]) == ["t", "at", "d", "huge"]
