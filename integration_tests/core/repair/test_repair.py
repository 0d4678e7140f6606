"""A table that holds several rows for a key."""

import pytest

from harness import advised_vars, assert_says, only, rows_sql, smoke

COLUMNS = "id, v, s varchar"


def table_of(project, name, rows, columns=COLUMNS):
    project.sql(f"create table $schema.{name} as {rows_sql(columns, rows)}")


@smoke
def test_a_key_that_names_a_partition_is_refused_and_the_advice_keeps_every_row(project):
    rows = [(day, line, line) for day in range(3) for line in range(10)]
    table_of(project, "orders", rows, "day, line, v")
    orders = project.model("day, line, v", key="day", recency="v")
    saying = ["would remove 27 of the table's 30 different rows", "unique_key may name a partition and not a row"]
    orders.load(rows[20:28], dedup_plan=True)
    assert_says(orders.last.output, ["would first remove 27 of the 30 stored rows", "would be refused", *saying])
    orders.refuses(rows[20:28], saying=saying)

    orders.configure(key=["day", "line"], on_absence="delete", absence_scope="day")
    assert orders.run() == {"unchanged": 8, "deleted": 2}
    assert len(orders.rows()) == 28


def test_the_brake_needs_over_10_rows_and_over_a_fifth_and_counts_no_copies(project):
    def versions(keys, older, copies=0):
        return [(n, 2, "a") for n in range(keys)] + [(n, 1, "a") for n in range(older)] + [(0, 1, "a")] * copies

    tables = {"ten": (10, 10, 50), "eleven": (11, 11), "fifth": (44, 11), "past_fifth": (43, 11, 50)}
    for name, sizes in tables.items():
        table_of(project, name, versions(*sizes))
        project.model(name=name, recency="v").send([])
    results = project.dbt("run").nodes
    assert [results[name].status for name in tables] == ["success", "error", "success", "error"]


def test_rows_that_a_repair_removes_are_kept_until_a_purge(project):
    older = [(1, version, "old") for version in range(11)]
    table_of(project, "orders", [*older, (1, 20, "new"), (1, 20, "new"), (2, 1, "a")])
    orders = project.model(recency="v")
    project.write("models/removed.sql", "select id, v, s from {{ dedup_merge.repaired(ref('orders')) }}")
    orders.refuses([(3, 1, "a")], saying=["guard repair", "keeps them in dedup_merge.repaired()"])
    assert project.passes("run", "--vars", advised_vars(orders.last.output)).counts("orders") == {"inserted": 1}
    assert orders.log("removed_by_repair") == [(0,), (12,)]
    assert_says(orders.operate("explain", key=1), "A repair removed 11 other rows of this key")
    orders.run("--full-refresh")
    assert sorted(project.sql("select * from $schema.removed")) == older
    assert_says(orders.operate("purge", older_than_days=0), "repaired rows 11")
    assert orders.state("repaired") == []


@only("duckdb", "trino")
def test_repaired_rows_of_another_type_get_a_column_of_their_own(project):
    table_of(project, "orders", [(1, 1, "a"), (1, 2, "b")])
    orders = project.model(recency="v")
    orders.load([])
    orders.load([(1, 2, 7)], "--full-refresh", columns="id, v, s")
    project.sql("insert into $schema.orders values (1, 1, 6)")
    orders.run()
    assert orders.state("repaired", "s, s_") == [("a", None), (None, 6)]


def test_a_repair_fills_a_placeholder_that_was_stored(project):
    table_of(project, "orders", [(1, 1, "long"), (1, 2, "?"), (2, 1, "long"), (2, 2, None)])
    orders = project.model(recency="v", unsent_values={"s": "?"})
    orders.load([])
    assert orders.rows() == [(1, 2, "long"), (2, 2, None)]


@smoke
@pytest.mark.parametrize("options", [{}, {"on_absence": "delete"}], ids=["small_batch", "full_extract"])
def test_a_large_table_is_repaired_although_its_count_is_right(project, engine, options):
    orders = project.model(recency="v", path="probed", **options)
    rows = [(n, 1, "a") for n in range(1, 6)]
    orders.load(rows)
    if engine == "postgres":
        [(index,)] = project.sql(
            "select indexname from pg_indexes where schemaname = '$schema' and tablename = 'orders'"
        )
        project.sql(f"drop index $schema.{index}; create index on $schema.orders (id)")
    project.sql("insert into $schema.orders values (1, 9, 'edited')")
    project.sql("delete from $schema.orders where id = 5")
    batch = [(1, 2, "b"), *(rows[1:4] if options else [])]
    assert orders.load(batch) == {"stale": 1, **({"unchanged": 3} if options else {})}
    assert orders.rows() == [(1, 9, "edited"), *rows[1:4]]


def test_a_delete_that_is_remembered_still_removes_a_restored_row(project):
    orders = project.model(recency="v", delete_when="s = 'gone'")
    orders.load([(1, 5, "gone"), (2, 5, "gone")])
    project.sql("insert into $schema.orders values (1, 1, 'restored'), (2, 1, 'restored')")
    assert orders.load([(1, 5, "gone"), (2, 3, "gone")]) == {"deleted": 2}
    assert orders.load([(1, 5, "gone"), (2, 4, "late")]) == {"stale": 2}
    assert orders.rows() == []


@only("duckdb")
def test_a_repair_does_not_pick_by_such_text(project):
    project.sql("create table $schema.orders as select 1 as id, unnest(['9', '10']) as v")
    project.model("id, v varchar", recency="v").refuses([(2, "1")], saying="does not sort as it reads")
