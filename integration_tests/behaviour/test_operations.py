"""The logs, the dry run, explain, undo and purge."""

from harness import assert_says, only, smoke, thorough, transactional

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


@thorough
def test_a_view_on_the_change_log_outlives_a_full_refresh(project):
    orders = project.model()
    orders.load([(1, 1, "a")])
    orders.configure(change_log_runs=1)
    project.write("models/history.sql", "select id from {{ dedup_merge.changes(ref('orders')) }}")
    project.passes("run")
    orders.load([(2, 1, "a")])
    assert project.sql("select * from $schema.history") == [(2,)]
    orders.load([(1, 1, "a", 7)], "--full-refresh", columns="id, v, s varchar, extra")
    assert project.sql("select * from $schema.history") == orders.state("changes", "extra") == []


def test_eight_threads_on_a_first_run_do_not_collide(project):
    models = [project.model(name=f"m{n}", reconcile_by="s", **FEED) for n in range(8)]
    for model in models:
        model.send([(1, 1, "a"), (2, 1, "gone")])
    project.passes("run", "--threads", "8")
    assert [(model.ids(), model.log()) for model in models] == [([1], [("applied",)])] * 8


@smoke
def test_a_dry_run_shows_the_plan_and_changes_nothing(project):
    hooks = {
        "pre_hook": "create table $schema.pre as select 1 as a",
        "post_hook": "create table $schema.post as select 1 as a",
    }
    orders = project.model(on_absence="delete", config={"on_schema_change": "sync_all_columns"})
    orders.load([(1, 1, "a"), (2, 1, "a")])
    orders.configure(limits={"deleted": {"max": 0}}, config={"on_schema_change": "sync_all_columns", **hooks})
    before = (project.relations(), orders.types(), orders.rows(), orders.log())

    counts = orders.load([(1, 2, 7), (3, 1, 7)], columns="id, v bigint, extra", dedup_plan=True)
    assert counts == {"inserted": 1, "updated": 1, "deleted": 1}
    assert_says(
        orders.last.output,
        [
            "orders: dry run; nothing was written",
            "Column extra would be added",
            "Column v would be widened",
            "Column s would be dropped",
            "updated: 1 (id=1) v 1 -> 2 extra NULL -> 7",
            "The run would be refused: dedup_limits: deleted is 1",
        ],
    )
    assert orders.run("--full-refresh", dedup_plan="True") == {"inserted": 2}
    assert (project.relations(), orders.types(), orders.rows(), orders.log()) == before


def test_a_dry_first_load_builds_nothing(project):
    orders = project.model(**FEED)
    assert orders.load([(1, 1, "a")], dedup_plan=True) == {"inserted": 1}
    assert project.relations() == ["batch_0"]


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
def test_undo_frees_a_key_that_a_row_from_2099_blocks(project):
    orders = project.model("id, v date, s varchar", **FEED)
    orders.load([(1, "2026-01-01", "new"), (2, "2026-01-01", "new")])
    before = orders.everything()
    orders.load([(1, "2099-01-01", "typo"), (2, "2099-01-01", "gone"), (3, "2026-01-01", "new")])
    orders.refuses([(1, "2026-01-02", "paid"), (2, "2026-01-02", "paid")], saying="stale in 2 keys only because")
    assert_says(orders.operate("undo"), ["run 2 is undone", "rows removed 1 rows reverted 1 rows brought back 1"])
    assert orders.everything() == before
    assert orders.run() == {"updated": 2}
    assert orders.log() == [("applied",), ("undone",), ("refused",), ("applied",)]


def test_undo_goes_back_as_far_as_changes_are_kept(project):
    orders = project.model(**FEED)
    for version in (1, 2, 3):
        orders.load([(1, version, "a")])
    orders.operate("undo")
    orders.operate("undo")
    orders.operate("undo", saying="run 1 cannot be undone, since its changes were not kept")
    assert orders.rows() == [(1, 1, "a")]
    orders.run("--full-refresh")
    orders.operate("undo", saying="A full refresh keeps none")


def test_undo_does_not_overwrite_an_edit(project):
    orders = project.model(**FEED)
    orders.load([(1, 1, "a"), (2, 1, "a"), (3, 1, "a")])
    orders.load([(1, 2, "b"), (2, 2, "gone")])
    project.sql("update $schema.orders set s = 'edited'")
    project.sql("insert into $schema.orders values (2, 9, 'back')")
    before = orders.everything()
    orders.operate("undo", saying=["2 of its rows have changed since", "(id=1), (id=2)"])
    assert orders.everything() == before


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


@transactional
def test_a_slow_run_says_which_step_it_is_in(project):
    orders = project.model(thresholds={"slow_seconds": 0})
    orders.load([(1, 1, "a")])
    assert_says(orders.last.output, ["orders: reading the batch", "orders: classifying", "orders: writing"])


@only("postgres")
def test_undo_restores_identity_and_default_columns(project):
    orders = project.model(on_absence="delete", change_log_runs=1, config={"on_schema_change": "append_new_columns"})
    orders.load([(1, 1, "a"), (2, 1, "a")])
    project.sql("""alter table $schema.orders add serial_number integer generated always as identity,
        add origin text default 'erp', add twice integer generated always as (v * 2) stored""")
    before = orders.rows()
    orders.load([(1, 2, "b"), (3, 1, "c")])
    assert orders.rows() == [(1, 2, "b", 1, "erp", 4), (3, 1, "c", 3, "erp", 2)]
    orders.operate("undo")
    assert orders.rows() == before
