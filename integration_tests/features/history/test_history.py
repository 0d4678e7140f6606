"""What the random scenarios do not reach: turning history on and off, settings, types, operations and readers."""

from datetime import datetime, timedelta

import pytest
from histories import FEED, SOUND, day, feed, sent, timeline

from harness import assert_says, at, not_on_ducklake, only, smoke, thorough, transactional

DROP = {"orders": ["history"]}


@smoke
@pytest.mark.linted
def test_a_late_row_is_slotted_in(project):
    orders = feed(project, change_log_runs=1)
    orders.describe(data_tests=SOUND)
    orders.load(sent((1, 1, "a"), (1, 3, "a"), (2, 1, "a"), (2, 4, "gone")))
    before = timeline(orders, "id, s, day")
    assert before == [(1, "a", 3, 1, None, None), (2, "a", 1, 1, 4, "marker")]
    assert orders.load(sent((1, 2, "b"), (2, 2, "b"))) == {"stale": 2}
    assert timeline(orders) == [
        (1, "a", 1, 2, "change"),
        (1, "b", 2, 3, "change"),
        (1, "a", 3, None, None),
        (2, "a", 1, 2, "change"),
        (2, "b", 2, 4, "marker"),
    ]
    times = ["2020-01-02", " '2020-01-03T12:00:00' ", "timestamp '2020-01-04 00:00:00' -- noted", "2020-01-05T00:00Z"]
    relations = project.relations_of(("as_of", orders, time) for time in times)
    assert [sorted(project.sql(f"select id, s from {relation} as named")) for relation in relations] == [
        [(1, "b"), (2, "b")],
        [(1, "a"), (2, "b")],
        [(1, "a")],
        [(1, "a")],
    ]
    assert_says(
        orders.operate("explain", key=2),
        "History: from to ended by day s 2020-01-01 00:00:00 2020-01-02 00:00:00 change 2020-01-01 00:00:00",
    )
    project.passes("test")
    orders.operate("undo")
    assert timeline(orders, "id, s, day") == before


@transactional
@thorough
def test_history_is_not_lost_by_accident(project):
    orders = feed(project, select="select * from $batch where {{ dedup_merge.is_incremental() }} or id < 9")
    orders.load(sent((1, 1, "a"), (1, 2, "b")))
    project.write("models/published.sql", "select * from {{ dedup_merge.history(ref('orders')) }}")
    project.passes("run", "-s", "published")
    assert orders.load(sent((9, 3, "a")), "--full-refresh", "--warn-error") == {"inserted": 1}
    assert_says(orders.last.output, ["passed over the full refresh", "--vars '{dedup_force: {orders: [history]}}'"])
    assert len(timeline(orders)) == 3

    orders.configure(limits={"inserted": {"max": 0}})
    orders.refuses(sent((2, 4, "a")), "--full-refresh", saying="once with --vars '{dedup_force: {orders: [limits]}}'")
    orders.configure(limits={})

    project.sql("alter table $schema.orders rename to orders_aside")
    orders.refuses(sent((1, 5, "c")), saying="the table is gone, but its history is still in orders__dedup_history")
    assert len(timeline(orders)) == 3
    project.sql("alter table $schema.orders_aside rename to orders")

    orders.load(sent((1, 5, "c"), (9, 3, "a")), "--full-refresh", dedup_force=DROP)
    assert project.sql("select id, s from $schema.published") == [(1, "c")]

    project.sql("drop view $schema.published")
    orders.configure(history=False)
    for flags in ([], ["--full-refresh"]):
        orders.refuses(sent((1, 6, "d")), *flags, saying="dedup_history is no longer set")
    project.fails("run", "-s", "published", saying="orders: dedup_merge.history reads a history, and this model keeps")
    orders.run(dedup_force=DROP, dedup_plan=True)
    assert_says(orders.last.output, "The history so far would be dropped.")
    orders.run(dedup_force=DROP)
    assert_says(orders.last.output, ["lifts the guard history", "That drops the whole history for good"])
    assert "orders__dedup_history" not in project.relations()


