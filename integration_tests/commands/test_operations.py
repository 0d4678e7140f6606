"""The logs, explain and purge."""

from harness import assert_says, smoke, thorough, transactional

FEED = {"recency": "v", "delete_when": "s = 'gone'", "change_log_runs": 2}


@thorough
def test_the_logs_are_relations_and_the_report_gathers_them(project):
    orders = project.model(**FEED)
    project.model(name="never_run")
    orders.load([(1, 1, "a"), (2, 1, "a")])
    orders.load([(1, 2, "b"), (2, 2, "gone")])
    orders.refuses([(1, None, "gone")], saying="could never win")
    orders.load([(3, 1, "c")])
    orders.run()
    project.write("models/history.sql", "select * from {{ dedup_merge.changes(ref('orders')) }}")
    project.write("models/log.sql", "select * from {{ dedup_merge.runs(ref('orders')) }}")
    report = {"dedup_report_models": ["orders", "never_run"]}
    project.passes("run", "-s", "history", "log", "dedup_merge_runs", "--warn-error", variables=report, parse=True)

    assert sorted(project.sql("select _dedup_run_number, _dedup_action, _dedup_image, id, s from $schema.history")) == [
        (2, "deleted", "before", 2, "a"),
        (2, "updated", "after", 1, "b"),
        (2, "updated", "before", 1, "a"),
        (4, "inserted", "after", 3, "c"),
    ]
    columns = "status, inserted, deleted_by_marker, live_before, live_after, seconds > 0, length(invocation_id)"
    assert project.sql(f"select {columns} from $schema.log where run_number = 2") == [("applied", 0, 1, 2, 1, True, 36)]
    assert project.sql("select model, status from $schema.dedup_merge_runs order by run_number") == [
        ("orders", status) for status in ["applied", "applied", "refused", "applied", "applied"]
    ]


@smoke
@transactional
@thorough
def test_the_report_waits_for_named_models_and_takes_all_that_are_built(project):
    for name, options in {"named": {}, "apart": {"state_in": "own_schema"}, "never_run": {}}.items():
        project.model(name=name, **options).send([(1, 1, "a")])
    project.write("models/lines_v1.sql", "{{ config(materialized='dedup_merge', unique_key='id') }} select 1 as id")
    project.write(
        "models/lines.yml", {"models": [{"name": "lines", "versions": [{"v": 1}, {"v": 2, "defined_in": "l2"}]}]}
    )
    project.write("models/l2.sql", "{{ config(materialized='dedup_merge', unique_key='id') }} select 2 as id")
    for selected, named, reported in [
        (["+dedup_merge_runs", "apart"], "named, lines.v1, lines.v2", ["lines.v1", "lines.v2", "named"]),
        (["dedup_merge_runs"], " ALL", ["apart", "lines.v1", "lines.v2", "named"]),
    ]:
        project.passes("run", "-s", *selected, "--warn-error", variables={"dedup_report_models": named}, parse=True)
        assert project.sql("select model from $schema.dedup_merge_runs order by 1") == [(name,) for name in reported]


@smoke
def test_explain_says_why_an_order_went_back(project):
    orders = project.model(**FEED)
    orders.load([(7, 5, "shipped"), (8, 3, "gone")])
    orders.load([(7, 5, "packed")])
    assert_says(
        orders.operate("explain", key={"ID": 7}),
        ["Stored row (live): id 7 v 5 s packed", "updated by a correction", "s shipped -> packed"],
    )
    assert_says(orders.operate("explain", key="8"), ["No row is stored", "a row not newer than (v=3) is stale"])
    assert_says(orders.operate("explain", key=9), "No row is stored for this key, and nothing is remembered")


@smoke
def test_a_value_may_have_any_number_of_backslashes(project):
    orders = project.model("id, s varchar", key="s", select="select id, replace(s, '/', chr(92)) as s from $batch")
    text = "<0>/<1/>" + "a/" * 1000
    orders.load([(1, text)])
    assert "Stored row" in orders.operate("explain", key=text.replace("/", "\\"))


def test_arguments_stay_values(project):
    hostile = "x'); drop table orders; --\\"
    orders = project.model("id, s varchar", key=["s", "id"], select="select id, s || chr(92) as s from $batch")
    orders.load([(1, hostile[:-1]), (None, "a")])
    assert "Stored row" in orders.operate("explain", key={"id": 1, "s": hostile})
    assert "Stored row" in orders.operate("explain", key={"id": None, "s": "a\\"})
    orders.operate(
        "explain", key={"id": "1; drop table orders", "s": "a"}, saying="which '1; drop table orders' is not"
    )
    orders.operate("explain", key={"id": 1}, saying="key lacks 's'")
    orders.operate("explain", key={"idd": 1}, saying="Did you mean 'id'?")
    orders.operate("explain", model="ordres'", key=1, saying=["there is no model", "Did you mean 'orders'?"])
    orders.operate("purge", older_than_days="1; drop table orders", saying="older_than_days must be a number")
    project.model(name="unbuilt").operate("undo", saying="has not built")
    assert len(orders.rows()) == 2


@smoke
@thorough
def test_purge_drops_only_what_is_old(project):
    orders = project.model(**FEED, remove_as="tombstone")
    orders.load([(1, 1, "a"), (2, 1, "a"), (3, 1, "a")])
    orders.load([(1, 2, "gone")])
    for table, column in [("", "_deleted_at"), ("__dedup_deletes", "run_at"), ("__dedup_runs", "run_at")]:
        project.sql(f"update $schema.orders{table} set {column} = {column} - interval '91' day")
    orders.load([(2, 2, "gone")])
    output = orders.operate("purge", older_than_days=90)
    assert_says(output, "tombstones 1 remembered deletes 1 change log rows 0 run log rows 2")
    assert (orders.ids(), orders.state("deletes", "key_1"), orders.log("run_number")) == ([2, 3], [(2,)], [(3,)])
