"""A run's work follows its job, and not what lies around it. Plans and rows are checked, not times."""

import json
import re
from random import Random

import pytest

from harness import only, smoke, thorough, transactional
from plans import nodes, postgres_plans, trino_watcher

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


def test_filled_columns_share_their_sorts(project, engine):
    def sorts(count):
        names = [f"c{number}" for number in range(count)]
        orders = project.model(", ".join(["id, v", *names]), f"wide_{count}", recency="v", fill_nulls=names)
        orders.load([(1, v, *(v if number % 4 >= v else None for number in range(count))) for v in (1, 2, 3)])
        assert orders.rows() == [(1, 3, *(number % 4 or None for number in range(count)))]
        return orders.last.labelled("changes")[0].count("order by")

    assert sorts(1) == sorts(12)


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


@smoke
@thorough
def test_each_scope_keeps_only_the_extracts_that_an_undo_can_need(project):
    orders = project.model("id, shop, file", extracted_at="file", absence_scope="shop", batch_only_columns="file")
    orders.load([(1, 1, 1), (2, None, 1), (3, 3, 1)])
    orders.load([(1, 1, 2), (2, None, 2)])
    assert set(orders.state("extracts", "scope_1, extracted_at")) == {(1, 2), (None, 2), (3, 1)}
    assert orders.load([(4, 1, 1), (5, None, 1)]) == {"stale": 2}

    orders.configure(change_log_runs=1)
    for file in (3, 4):
        orders.load([(file + 10, 1, file)])
    assert set(orders.state("extracts", "scope_1, extracted_at")) == {(1, 3), (1, 4), (None, 2), (3, 1)}
    orders.operate("undo")
    assert orders.load([(4, 1, 2)]) == {"stale": 1}
    assert orders.load([(14, 1, 4)]) == {"inserted": 1}


@only("duckdb")
def test_a_skim_reads_the_values_only_of_keys_at_the_stored_version(project):
    def read(purpose):
        return [statement.sql.rpartition("select ")[2].split("\n")[0] for statement in orders.last.labelled(purpose)]

    orders = project.model(recency="v", path="probed")
    orders.load([(n, 2, "a") for n in range(1, 5)])
    assert orders.load([(1, 3, "a"), (2, 1, "b"), (5, 1, "b")]) == {"updated": 1, "stale": 1, "inserted": 1}
    assert (orders.route(), read("skimmed"), read("gathered")) == ("skim", ["c1_id, c2_v, found"], [])
    assert orders.load([(1, 4, None), (3, 2, "a"), (4, 2, None)]) == {"updated": 2, "unchanged": 1}
    assert read("gathered") == ["c1_id, c2_v, c3_s, found"]
    assert orders.rows() == [(1, 4, None), (2, 2, "a"), (3, 2, "a"), (4, 2, None), (5, 1, "b")]


@only("duckdb")
def test_a_skim_keeps_the_values_that_outlast_an_update(project):
    options = {"fill_nulls": "filled", "delete_when": "s = 'gone'", "remove_as": "tombstone"}
    orders = project.model(
        "id, v, s varchar, filled, kept",
        recency="v",
        path="probed",
        config={"merge_exclude_columns": "kept"},
        **options,
    )
    orders.load([(1, 1, "a", 1, 1), (2, 1, "a", 1, 1)])
    assert orders.load([(1, 2, "b", None, 2), (2, 2, "gone", 2, 2)]) == {"updated": 1, "deleted": 1}
    assert orders.route() == "skim"
    assert orders.rows("id, v, s, filled, kept") == [(1, 2, "b", 1, 1), (2, 1, "a", 1, 1)]