@pytest.mark.linted
@thorough
def test_turning_it_on_starts_from_rows_tombstones_and_remembered_deletes(project):
    orders = feed(project, history=False, on_absence="tombstone", change_log_runs=3)
    orders.load(sent((1, 2, "a"), (2, 2, "a"), (3, 2, "a"), (4, 5, "gone")))
    orders.load(sent((1, 2, "a"), (2, 4, "gone")))
    orders.configure(history=True)
    orders.load(sent((1, 3, "b"), (4, 1, "late")), dedup_plan=True)
    assert_says(orders.last.output, "The history would gain 5 versions and 3 removals.")
    assert "orders__dedup_history" not in project.relations()
    orders.run()
    assert orders.log("versions_added") == [(None,), (None,), (5,)]
    started = [(2, "a", 2, 4, "marker"), (3, "a", 2, "run", "absence")]
    assert timeline(orders) == [
        (1, "a", 2, 3, "change"),
        (1, "b", 3, None, None),
        *started,
        (4, "late", 1, 5, "marker"),
    ]
    orders.operate("undo")
    assert timeline(orders) == [(1, "a", 2, None, None), *started]
    orders.operate("undo", saying="run 2 cannot be undone, since the history began after it")


@thorough
def test_history_outlasts_a_change_of_recency_and_a_finer_key(project):
    orders = feed(project, config={"on_schema_change": "sync_all_columns"})
    orders.load(sent((1, 1, "a"), (1, 3, "c"), (2, 1, "a"), (2, 2, "gone")))
    orders.configure(recency="seq", valid_from="day")
    orders.load(sent((1, 4, "d", 1)), columns=f"{FEED}, seq", dedup_force="orders")
    kept = [(1, "a", 1, 3, "change"), (1, "c", 3, 4, "change"), (1, "d", 4, None, None), (2, "a", 1, 2, "marker")]
    assert timeline(orders) == kept

    orders.configure(key="id, s")
    orders.load([], dedup_force="orders")
    assert timeline(orders) == [(1, "a", 1, 3, "absence"), (1, "c", 3, 4, "absence"), *kept[2:]]

    orders.configure(key="s")
    orders.refuses([], saying=["drops its kept changes and remembered deletes", "drops the whole history"])
    orders.force_as_advised()
    assert timeline(orders) == [(1, "d", 4, None, None)]


@pytest.mark.linted
@thorough
def test_purge_drops_ended_intervals_only_when_asked(project):
    orders = feed(project, on_absence="delete", change_log_runs=2)
    soon = datetime.now() - timedelta(2)
    orders.load([*sent((1, 1, "a"), (1, 2, "b"), (2, 1, "a"), (2, 3, "gone"), (3, 1, "a")), (1, soon, "c")])
    orders.load([(1, soon, "c")])
    orders.load([(1, soon, "c"), (3, day(1), "a")])
    whole = timeline(orders)
    assert "history" not in orders.operate("purge", older_than_days=30)
    assert timeline(orders) == whole

    assert_says(orders.operate("purge", older_than_days=30, history="True"), "history rows 2")
    assert timeline(orders) == [row for row in whole if row[3] not in (2, 3)]
    orders.load([(1, soon, "c"), (2, day(2), "late"), (3, day(1), "a")])
    assert timeline(orders, where="id = 2") == [(2, "late", 2, 3, "marker")]

    orders.operate("purge", older_than_days=0, history=True)
    assert timeline(orders) == [(1, "c", "run", None, None), (3, "a", "run", None, None)]
    assert orders.state("history", "id") == [(1,), (3,)]


def test_a_history_that_never_began_has_nothing_to_purge(project):
    orders = project.model(recency="v", delete_when="s = 'gone'")
    orders.load([(1, 1, "gone")])
    # As a first run with a history leaves it, if it is cut off and taken back.
    project.sql("create table $schema.orders__dedup_history (id integer)")
    assert_says(orders.operate("purge", older_than_days=0, history=True), ["remembered deletes 1", "history rows 0"])


@transactional
def test_a_run_whose_past_is_purged_is_not_undone(project):
    orders = feed(project, change_log_runs=2)
    orders.load(sent((1, 1, "a")))
    orders.load(sent((1, 2, "b")))
    orders.operate("purge", older_than_days=30, history=True)
    orders.operate("undo", saying=["run 2 cannot be undone", "a purge may drop them"])
    assert timeline(orders) == [(1, "b", 2, None, None)]


