"""Where the state lives, and what it says of itself."""

import pytest

from harness import assert_says, homes, literal, only, smoke, transactional

FEED = {"recency": "v", "delete_when": "s = 'gone'"}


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
