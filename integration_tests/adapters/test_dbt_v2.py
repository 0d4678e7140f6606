"""What is particular to dbt v2. All other tests of DuckDB run there too, unless they are marked `not_on_v2`."""

import itertools

import pytest

from harness import assert_says, at, only, smoke, thorough
from tools.engines import postgres_engine

pytestmark = [only("duckdb"), pytest.mark.v2]


@smoke
def test_it_is_a_preview(project):
    orders = project.model()
    orders.load([(1, 1, "a")])
    project.configure(vars={"dedup_preview": False})
    advice = ["dedup_merge is a preview here", "pre-release", "make matrix", "dedup_preview: true"]
    orders.refuses([(1, 2, "b")], saying=advice)
    assert orders.last.labelled() == []
    orders.operate("purge", older_than_days=0, saying=advice)
    project.passes("parse")


@smoke
def test_the_user_sees_the_counts_and_a_refusal_on_a_line_of_its_own(project):
    orders = project.model()
    orders.load([(1, 1, "a"), (1, 1, "a")])
    counts = "orders: inserted=1 updated=0 restored=0 deleted=0 unchanged=0 stale=0 duplicates=1"
    assert counts in orders.last.output.splitlines()
    orders.refuses([(2, 1, "a"), (2, 1, "b")], saying="dedup_recency")
    assert any(
        line.startswith("orders: ") and "Nothing was written" in line for line in orders.last.output.splitlines()
    )


@smoke
def test_a_plain_run_takes_nine_messages(project):
    orders = project.model(recency="v")
    orders.load([(1, 1, "a")])
    assert orders.load([(1, 2, "b")]) == {"updated": 1}
    messages = [[part.purpose for part in sent.split_at_labels()] for sent in orders.last.statements if sent.model]
    assert messages == [
        *[["read the log"], ["staged"], ["describe"], ["count the batch"], ["changes"], ["count changes"]],
        *[["update", "add to runs"], ["drop scratch"], ["drop scratch"]],
    ]


@pytest.mark.parametrize("name", ["DBT_SAMPLE", "DBT_ENGINE_SAMPLE"])
def test_a_sample_from_the_environment_removes_nothing(project, monkeypatch, name):
    orders = project.model(on_absence="delete")
    orders.load([(1, 1, "a"), (2, 1, "a")])
    monkeypatch.setenv(name, "3 days")
    assert orders.load([(1, 1, "a")]) == {"unchanged": 1}


def test_a_model_goes_back_and_forth_between_the_two_dbts(project):
    orders = project.model(recency="v", delete_when="\"s\" = 'gone'", history=True, change_log_runs=9)
    orders.configure(select="select *, date '2020-01-01' + v as since from $batch", valid_from="since")
    with project.on_dbt_1():
        orders.load([(1, 1, "a"), (2, 5, "gone")])
    assert orders.load([(1, 2, "b"), (2, 3, "late")]) == {"updated": 1, "stale": 1}
    before = orders.intervals("s", "id = 1")
    with project.on_dbt_1():
        assert orders.run() == {"unchanged": 1, "stale": 1}
        assert orders.intervals("s", "id = 1") == before
        orders.operate("undo")
    assert orders.rows("id, v, s") == [(1, 1, "a")]


def test_readers_see_the_given_rows_in_a_unit_test(project):
    orders = project.model(history=True, quarantine_when={"bad": "s = 'bad'"})
    orders.load([(7, 1, "a"), (8, 1, "bad")])
    select = """
        select id from {{ dedup_merge.history(ref('orders')) }} as versions
        union all select id from {{ dedup_merge.quarantine(ref('orders')) }} as held
    """
    project.write("models/reader.sql", select)
    rows = {"rows": [{"id": 1}]}
    test = {"name": "unit", "model": "reader", "given": [{"input": "ref('orders')", **rows}], "expect": rows}
    project.write("models/unit.yml", {"unit_tests": [test]})
    assert set(project.passes("test").nodes) == {"unit"}


def test_another_time_zone_is_refused_wherever_a_zoned_time_may_be_hashed(project):
    select = "select {{ dedup_merge.hash_columns('seen') }} as id, seen from (select to_timestamp(0) as seen)"
    orders = project.model(select=select, config={"sql_header": "set time zone 'UTC';"})
    orders.run()
    orders.configure(config={"sql_header": "set time zone 'Asia/Tokyo';"})
    orders.refuses([], saying="time zone changed from UTC to Asia/Tokyo")


def test_indexes_are_refused_by_name(project):
    orders = project.model(config={"indexes": [{"columns": ["id"]}]})
    orders.refuses([(1, 1, "a")], saying="dbt v2 cannot build indexes on DuckDB")
    orders.configure(config={"post_hook": "create index if not exists by_id on {{ this }} (id)"})
    assert [orders.run(), orders.run()] == [{"inserted": 1}, {"unchanged": 1}]


@thorough
@pytest.mark.parametrize("flags", [(), ("--full-refresh",)], ids=["change_of_type", "full_refresh"])
def test_no_kill_loses_a_table_that_is_set_aside(project, flags):
    project.sql("create table $schema.orders (id integer primary key, v integer, s varchar)")
    project.sql("create index by_id on $schema.orders (id)")
    orders = project.model(recency="v")
    orders.load([(1, 1, "a")])
    project.sql("create table $schema.lines (id integer references $schema.orders (id))")
    project.sql("insert into $schema.lines values (1)")
    orders.send([(1, 2**40, "a")], "id, v bigint, s varchar")
    for number in itertools.count(1):
        if not project.is_killed("run", *flags, when=lambda kill, number=number: at(number, kill, bool)):
            break
        assert project.sql("from $schema.lines") == [(1,)]
        assert orders.rows() in ([(1, 1, "a")], [(1, 2**40, "a")])
    assert number > 10
    assert (orders.rows(), project.sql("from $schema.lines")) == ([(1, 2**40, "a")], [(1,)])


@smoke
def test_postgres_is_refused_before_anything_is_sent(project, monkeypatch):
    """The dialect is asked under its name, since a connection would need a driver that only dbt's site has."""
    monkeypatch.setenv("DBT_ALLOW_EXPERIMENTAL_ADAPTERS", "true")
    project.model()
    project.write(
        "profiles.yml", {"tests": {"target": "dev", "outputs": {"dev": {**postgres_engine(1).target, "schema": "s"}}}}
    )
    refusal = project.dbt("run-operation", "dedup_merge.undo", "--args", "{model: orders}")
    assert_says(refusal.output, "dedup_merge does not run on postgres under dbt 2")
    assert not refusal.success and refusal.statements == []
