"""A run's work follows its job, and not what lies around it. Plans and rows are checked, not times."""

import json
from random import Random

import pytest

from harness import only
from plans import nodes, postgres_plans

FAILS_AT_THE_END = {"post_hook": "select * from no_such_table"}


def numbered(count, values, first=1):
    return f"select n as id, {values} from generate_series({first}, {count}) as numbers (n)"


def scanned(plans):
    """The tables that are read from end to end."""
    return {node["Relation Name"] for node in plans if node["Node Type"] == "Seq Scan"}


@only("postgres")
def test_replayed_markers_meet_no_table_once_for_each_row(project):
    orders = project.model(recency="v", delete_when="v > 1", path="probed")
    orders.load(numbered(20000, "1 as v"))
    assert orders.load(numbered(10000, "2 as v")) == {"deleted": 10000}
    assert orders.load(numbered(20, "2 as v")) == {"stale": 20}
    orders.configure(config=FAILS_AT_THE_END)
    plans = list(postgres_plans(project))
    loops = [node for node in plans if node["Node Type"] == "Nested Loop" and "pg_" not in json.dumps(node)]
    assert len(loops) == 2
    assert not {name for loop in loops for name in scanned(nodes(loop["Plans"][1], "Plans"))}
    assert not scanned(plans) & {"orders", "orders__dedup_deletes"}


@only("postgres")
def test_remembered_deletes_are_not_probed_through_a_cast(project):
    orders = project.model("id, v", recency="v", delete_when="v > 1", path="probed")
    orders.load([(1, 1), (2, 2)])
    assert orders.load([(2, 1)], columns="id bigint, v") == {"stale": 1}
    assert "lateral" not in orders.last.labelled("remembered")[0]


@only("postgres")
def test_a_marker_with_a_key_too_long_for_an_index_is_remembered(project):
    orders = project.model("id text, v", recency="v", delete_when="v > 1", path="probed")
    long = Random(0).randbytes(4000).hex()
    orders.load([("a", 1), ("b", 2), (long, 2)])
    assert orders.load([(long, 1)]) == {"stale": 1}


@only("postgres")
@pytest.mark.parametrize("kind", ["index", "unique index"])
def test_an_index_in_another_collation_does_not_pass_for_the_keys(project, kind):
    project.sql(
        f"create table $schema.orders as {numbered(5000, '1 as v')}; alter table $schema.orders alter id type text"
    )
    project.sql(f'create {kind} on $schema.orders (id collate "C")')
    orders = project.model("id text, v", recency="v", path="probed")
    assert orders.load([("7", 2)]) == {"updated": 1}
    orders.configure(config=FAILS_AT_THE_END)
    orders.send([("7", 3)])
    assert "orders" not in scanned(postgres_plans(project))


@only("postgres")
def test_a_write_asks_one_partition_for_each_row(project):
    project.sql("create table $schema.orders (id integer, v integer) partition by range (id)")
    for part in range(8):
        bounds = f"from ({part * 2000}) to ({part * 2000 + 2000})"
        project.sql(f"create table $schema.part_{part} partition of $schema.orders for values {bounds}")
    orders = project.model(recency="v", path="probed")
    orders.load(numbered(15999, "1 as v"))
    orders.configure(config=FAILS_AT_THE_END)
    orders.send(numbered(15999, "2 as v", first=15990))
    plans = postgres_plans(project, analyze=True)
    assert {
        node["Relation Name"] for node in plans if "part_" in node.get("Relation Name", "") and node["Actual Loops"]
    } == {"part_7"}
