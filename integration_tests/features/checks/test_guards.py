"""Checks beside the core's guards."""

import pytest

from harness import advised_vars, rolls_back_hooks, transactional

HUNDRED = [(number, 1, "a") for number in range(100)]


def ids(*numbers):
    return [(number, 1) for number in numbers]


def test_a_schema_only_run_removes_nothing(project):
    project.write("models/extract.sql", "select * from {{ target.schema }}.batch_0")
    select = "select * from {{ ref('extract') }}"
    checks = {"limits": {"unchanged": {"min": 1}}, "control_totals": {"n": {"sql": "count(*)", "max": 3}}}
    orders = project.model(
        "id, v", on_absence="tombstone", select=select, expire_when="{{ var('all', 0) }} = 1", **checks
    )
    orders.send(ids(1, 2, 3))
    project.passes("run")
    assert orders.run("--empty", all=1) == {}
    assert orders.live_ids() == [1, 2, 3]
    orders.run("--empty", "--full-refresh")
    assert orders.rows() == []
    assert orders.run() == {"inserted": 3}


@transactional
def test_guards_that_object_together_are_advised_together(project):
    orders = project.model(on_absence="delete", limits={"deleted": {"max": 5}}, row_checks={"positive": "v > 0"})
    orders.load(HUNDRED)
    orders.refuses(HUNDRED[:9], saying="guard limits", dedup_force=["orders"])
    orders.refuses(HUNDRED[:9], saying="guard brake", dedup_force={"orders": ["limits", "future"]})
    orders.refuses([(1, 0, "a")], saying="dedup_row_checks.positive", dedup_force={"orders": ["brake", "limits"]})
    orders.send(HUNDRED[:9])
    orders.run(dedup_plan=True)
    assert advised_vars(orders.last.output) == "{dedup_force: {orders: [brake, limits]}}"
    assert orders.force_as_advised() == {"deleted": 91, "unchanged": 9}


@transactional
@pytest.mark.parametrize("hook", ["commit", "commit; begin", "{{ through_dbt() }}"])
@rolls_back_hooks
def test_after_a_pre_hook_that_commits_a_refusal_still_writes_nothing(project, hook):
    project.write(
        "macros/hooks.sql",
        "{% macro through_dbt() %}{% if execute %}{% do adapter.commit() %}{% endif %}{% endmacro %}",
    )
    project.sql("create table $schema.trail (id integer)")
    hooks = ["insert into $schema.trail values (1)", hook, "insert into $schema.trail values (2)"]
    orders = project.model(control_totals={"total": {"sql": "sum(v)", "max": 5}}, config={"pre_hook": hooks})
    orders.load([(1, 1, "a")])
    project.sql("delete from $schema.trail")
    orders.refuses([(2, 9, "a")], saying="Nothing was written")
    assert project.sql("select id from $schema.trail") == [(1,)]
