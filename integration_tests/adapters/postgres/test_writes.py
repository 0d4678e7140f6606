"""Triggers, settings and profiles around a write."""

import pytest

from harness import assert_says, only

SALES = "id, class varchar, amount"


@only("postgres")
def test_a_write_that_a_trigger_swallows_is_not_reported_as_done(project):
    sales = project.model(SALES)
    sales.load([(1, "a", 1)])
    project.sql("""
        create function $schema.swallow() returns trigger language plpgsql as 'begin return null; end';
        create trigger swallow before update on $schema.orders for each row execute function $schema.swallow()
    """)
    sales.refuses([(1, "a", 2), (2, "a", 2)], saying="only 0 of the 1 stored rows to change could be written")


@only("postgres")
def test_the_planner_settings_hold_for_our_statements_and_not_for_hooks(project):
    setting = "current_setting('enable_nestloop')"
    project.sql("create table $schema.trail (setting text)")
    orders = project.model(
        recency="v",
        row_checks={"before_the_write": f"{setting} = 'off'"},
        control_totals={"after_the_write": {"sql": f"count(case when {setting} = 'on' then 1 end)", "max": 0}},
        config={"post_hook": f"insert into $schema.trail select {setting}"},
    )
    orders.load([(1, 1, "a")])
    assert orders.load([(1, 2, "b")]) == {"updated": 1}
    assert project.sql("select setting from $schema.trail") == [("on",), ("on",)]


@only("postgres")
@pytest.mark.parametrize("limit", [-1, 0])
def test_a_sift_gives_back_the_memory_and_needs_no_temporary_file_that_is_not_allowed(project, limit):
    setting = "current_setting('work_mem')"
    project.sql("create table $schema.trail (setting text)")
    hooks = {
        "pre_hook": ["set local work_mem = '64MB'", f"set local temp_file_limit = {limit}"],
        "post_hook": f"insert into $schema.trail select {setting}",
    }
    orders = project.model(on_absence="delete", path="sifted")
    numbered = "select n as id, 1 as v, md5(n::text) as s from generate_series(1, {}) as n"
    orders.load(numbered.format(200000))
    orders.configure(config=hooks)
    assert orders.load(numbered.format(200001)) == {"inserted": 1, "unchanged": 200000}
    assert project.sql("select setting from $schema.trail") == [("64MB",)]


@only("postgres")
def test_a_profile_with_autocommit_still_gets_one_transaction(project):
    project.write_profile("tests", autocommit=True)
    orders = project.model(config={"post_hook": "select 1 / (count(*) - 2) from {{ this }}"})
    orders.load([(1, 1, "a")])
    assert_says(orders.last.warnings[0], "the profile has autocommit on")
    orders.refuses([(2, 1, "a")], saying="division by zero")
    assert orders.ids() == [1]
