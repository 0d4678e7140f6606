"""An erase succeeds only if the key is gone, also from the model's versions and followers."""

import pytest

from followers import Follower, built, followed
from harness import assert_says, not_on_ducklake, only, thorough, transactional

PEOPLE = [(1, "secret@a", 10), (2, "shared", 20), (3, "shared", 30)]
KEEPING = {"change_log_runs": 5, "history": True}


def tables_with(project, text):
    tables = [name for name in project.relations() if not name.startswith("batch")]
    return [name for name in tables if text in repr(project.sql(f"select * from $schema.{name}"))]


@pytest.mark.linted
@thorough
def test_a_follower_by_a_group_that_identifies_the_key_forgets_it(project):
    orders = followed(project, PEOPLE)
    revenue = built(project, on_absence="tombstone", **KEEPING)
    project.write("models/report.sql", "select count(*) as groups from {{ ref('revenue') }}")
    assert "revenue__dedup_history" in tables_with(project, "secret")
    said = orders.operate("erase", keys=[1, 2])
    assert_says(said, ["revenue: erased 1 key", "revenue__dedup_changes 1", "erase it there: report"])
    assert tables_with(project, "secret") == []
    assert revenue.run(since="an erase") == {"updated": 1}
    assert tables_with(project, "secret") == []


@transactional
@thorough
def test_followers_with_the_same_key_forget_it_along_a_chain(project):
    orders = followed(project, PEOPLE)
    by_key = "select id as number, shop, v from $orders where v > 5 and $touched(id)"
    large = built(project, by_key, "large", key="number", follow={"orders": "id"}, change_log_runs=1)
    ranking = "select number, shop, rank() over (partition by shop order by v) as r from $large where $touched(shop)"
    ranks = built(project, ranking, "ranks", key="number", absence_scope="shop", follow={"large": "shop"}, **KEEPING)
    for last in (31, 32):  # Key 2 leaves both followers, and then the change log of the first.
        orders.load([PEOPLE[0], (2, "shared", 1), (3, "shared", last)])
        large.run()
        ranks.run()
    assert (2,) in ranks.model.state("history", "number")

    before = [model.everything() for model in project.models]
    plan = ("run-operation", "dedup_merge.erase", "--args", "{model: orders, key: 2}")
    assert_says(project.passes(*plan, variables={"dedup_plan": True}).output, "ranks: dry run")
    assert [model.everything() for model in project.models] == before
    orders.operate("erase", key=2)
    assert set(ranks.model.state("history", "number")) == {(1,), (3,)}
    large.run(since="an erase")
    ranks.run(since="an erase")


@transactional
def test_a_follower_whose_key_only_has_the_same_name_is_listed_and_left_alone(project):
    orders = followed(project, [(1, "a", 2), (2, "a", 1), (3, "a", 1)])
    query = "select v as id, count(*) as orders from $orders where $touched(v) group by v"
    sizes = built(project, query, "sizes", key="id", follow={"orders": "v"})
    Follower(project, name="unbuilt")
    assert_says(orders.operate("erase", key=2), "erase it there: sizes, unbuilt")
    assert sizes.model.rows() == [(1, 2), (2, 1)]


def versioned(project, keys):
    for version, key in enumerate(keys, 1):
        select = f"select id as {key}, s from (values (1, 'secret'), (2, 'b')) as sent (id, s)"
        project.model(name=f"orders_v{version}", key=key, select=select, change_log_runs=1)
    versions = [{"v": version} for version in range(1, len(keys) + 1)]
    project.write("models/orders.yml", {"models": [{"name": "orders", "versions": versions}]})
    project.passes("run")


def erase(project, arguments, saying=None):
    command = ("run-operation", "dedup_merge.erase", "--args", arguments)
    return (project.fails(*command, saying=saying) if saying else project.passes(*command)).output


def test_every_version_forgets_the_key_and_keeps_it_out(project):
    versioned(project, ["id", "id"])
    assert_says(erase(project, "{model: orders, key: {id: 1}}"), ["orders.v1: erased 1 key", "orders.v2: erased"])
    project.passes("run")
    assert tables_with(project, "secret") == []
    erase(project, "{model: orders.v1, key: 1, allow_again: true}")
    project.passes("run")
    assert {"orders_v1", "orders_v2"} < set(tables_with(project, "secret"))


@transactional
def test_versions_with_different_keys_are_erased_one_by_one(project):
    versioned(project, ["id", "number"])
    erase(project, "{model: orders, key: 1}", saying=["different keys", "model: orders.v2 and model: orders.v1"])
    assert "orders_v2" in tables_with(project, "secret")
    assert_says(erase(project, "{model: orders.v2, key: {number: 1}}"), "erase it there: orders.v1")
    erase(project, "{model: orders.v1, key: {id: 1}}")
    assert tables_with(project, "secret") == []


@only("duckdb")
@not_on_ducklake("a second database")
def test_a_follower_in_another_database_is_reached(project, tmp_path):
    project.engine.close()
    project.write_profile("tests", attach=[{"path": str(tmp_path / "other.duckdb")}])
    orders = project.model("id, shop varchar, v", on_absence="delete", change_log_runs=3)
    orders.send(PEOPLE)
    revenue = Follower(project, config={"database": "other"})
    project.passes("run")
    assert_says(orders.operate("erase", key=1), "revenue: erased 1 key")
    assert revenue.model.run() == {"unchanged": 1}
    project.engine.close()


@only("duckdb")
@pytest.mark.parametrize(
    ("arguments", "is_refused"),
    [
        ("{model: orders, key: {id: 010}}", True),
        ("{model: orders, keys: [1, 010]}", True),
        ('{"model":"orders","key":{"id":010}}', True),
        ("model: orders\nkey: 0x8", True),
        ("{model: orders, keys: [0, 10, 100]}", False),
    ],
)
def test_a_number_with_a_leading_zero_is_refused(project, monkeypatch, arguments, is_refused):
    orders = project.model()
    orders.load([(8, 1, "a")])
    # This is where dbt takes the command as it was typed from.
    monkeypatch.setattr("sys.argv", ["dbt", "run-operation", "dedup_merge.erase", "--args", arguments])
    erase(project, arguments, saying=is_refused and "has a leading zero")
    assert orders.ids() == [8]


@only("duckdb")
@thorough
def test_a_real_command_line_with_a_leading_zero_is_refused(project):
    orders = project.model()
    orders.load([(8, 1, "a")])
    process = project.start_dbt("run-operation", "dedup_merge.erase", "--args", "{model: orders, key: {id: 010}}")
    assert_says(process.communicate()[0], "the number 010 has a leading zero")
    assert (process.returncode, orders.ids()) == (1, [8])