@transactional
def test_a_history_outlasts_its_run_log(project):
    orders = feed(project, change_log_runs=1)
    orders.load(sent((1, 1, "a")))
    orders.load(sent((1, 2, "b")))
    project.sql("drop table $schema.orders__dedup_runs; drop table $schema.orders__dedup_changes")
    orders.load(sent((1, 2, "corrected")), dedup_force={"orders": ["lost_state"]})
    assert timeline(orders) == [
        (1, "a", 1, 2, "change"),
        (1, "b", 2, "run", "change"),
        (1, "corrected", "run", None, None),
    ]
    orders.operate("undo")
    assert timeline(orders) == [(1, "a", 1, 2, "change"), (1, "b", 2, None, None)]


@transactional
@thorough
def test_the_soundness_test_finds_edits_and_a_forced_run_follows_them(project):
    orders = feed(project)
    orders.describe(data_tests=SOUND)
    orders.load(sent((1, 1, "a"), (2, 1, "a"), (3, 1, "a")))
    project.sql("update $schema.orders set s = 'edited' where id = 1")
    project.sql("update $schema.orders set id = 4 where id = 2")
    assert project.failing_rows("--store-failures") == 3
    assert sorted(project.sql("select id, dedup_problem from $schema_dbt_test__audit.sound")) == [
        (1, "it is open, but differs from the live row"),
        (2, "it is open, but the key is not live"),
        (4, "the live row has no open interval"),
    ]
    orders.load([], dedup_force="orders")
    assert_says(orders.last.output, "the history follows the table in 3 keys")
    project.passes("test")
    assert timeline(orders, where="id < 3") == [
        (1, "a", 1, "run", "change"),
        (1, "edited", "run", None, None),
        (2, "a", 1, "run", "absence"),
    ]


@transactional
@not_on_ducklake("generated columns")
def test_the_values_that_the_database_makes_up_are_in_the_history(project):
    stored = "stored" if project.engine.name == "postgres" else ""
    columns = f"{FEED}, origin varchar default 'erp', loud varchar generated always as (upper(s)) {stored}"
    project.sql(f"create table $schema.orders ({columns.replace('id,', 'id integer,')})")
    orders = feed(project, config={"on_schema_change": "append_new_columns"})
    orders.load(sent((1, 1, "a")))
    orders.configure(chunk_size=1)
    orders.load(sent((1, 2, "b"), (2, 2, "c")))
    assert [row[:3] for row in timeline(orders, "id, origin, loud")] == [
        (1, "erp", "A"),
        (1, "erp", "B"),
        (2, "erp", "C"),
    ]


@transactional
def test_a_dropped_column_keeps_its_values_and_its_name(project):
    orders = feed(project, config={"on_schema_change": "sync_all_columns"})
    orders.load(sent((1, 1, "a", "x"), (1, 2, "a", "y")), columns=f"{FEED}, note varchar")
    orders.load(sent((1, 3, "b")), columns=FEED)
    assert timeline(orders, "note") == [("x", 1, 2, "change"), ("y", 2, 3, "change"), (None, 3, None, None)]
    orders.refuses(sent((1, 4, "b", 7)), columns=f"{FEED}, note", saying="clashes with the dropped column note")


@only("postgres")
def test_a_view_on_the_history_keeps_a_column_from_being_widened(project):
    orders = feed(project)
    project.write("models/published.sql", "select * from {{ dedup_merge.history(ref('orders')) }}")
    orders.send(sent((1, 1, "a")))
    project.passes("run")
    assert orders.load(sent((2, 1, "a")), columns=FEED.replace("id", "id bigint")) == {"inserted": 1}
    orders.refuses(sent((2**40, 1, "a")), saying="published depends on it")


def test_times_of_each_type_are_kept(project):
    zoned = {"trino": "timestamp(6) with time zone"}.get(project.engine.name, "timestamptz")
    fine = {"duckdb": "timestamp_ns"}.get(project.engine.name, "timestamp(6)")
    times = {"date": "2020-01-02", zoned: "2020-01-02 03:00:00.123456+02:00", fine: "2020-01-02 03:00:00.123456"}
    models = [feed(project, name=f"m{n}", on_absence="delete") for n in range(len(times))]
    for rows in ([1, 2], [1]):
        for model, (kind, time) in zip(models, times.items(), strict=True):
            model.send([(id_, time, "a") for id_ in rows], f"id, day {kind}, s varchar")
        project.passes("run")
    for relation in project.histories(models):
        assert project.sql(f"select count(*), count(_valid_to) from {relation} where _valid_from = day") == [(2, 1)]
    assert_says(models[-1].operate("purge", older_than_days=0, history=True), "history rows 2")