@only("duckdb")
@pytest.mark.parametrize("twice", [1, 3, None], ids=["sent", "absent", "absent_null"])
@pytest.mark.parametrize("policy", ["delete", "tombstone"])
def test_a_sift_notices_a_key_that_is_stored_twice(project, twice, policy):
    """The copy takes the place of another row, so that the count does not tell."""
    orders = project.model(recency="v", on_absence=policy, on_null_key="allow", path="sifted")
    orders.load([(id_, 1, "a") for id_ in (1, 2, 3, None)])
    project.sql(f"update $schema.orders set id = {twice or 'null'} where id = 2")
    assert orders.load([(1, 1, "a")]) == {"unchanged": 1, "deleted": 2}
    assert orders.log("removed_by_repair")[-1] == (1,)
    assert len(orders.last.labelled("sifted")) == 2
    assert orders.ids() == ([1] if policy == "delete" else [1, 3, None])


@only("duckdb")
@pytest.mark.parametrize("options", [{"recency": "v"}, {"recency": "v", "change_log_runs": 1}], ids=["skim", "gather"])
def test_a_small_batch_notices_a_key_that_is_stored_twice(project, options):
    orders = project.model(path="probed", **options)
    orders.load([(1, 1, "a"), (2, 5, "b")])
    project.sql("update $schema.orders set id = 1")
    assert orders.load([(1, 3, "c")]) == {"stale": 1}
    assert orders.rows() == [(1, 5, "b")]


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
    # This covers all partitions, but reads no column of them.
    assert filters.pop("count the table") == set()
    assert "0 as repeats" in invocation.labelled("count the table")[0]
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
    assert re.findall(r'held."(\w+)" between', orders.last.labelled("write")[0]) == ["t", "at", "d", "huge"]


@smoke
def test_a_run_reads_the_source_from_a_literal_watermark(project, engine):
    zoned = "timestamp(6) with time zone" if engine == "trino" else "timestamptz"
    kinds = {
        "day date": ("2026-01-08", "2026-01-09", "2026-01-10"),
        f"day {zoned}": tuple(f"2026-01-{day} 10:00:00.000001+05:45" for day in ("08", "09", "10")),
        "day decimal(9, 2)": (-2.5, -1.5, -0.5),
        "day decimal(20, 0)": tuple(str(2**64 + number) for number in range(3)),
    }
    select = "select * from $batch where {{ dedup_merge.new_since('day', lookback=1) }}"
    batches = {
        project.model(f"id, {column}", f"m{number}", select=select): [*enumerate(values), (9, None)]
        for number, (column, values) in enumerate(kinds.items())
    }
    for model, rows in batches.items():
        model.send(rows)
    project.passes("run")
    again = project.passes("run")
    assert [again.counts(model.name) for model in batches] == [{"unchanged": 3}] * len(kinds)
    assert [statement.sql.count("select") for statement in again.labelled("staged")] == [1] * len(kinds)


@transactional
@thorough
def test_a_watermark_with_no_exact_literal_stays_a_subquery(project):
    select = "select * from $batch where {{ dedup_merge.new_since('v', 0) }}"
    orders = project.model("id, v double precision", select=select)
    orders.load([(1, 0.1), (2, 0.30000000000000004)])
    assert orders.load([(3, 0.3), (2, 0.30000000000000004)]) == {"unchanged": 1}
    ancient = project.model("id, v date", "ancient", select=select)
    ancient.load([(1, "-infinity")])
    assert ancient.run() == {"unchanged": 1}
    assert "max(" in ancient.last.labelled("staged")[0]


@smoke
def test_the_newest_extract_is_read_from_a_literal_and_a_call_in_a_comment_is_harmless(project):
    call = "{{ dedup_merge.new_since('%s', 0) }}"
    options = {"extracted_at": "file", "batch_only_columns": "file", "on_absence": "delete"}
    stacked = project.model("id, file", "stacked", select=f"select * from $batch where {call % 'file'}", **options)
    commented = project.model("id, file", "commented", select=f"select * from $batch /* where {call % 'file'} */")
    for rows in ([(1, 7)], [(1, 6), (1, 8)]):
        stacked.send(rows)
        commented.send(rows[:1])
        invocation = project.passes("run")
    assert [invocation.counts(name) for name in ("stacked", "commented")] == [{"unchanged": 1}, {"updated": 1}]
    assert any("(file >= 7 or" in staged for staged in invocation.labelled("staged") if staged.model == "stacked")
