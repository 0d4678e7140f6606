"""dbt's other commands on a project with dedup_merge models."""

import json
import shutil

from followers import ORDERS, Follower, followed
from harness import assert_says, in_order, thorough, transactional

WATERMARKED = "select * from {{ ref('extract') }} where {{ dedup_merge.new_since('v', 0) }}"


def production(project):
    """Builds ids 1 to 3 in the target `dev`, and returns the model and the saved state."""
    project.write("models/extract.sql", "select * from " + project.schema + ".batch_0")
    orders = project.model("id, v", recency="v", select=WATERMARKED)
    orders.send([(1, 1), (2, 2), (3, 3)])
    project.passes("run", parse=True)
    state = project.folder / "production"
    shutil.copytree(project.folder / "target", state, dirs_exist_ok=True)
    return orders, str(state)


@thorough
def test_a_clone_in_ci_becomes_a_table_and_spares_production(project):
    orders, state = production(project)
    project.passes("clone", "--target", "ci", "--state", state, "-s", "orders", parse=True)
    project.sql(
        "create or replace view $schema.batch_0 as select n as id, n as v from (values (1), (2), (3), (4)) as t (n)"
    )
    ci = project.passes("run", "--target", "ci", "--defer", "--state", state, "-s", "orders", parse=True)
    assert ci.counts("orders") == {"inserted": 4}
    kind = (
        "select table_type from information_schema.tables where table_schema = '$schema_ci' and table_name = 'orders'"
    )
    assert project.sql(kind) == [("BASE TABLE",)]
    assert (orders.ids(), len(orders.log())) == ([1, 2, 3], 1)


@transactional
def test_retry_runs_the_refused_model_again(project):
    orders = project.model()
    orders.send([(1, 1, "a"), (1, 1, "b")])
    project.fails("run", saying="no single winner", parse=True)
    orders.send([(1, 1, "a")])
    assert project.passes("retry", parse=True).counts("orders") == {"inserted": 1}


@transactional
@thorough
def test_compile_show_and_docs_write_nothing(project):
    project.configure(flags={"require_generic_test_arguments_property": True})
    project.write("models/extract.sql", "select * from {{ target.schema }}.batch_0")
    project.write("models/latest.sql", "{{ dedup_merge.latest_per_key(ref('orders'), 'id', 'v') }}")
    orders = project.model("id, v", recency="v", select=WATERMARKED, reconcile_by="v", delete_when="v = 9")
    arguments = {
        "one_row_per_key": {},
        "delta_by_group": {},
        "delta_within": {"deleted": {"max": 1}},
        "matches_source": {"source": "ref('extract')", "sums": "v"},
        "control_total_within": {"sql": "sum(v)", "min": 0},
    }
    orders.describe(data_tests=[{f"dedup_merge.{name}": {"arguments": given}} for name, given in arguments.items()])
    project.passes("compile")
    assert project.relations() == []

    orders.send([(1, 1), (2, 2)])
    project.passes("build", "--warn-error")
    before = (orders.everything(), orders.log())
    assert [tuple(row) for row in project.passes("show", "-s", "orders").nodes["orders"].agate_table] == [(2, 2)]
    project.passes("docs", "generate", parse=True)
    assert list(
        json.loads((project.folder / "target/catalog.json").read_text())["nodes"]["model.tests.orders"]["columns"]
    ) == ["id", "v"]
    assert (orders.everything(), orders.log()) == before
    project.passes("build", "--empty", "--full-refresh")


@transactional
def test_unit_tests_see_the_select(project):
    project.write("models/extract.sql", "select 1 as id, 1 as v")
    select = """{{ dedup_merge.latest_per_key(ref('extract'), 'id', 'v') }}"""
    select = f"select * from ({select}) as s where {{{{ dedup_merge.new_since('v', 0) }}}}"
    project.model(select=select + "{% if dedup_merge.is_incremental() %} and v > 5 {% endif %}")
    given = [{"input": "ref('extract')", "rows": [{"id": 1, "v": 1}, {"id": 1, "v": 2}, {"id": 2, "v": 7}]}]
    case = {"model": "orders", "given": given}
    full = {**case, "name": "full", "expect": {"rows": [{"id": 1, "v": 2}, {"id": 2, "v": 7}]}}
    overrides = {"macros": {"dedup_merge.is_incremental": True}}
    incremental = {**case, "name": "incremental", "overrides": overrides, "expect": {"rows": [{"id": 2, "v": 7}]}}
    project.write("models/unit.yml", {"unit_tests": [full, incremental]})
    for _ in range(2):
        assert {"full", "incremental"} < set(project.passes("build").nodes)


