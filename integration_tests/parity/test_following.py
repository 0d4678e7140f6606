"""A column follows its data where the batch would otherwise be refused."""

from datetime import date
from decimal import Decimal

from harness import Sql, assert_says, only, smoke, thorough

DOUBLE = "double precision"
SYNC = {"on_schema_change": "sync_all_columns"}


def play(project, cases, **options):
    """Each case is its options, and two batches of one row: a type and a value for the column `x`."""
    models = {name: project.model(name=name, **{**options, **case[0]}) for name, case in cases.items()}
    for turn in (1, 2):
        for name, model in models.items():
            kind, value = cases[name][turn]
            model.send([(turn, value)], [("id", "integer"), ("x", kind)])
        invocation = project.dbt("run")
    return models, invocation


@thorough
def test_a_column_follows_its_data(project):
    cases = {
        "to_float": ({}, ("bigint", 5), (DOUBLE, 5.5)),
        "to_decimal": ({}, ("integer", 5), ("decimal(2,1)", 5.5)),
        "from_null": ({}, ("integer", None), ("varchar", "a")),
        "null_to_date": ({"reconcile_by": "x"}, ("integer", None), ("date", "2026-03-02")),
        "to_text": ({"config": SYNC}, ("integer", 5), ("varchar", "2,2")),
    }
    models, invocation = play(project, cases, change_log_runs=2)
    assert invocation.success, invocation.output
    expected = [[5.0, 5.5], [5, Decimal("5.5")], [None, "a"], [None, date(2026, 3, 2)], ["5", "2,2"]]
    assert [[x for _, x in model.rows()] for model in models.values()] == expected
    assert [[x for _, x in model.state("changes", "id, x")] for model in models.values()] == expected
    [warning] = invocation.warnings
    assert_says(warning, "to_text: x becomes text")
    assert_says(invocation.output, "to_float: x follows its data")
    models["to_text"].operate("undo")
    assert models["to_text"].rows() == [(1, "5")]
    assert models["null_to_date"].load([(3, None)], columns="id, x") == {"inserted": 1}


def test_where_a_column_stays_as_it_is(project):
    half = (DOUBLE, 5.5)
    cases = {
        "in_key": ({"key": ["id", "x"]}, ("bigint", 5), half),
        "in_version": ({"recency": "x"}, ("bigint", None), half),
        "too_exact": ({}, ("bigint", 2**53 + 1), half),
        "without_sync": ({}, ("integer", 5), ("varchar", "2,2")),
        "must_fail": ({"config": {"on_schema_change": "fail"}}, ("integer", None), half),
        "fits": ({}, ("bigint", 5), (DOUBLE, 6)),
    }
    models, invocation = play(project, cases)
    for name in list(cases)[:4]:
        assert_says(invocation.nodes[name].message, "the cast of x")
    assert_says(invocation.nodes["too_exact"].message, "too_exact holds values that")
    assert_says(invocation.nodes["must_fail"].message, "on_schema_change is fail")
    assert [len(model.rows()) for model in models.values()] == [1, 1, 1, 1, 1, 2]
    assert models["fits"].types()["x"] == "bigint"


def test_values_in_the_change_log_count_as_stored(project):
    orders = project.model("id, x bigint", change_log_runs=2)
    orders.load([(1, 2**53 + 1)])
    orders.load([(1, None)])
    orders.refuses([(2, 5.5)], columns=f"id, x {DOUBLE}", saying="orders__dedup_changes holds values that")


@only("duckdb", "trino")
@smoke
def test_a_struct_gains_fields(project, engine):
    struct = "struct" if engine == "duckdb" else "row"
    orders = project.model(change_log_runs=2)

    def sent(id_, fields, *values):
        return [(id_, Sql(f"row({', '.join(values)})"))], [("id", "integer"), ("x", f"{struct}({fields})")]

    orders.send(*sent(1, "a integer", "1"))
    orders.run()
    orders.send(*sent(2, "b varchar, a integer", "'new'", "2"))
    assert orders.run(dedup_plan=True) == {"inserted": 1}
    assert orders.run() == {"inserted": 1}
    orders.send(*sent(3, "a integer", "3"))
    orders.run()
    assert orders.rows("x.a, x.b") == [(1, None), (2, "new"), (3, None)]


@only("trino")
def test_a_rewrite_keeps_properties_and_comments_and_spares_constraints(project):
    project.sql(
        "create table $schema.orders (id integer comment 'it''s the key', x integer)"
        " comment 'all orders' with (partitioning = array['id'])"
    )
    orders = project.model("id, x")
    orders.load([(1, 5)])
    [(before,)] = project.sql("show create table $schema.orders")
    orders.load([(2, 5.5)], columns="id, x double")
    assert project.sql("show create table $schema.orders") == [(before.replace("x integer", "x double"),)]

    project.sql("create table $schema.strict (id integer not null, x integer)")
    strict = project.model("id, x", "strict")
    strict.load([(1, 5)])
    strict.refuses([(2, 5.5)], columns="id, x double", saying="would lose its NOT NULL constraints")


def test_remembered_dates_and_versions_are_never_narrowed(project):
    files = project.model(
        "id, v, file timestamp(6)", "files", extracted_at="file", batch_only_columns="file", on_absence="delete"
    )
    files.load([(1, 1, "2026-01-05 18:00:00"), (2, 1, "2026-01-05 18:00:00")])
    assert files.load([(1, 1, "2026-01-05")], columns="id, v, file date") == {"stale": 1}
    assert files.load([(1, 1, "2026-01-06")]) == {"unchanged": 1, "deleted": 1}

    feed = project.model("id, v timestamp(6), s varchar", "feed", recency="v", delete_when="s = 'gone'")
    feed.load([(1, "2026-01-05 18:00:00", "gone")])
    project.sql("drop table $schema.feed")
    project.sql("create table $schema.feed (id integer, v date, s varchar)")
    assert feed.load([(1, "2026-01-05", "a")], columns="id, v date, s varchar") == {"stale": 1}
    feed.load([(2, "2026-01-06", "gone")])
    assert str(feed.state("deletes", "version_1")[0][0]) == "2026-01-05 18:00:00"
