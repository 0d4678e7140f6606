"""Catalogs, sessions and table properties that differ from the default."""

import re

import pytest

from harness import at, only, smoke

pytestmark = only("trino")
SETTINGS = ("join_distribution_type", "dynamic_filtering_wait_timeout")


def settings_changed(model):
    return re.findall(r"\b(set|reset) session \S*?(\w+)(?: = '(.*)')?$", "\n".join(model.last.statements), re.M)


@smoke
def test_a_catalog_without_views(project):
    orders = project.model(config={"views_enabled": False}, change_log_runs=1)
    orders.send([(1, 1, "a")])
    assert project.is_killed("run", when=lambda kill: lambda statement: statement.step == "classify" and kill())
    statements = project.passes("run").statements
    statements += project.passes("run-operation", "dedup_merge.undo", "--args", "{model: orders}").statements
    assert not any(re.search(r"\b(create|drop) view\b", statement) for statement in statements)
    assert (orders.rows(), [name for name in project.relations() if "_tmp_" in name]) == ([], [])


@smoke
def test_the_user_overrides_each_session_setting(project):
    orders = project.model(on_absence="delete", absence_scope="s")
    orders.load([(1, 1, "a"), (2, 1, "a")])
    orders.run()
    assert [change[:2] for change in settings_changed(orders)] == [
        (verb, name) for verb in ("set", "reset") for name in SETTINGS
    ]

    catalog = project.engine.target["database"]
    project.write_profile("tests", session_properties={f"{catalog}.dynamic_filtering_wait_timeout": "1s"})
    orders.configure(config={"pre_hook": "set session join_distribution_type = 'AUTOMATIC'"})
    assert orders.load([(1, 1, "a")]) == {"unchanged": 1, "deleted": 1}
    assert settings_changed(orders) == [("set", "join_distribution_type", "AUTOMATIC")]


@pytest.fixture
def placed(project, tmp_path):
    config = {"contract": {"enforced": True}, "properties": {"location": f"'{(tmp_path / 'orders').as_uri()}'"}}
    orders = project.model("id, v", config=config)
    required = [{"type": "not_null", "warn_unsupported": False}]
    orders.describe(columns=[{"name": name, "data_type": "integer", "constraints": required} for name in ("id", "v")])
    orders.load([(1, 1)])
    return orders


def test_a_contract_with_a_location_is_refreshed_there(project, placed, tmp_path):
    placed.refuses([(2, None)], "--full-refresh", saying="NULL")
    placed.load([(2, 1)], "--full-refresh")
    [(definition,)] = project.sql("show create table $schema.orders")
    assert placed.rows() == [(2, 1)] and "NOT NULL" in definition and str(tmp_path / "orders") in definition


def test_a_refresh_that_was_cut_off_with_the_table_empty_must_be_finished(project, placed):
    # The first fill is that of the trial.
    assert project.is_killed("run", "--full-refresh", when=lambda kill: at(2, kill, lambda sql: sql.purpose == "fill"))
    project.fails("run", saying="was cut off after it had emptied the table")
    assert (placed.run("--full-refresh"), placed.rows()) == ({"inserted": 1}, [(1, 1)])


def test_format_3_reaches_the_scratch_tables(project):
    orders = project.model(config={"properties": {"format_version": "3"}})
    orders.send([(1, 1, "a")])
    [staging] = project.dbt("run").labelled("staged")
    assert "with (format_version = 3) as" in staging


def test_the_state_of_a_model_with_grants_is_asked_for_its_own(project):
    """The test catalog cannot grant, so no more than the question can be seen."""
    orders = project.model(config={"grants": {"select": []}}, change_log_runs=1)
    assert orders.load([(1, 1, "a")]) == {"inserted": 1}
    assert any("orders__dedup_changes" in statement for statement in orders.last.labelled("list privileges"))


def test_a_refresh_with_a_contract_makes_no_second_table_at_its_storage_uri(project, tmp_path):
    orders = project.model("id", config={"storage_uri": f"file://{tmp_path}/orders", "contract": {"enforced": True}})
    orders.describe(columns=[{"name": "id", "data_type": "integer"}])
    orders.load([(1,)])
    assert orders.load([(2,)], "--full-refresh") == {"inserted": 1}
    at_the_uri = [statement.sql for statement in orders.last.labelled("create") if str(tmp_path) in statement]
    assert [re.match(r'create or replace table \S+"orders"', sql) is not None for sql in at_the_uri] == [True]
    assert orders.rows() == [(2,)]