def followed_in_production(project):
    """Returns the upstream, its follower and the saved state. The model `loads` reads both logs."""
    orders = followed(project)
    revenue = Follower(project)
    logs = "{{ dedup_merge.runs(ref('orders')) }} as runs left join {{ dedup_merge.changes(ref('orders')) }} as changes"
    select = f"select run_number, status, _dedup_action, shop from {logs} on run_number = _dedup_run_number"
    project.write("models/loads.sql", "{{ config(materialized='table') }} " + select)
    project.write("models/has_log.sql", "select {{ load_relation(dedup_merge.runs(ref('orders'))) is not none }} as it")
    project.passes("run", parse=True)
    state = project.folder / "production"
    shutil.copytree(project.folder / "target", state, dirs_exist_ok=True)
    return orders, revenue, str(state)


def in_ci(project, state, command, *models):
    return project.passes(command, "--target", "ci", "--defer", "--state", state, "-s", *models, parse=True)


@thorough
def test_a_follower_in_ci_follows_production_and_then_its_own_upstream(project):
    orders, revenue, state = followed_in_production(project)
    assert in_ci(project, state, "run", "revenue", "loads").counts("revenue") == {"inserted": 4}
    assert project.sql("select count(*) from $schema_ci.loads") == [(6,)]
    orders.load(ORDERS[1:])
    assert in_ci(project, state, "run", "revenue").counts("revenue") == {"updated": 1}
    assert in_order(project.sql("select * from $schema_ci.revenue")) == revenue.rebuilt()

    orders.send(ORDERS[:2])
    assert in_ci(project, state, "run", "orders+").counts("revenue") == {"updated": 1, "deleted": 3}
    assert len(revenue.model.log()) == 1


@thorough
def test_a_clone_has_no_logs_to_follow_or_to_read(project):
    orders, revenue, state = followed_in_production(project)
    project.passes("clone", "--target", "ci", "--state", state, "-s", "orders", "revenue", parse=True)
    first = in_ci(project, state, "run", "revenue", "loads", "has_log")
    assert project.sql("select it from $schema_ci.has_log") == [(False,)]
    assert_says(first.output, ["since this is a first load", "dedup_merge.changes() is empty, since there is no"])
    assert project.sql("select * from $schema_ci.loads") == []

    orders.load(ORDERS[1:4])
    second = in_ci(project, state, "run", "revenue")
    assert_says(second.output, "since orders has no logs that can be read")
    assert in_order(project.sql("select * from $schema_ci.revenue")) == revenue.rebuilt()


@transactional
def test_compile_show_and_unit_tests_touch_everything(project):
    orders = project.model("id, shop varchar, v", change_log_runs=1)
    revenue = Follower(project)
    project.write("models/loads.sql", "select count(status) as n from {{ dedup_merge.runs(ref('orders')) }}")
    project.write("models/edits.sql", "select count(shop) as n from {{ dedup_merge.changes(ref('orders')) }} as c")
    given = [{"input": "ref('orders')", "rows": [{"shop": "a", "v": 1}, {"shop": "a", "v": 2}]}]
    expected = {"revenue": {"shop": "a", "total": 3}, "loads": {"n": 0}, "edits": {"n": 0}}
    tests = [
        {"name": f"unit_{name}", "model": name, "given": given, "expect": {"rows": [row]}}
        for name, row in expected.items()
    ]
    project.write("models/unit.yml", {"unit_tests": tests})
    project.passes("compile")
    assert project.relations() == []

    orders.send(ORDERS)
    assert {test["name"] for test in tests} < set(project.passes("build", "--warn-error").nodes)
    assert project.sql("select * from $schema.loads, $schema.edits") == [(1, 4)]
    project.passes("compile", "--no-introspect", "-s", "revenue", "loads", "edits")
    shown = project.passes("show", "-s", "revenue").nodes["revenue"].agate_table
    assert len(shown) == len(revenue.rebuilt()) == 4
    project.passes("docs", "generate", parse=True)
    assert len(revenue.model.log()) == 1
