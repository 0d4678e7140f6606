"""Where the state lives, and what it says of itself."""

import itertools

import pytest

from followers import ORDERS, Follower, followed
from harness import assert_says, at, literal, only, smoke, thorough, transactional

FEED = {"recency": "v", "delete_when": "s = 'gone'"}
RICH = {
    **FEED,
    "change_log_runs": 2,
    "history": True,
    "valid_from": "since",
    "quarantine_when": {"bad": "s = 'bad'"},
    "select": "select *, date '2020-01-01' + interval '1' day * v as since from $batch",
}
FIRST = [(1, 1, "a"), (2, 5, "gone"), (3, 1, "bad")]


def state_in(project, schema):
    names = project.sql(f"select table_name from information_schema.tables where table_schema = '{schema}'")
    return sorted(name.partition("__dedup_")[2] for (name,) in names if "__dedup_" in name)


def homes(project):
    return state_in(project, "$schema"), state_in(project, "$schema__dedup")


@smoke
@pytest.mark.linted
def test_the_next_run_moves_the_state_either_way(project):
    orders = project.model(**FEED)
    orders.load([(1, 1, "a"), (2, 5, "gone")])
    assert_says(project.comment_on("orders__dedup_deletes"), "State of dedup_merge: the remembered deletes")
    for home, schema, found in [
        (" Own_Schema ", f"{project.schema}__dedup", ([], ["deletes", "runs"])),
        (None, project.schema, (["deletes", "runs"], [])),
    ]:
        orders.configure(state_in=home)
        assert orders.load([(2, 4, "late")], "--warn-error") == {"stale": 1}
        assert_says(orders.last.notes[0], f"moving 2 state tables to the schema {schema}.")
        assert homes(project) == found
    assert_says(project.comment_on("orders__dedup_runs"), "the run log")
    assert orders.log() == [("applied",)] * 3


@thorough
def test_everything_finds_state_in_its_own_schema(project):
    orders = project.model(**RICH, state_in="own_schema")
    orders.describe(data_tests=["dedup_merge.history_is_sound"])
    for macro in ("runs", "changes", "history", "quarantine"):
        project.write(f"models/{macro}.sql", f"select * from {{{{ dedup_merge.{macro}(ref('orders')) }}}}")
    project.passes("compile", "--target", "ci")
    orders.refuses([(1, None, "gone")], saying="could never win")
    orders.load(FIRST)
    orders.send([(1, 2, "b"), (2, 4, "late")])
    assert project.passes("build", "--warn-error").counts("orders") == {"updated": 1, "stale": 1}
    sizes = [
        project.sql(f"select count(*) from $schema.{name}")[0][0]
        for name in ("runs", "changes", "history", "quarantine")
    ]
    assert sizes == [3, 3, 3, 1]
    assert_says(orders.operate("explain", key=2), "Remembered delete")
    orders.operate("undo")
    orders.operate("erase", key=1)
    assert orders.load([(1, 9, "back")], "--full-refresh", dedup_force={"orders": ["history"]}) == {"stale": 1}
    assert homes(project) == ([], ["changes", "erased", "held", "history", "runs"])


@transactional
@thorough
def test_a_dry_or_refused_run_moves_nothing_and_operations_find_the_state_where_it_is(project):
    orders = project.model(**FEED, change_log_runs=1)
    orders.load(FIRST)
    orders.configure(state_in="own_schema")
    assert_says(project.passes("run", variables={"dedup_plan": True}).output, "The state would move to the schema")
    orders.refuses([(1, None, "gone")], saying="could never win")
    orders.operate("erase", key=3)
    assert homes(project) == (["changes", "deletes", "erased", "runs"], [])
    assert orders.load([(3, 2, "back")]) == {"stale": 1}
    assert homes(project) == ([], ["changes", "deletes", "erased", "runs"])


@thorough
def test_the_watermark_of_extracts_holds_while_the_state_moves(project):
    select = "select * from $batch where {{ dedup_merge.new_since('v') }}"
    orders = project.model(extracted_at="v", batch_only_columns="v", on_absence="delete", select=select)
    orders.load([(1, 1, "a"), (1, 2, "b")])
    for home in ("own_schema", "own_schema", "beside"):
        orders.configure(state_in=home)
        assert orders.run() == {"unchanged": 1}


@thorough
def test_a_follower_keeps_its_position_when_either_state_moves(project):
    orders = followed(project)
    revenue = Follower(project)
    revenue.model.configure(state_in="own_schema")
    project.passes("run")
    orders.configure(state_in="own_schema")
    orders.send(ORDERS[1:])
    built = project.passes("run")
    assert built.counts("revenue") == {"updated": 1} and "everything is touched" not in built.output
    assert revenue.model.rows() == revenue.rebuilt()


@only("trino")
def test_a_move_that_is_cut_off_loses_nothing_whichever_way_the_next_run_goes(project):
    orders = project.model(**FEED)
    orders.load([(2, 5, "gone")])
    orders.send([(2, 4, "late")])
    for killed, following in itertools.product(["own_schema", "beside"], repeat=2):
        orders.configure(state_in="beside" if killed == "own_schema" else "own_schema")
        orders.run()
        orders.configure(state_in=killed)
        assert project.is_killed("run", when=lambda kill: at(2, kill, lambda sent: sent.purpose == "alter"))
        assert [len(names) > 0 for names in homes(project)] == [True, True]
        orders.configure(state_in=following)
        assert orders.run() == {"stale": 1}
        assert homes(project)[following == "own_schema"] == ["deletes", "runs"]


@transactional
def test_threads_share_the_new_schema(project):
    for number in range(6):
        project.model(name=f"m{number}", state_in="own_schema").send([(1, 1, "a")])
    project.passes("run", "--threads", "6")
    assert homes(project) == ([], ["runs"] * 6)


@transactional
def test_state_in_both_places_is_refused(project):
    orders = project.model(state_in="own_schema")
    orders.load([(1, 1, "a")])
    project.sql("create table $schema.orders__dedup_runs as select * from $schema__dedup.orders__dedup_runs")
    orders.refuses([(2, 1, "a")], saying=["its state is in two places", '__dedup"."orders__dedup_runs"'])


@only("postgres")
def test_a_schema_name_at_the_limit_of_its_length(project):
    suffix = "x" * (62 - len(project.schema))
    orders = project.model(config={"schema": suffix})
    for home in ("beside", "own_schema", "own_schema"):
        orders.configure(state_in=home)
        orders.load([(1, 1, "a")])
    logs = "select table_schema from information_schema.tables where table_name = 'orders__dedup_runs'"
    [(schema,)] = project.sql(f"{logs} and starts_with(table_schema, {literal(project.schema + '_x')})")
    assert (len(schema), schema[-7:]) == (63, "__dedup")
    assert project.sql(f"select count(*) from {schema}.orders__dedup_runs") == [(3,)]


@transactional
def test_a_table_that_comes_without_state_is_told_so_once(project):
    project.sql("create table $schema.orders as select 1 as id, 1 as v, cast('a' as varchar) as s")
    project.sql("create table $schema.plain as select * from $schema.orders")
    orders, plain = project.model(**FEED), project.model(name="plain", recency="v")
    plain.load([(1, 1, "a")])
    assert plain.last.notes == []
    orders.send([(1, 1, "a")])
    for variables in ({"dedup_plan": True}, {}):
        orders.run("--warn-error", **variables)
        assert_says(orders.last.notes[0], ["counts as new to dedup_merge", "renamed or copied"])
    orders.run()
    assert orders.last.notes == []
