"""A follower whose upstream is written, or cut off, around its run."""

import itertools

import pytest

from followers import ORDERS, Follower, built, followed
from harness import at, is_lasting, is_of_chunk_2, only, thorough, transactional

EARLY = ("read the followed log", "touched", "count touched groups", "staged", "look for untouched keys", "changes")


@only("postgres", "trino")
@thorough
def test_an_upstream_run_that_commits_before_any_statement_is_not_lost(project):
    """The first of two runs changes group a. The second moves an order from there, and lets go of the first."""
    orders = followed(project, change_log_runs=1)
    lines = built(project, "select id, shop, v from $orders where $touched(shop)", key="id", absence_scope="shop")

    def commit_another():
        output, _ = project.start_dbt("run", "-s", "orders").communicate()
        assert "PASS=1" in output, output

    def is_early(statement):
        return statement.model == "revenue" and statement.purpose in EARLY

    for number in itertools.count(1):
        rows = [(1, "a", number), *ORDERS[2:4]]
        orders.load([*rows, (2, "a", 0), *ORDERS[4:] * (number % 2)])
        orders.send([*rows, (2, "b", 0), *ORDERS[4:] * (1 - number % 2)])
        project.passes("run", "-s", "revenue", watch=at(number, commit_another, is_early))
        assert lines.model.rows("id, v", "id in (1, 3, 4)") == [(1, number), (3, 30), (4, 40)]
        if orders.ids("shop = 'b'") == [3]:
            break
        lines.model.run()
        lines.assert_equals_a_rebuild()
    assert number > 6


@transactional
def test_an_upstream_change_between_compiling_and_running_is_seen(project):
    """The pre-hook writes what a run of the upstream would: the row, its images and its log row."""
    orders = followed(project)
    revenue = built(project, config={"pre_hook": "{{ var('hook', 'select 1') }}"})
    orders.load(ORDERS[:4])
    tables = {"orders__dedup_changes": "_dedup_run_number = 2", "orders__dedup_runs": "run_number = 2"}
    hook = ["delete from $schema.orders where id = 5"]
    for number, (table, is_later) in enumerate(tables.items()):
        project.sql(f"create table $schema.later_{number} as select * from $schema.{table} where {is_later}")
        project.sql(f"delete from $schema.{table} where {is_later}")
        hook.append(f"insert into $schema.{table} select * from $schema.later_{number}")
    project.sql("insert into $schema.orders values (5, 'c', 50)")
    assert revenue.run(hook="; ".join(hook).replace("$schema", project.schema)) == {"deleted": 1}


@thorough
def test_an_upstream_that_stops_between_its_chunks(project):
    orders = followed(project, chunk_size=1)
    revenue = built(project)
    orders.send([(1, "a", 11), *ORDERS[1:4]])
    assert project.is_killed("run", "-s", "orders", when=lambda kill: at(1, kill, is_of_chunk_2))
    assert revenue.run(since="orders has a run that stopped between its chunks") == {"deleted": 1, "unchanged": 3}
    orders.run()
    assert revenue.run(since="orders had no complete logs at the last run") == {"updated": 1, "unchanged": 2}
    assert revenue.run() == {}


@thorough
def test_a_follower_that_stops_between_its_chunks(project):
    orders = followed(project)
    revenue = built(project, chunk_size=1)
    orders.load([(1, "a", 11), *ORDERS[1:4]])
    assert project.is_killed("run", "-s", "revenue", when=lambda kill: at(1, kill, is_of_chunk_2))
    assert revenue.run(since="the last run stopped between its chunks") == {"updated": 1, "unchanged": 2}


@thorough
def test_the_position_moves_exactly_if_a_killed_follower_wrote(project, engine):
    orders = followed(project)
    revenue = built(project)
    for number in itertools.count(1):
        orders.load([(1, "a", number), *ORDERS[1:]])
        counts = is_lasting if engine == "trino" else lambda statement: statement.model
        if not project.is_killed("run", "-s", "revenue", when=lambda kill, n=number, c=counts: at(n, kill, c)):
            break
        was_applied = revenue.model.rows("total", "shop = 'a'") == [(20 + number,)]
        assert revenue.run() == ({} if was_applied else {"updated": 1})
    assert number > 3


@only("trino")
@pytest.mark.parametrize(
    "command",
    [
        ("run", "-s", "orders"),
        ("run", "-s", "orders", "--full-refresh"),
        ("run-operation", "dedup_merge.undo", "--args", "{model: orders}"),
        ("run-operation", "dedup_merge.erase", "--args", "{model: orders, key: $number}"),
    ],
    ids=["run", "full_refresh", "undo", "erase"],
)
def test_an_upstream_that_is_killed_between_any_two_writes(project, command):
    orders = followed(project)
    revenue = Follower(project)
    for number in itertools.count(1):
        orders.load([(number, "a", 1), (0, str(number), 1)])
        revenue.model.run()
        revenue.assert_equals_a_rebuild()
        orders.send([(0, "b", number)])
        arguments = [argument.replace("$number", str(number)) for argument in command]
        was_killed = project.is_killed(*arguments, when=lambda kill, number=number: at(number, kill, is_lasting))
        revenue.model.run()
        revenue.assert_equals_a_rebuild()
        if not was_killed:
            break
    assert number > 3