def test_a_chunked_run_that_is_killed_keeps_history_and_table_together(project):
    orders = feed(project, chunk_size=1)
    orders.describe(data_tests=SOUND)
    orders.load(sent((1, 1, "a"), (2, 1, "a"), (3, 2, "a")))
    orders.send(sent((1, 3, "gone"), (2, 3, "b"), (3, 1, "late")))

    def is_second_chunks_history(statement):
        return statement.step == "chunk 2" and statement.purpose == "add to history"

    assert project.is_killed("run", when=lambda kill: at(1, kill, is_second_chunks_history))
    assert project.dbt("test").success == project.commits_as_one
    orders.run()
    assert timeline(orders) == [
        (1, "a", 1, 3, "marker"),
        (2, "a", 1, 3, "change"),
        (2, "b", 3, None, None),
        (3, "late", 1, 2, "change"),
        (3, "a", 2, None, None),
    ]


@only("duckdb")
def test_wrong_settings_and_calls_are_named(project):
    cases = {
        "dedup_winner earliest contradicts dedup_history": {"winner": "earliest", "delete_when": None},
        "dedup_history needs dedup_valid_from, since dedup_recency starts with id": {"recency": "id, day"},
        "dedup_valid_from names 's', which is VARCHAR, and not a date or a timestamp": {"valid_from": ' "S" '},
        "dedup_valid_from names 'dya', which is not a column of the batch": {"valid_from": "dya"},
        "dedup_valid_from must be one column name": {"valid_from": "day, s"},
        "the history keeps the name '_valid_to'": {"select": "select *, day as _valid_to from $batch"},
    }
    for number, options in enumerate(cases.values()):
        feed(project, name=f"m{number}", **options).send([])
    calls = {
        "dedup_merge.history: takes a relation": "history('plain')",
        "dedup_merge.as_of: the time must be SQL for a time": "as_of(ref('good'), 20200103)",
    }
    feed(project, name="good").send([])
    plain = feed(project, name="plain", history=False)
    plain.describe(data_tests=SOUND)
    plain.send([])
    project.fails("build", saying=[*cases, "history_is_sound has no history to test"])
    plain.operate("purge", older_than_days=0, history=True, saying="the model has no history")
    for message, call in calls.items():
        project.fails("compile", "--inline", f"select * from {{{{ dedup_merge.{call} }}}}", saying=message)


@only("duckdb")
def test_readers_compile_before_the_model_is_built(project):
    feed(project)
    project.write("models/then.sql", "select * from {{ dedup_merge.as_of(ref('orders'), '2020-01-01') }}")
    project.passes("compile")
    assert "orders__dedup_history" in (project.folder / "target/compiled/tests/models/then.sql").read_text()


@thorough
def test_the_fast_routes_bring_what_the_direct_one_does(project):
    """Trino streams the extracts of the model that has no recency."""
    options = {"on_absence": "delete", "history": True, "path": "sifted"}
    versioned, plain = (
        project.model(FEED, "versioned", recency="day", **options),
        project.model(FEED, "plain", **options),
    )
    for rows, late in (
        [sent((1, 2, "a"), (2, 2, "a"), (3, 2, "a")), []],
        [sent((1, 2, "a"), (2, 3, "b")), sent((1, 1, "late"))],
    ):
        versioned.send(rows + late)
        plain.send(rows)
        routes = project.passes("run").routes
    assert routes["versioned"].startswith("sift")
    assert routes["plain"].startswith("stream" if project.engine.name == "trino" else "sift")
    ends = [(1, "a", None), (2, "a", "change"), (2, "b", None), (3, "a", "absence")]
    assert [(*row[:2], row[-1]) for row in plain.intervals()] == ends
    assert [(*row[:2], row[-1]) for row in versioned.intervals()] == [(1, "late", "change"), *ends]
