"""The change log under dbt's configs."""

from harness import assert_says, transactional


def test_alias_schema_ephemeral_parent_and_no_full_refresh(project):
    project.write(
        "models/parent.sql", "{{ config(materialized='ephemeral') }} select * from {{ target.schema }}.batch_0"
    )
    config = {"alias": "all_orders", "schema": "mart", "full_refresh": False}
    orders = project.model(
        select="with own as (select * from {{ ref('parent') }}) select * from own -- end",
        config=config,
        change_log_runs=1,
    )
    orders.load([(1, 1, "a")])
    orders.load([(2, 1, "a")], "--full-refresh")
    assert sorted(project.sql("select id from $schema_mart.all_orders")) == [(1,), (2,)]
    orders.operate("undo")
    assert project.sql("select id from $schema_mart.all_orders") == [(1,)]


@transactional
def test_versioned_models_keep_their_own_state(project):
    first = project.model("id", "orders_v1", on_absence="delete", change_log_runs=1)
    second = project.model("id", "orders_v2", on_absence="delete", change_log_runs=1)
    project.write(
        "models/orders.yml", {"models": [{"name": "orders", "latest_version": 2, "versions": [{"v": 1}, {"v": 2}]}]}
    )
    for rows in ([(1,)], []):
        first.send(rows)
        second.send(rows)
        project.dbt("run", variables={"dedup_force": ["orders.v2"]})
    assert (first.ids(), second.ids()) == ([1], [])
    assert_says(first.operate("undo", model="orders"), "run 2 is undone")
    assert (first.ids(), second.ids()) == ([1], [1])
