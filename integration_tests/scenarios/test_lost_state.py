"""State that is gone refuses runs, operations and readers, until a run is forced to go on from what is left."""

import re
from random import Random

from followers import ORDERS, built, followed
from harness import STATE, assert_says, in_order, only, rows_sql, smoke, thorough, transactional
from scenarios import SEED
from tools import REPOSITORY

COLUMNS = "id, v, s varchar, day date"
EVERY_STATE = {
    "recency": "day",
    "delete_when": "s = 'gone'",
    "on_absence": "tombstone",
    "extracted_at": "day",
    "absence_grace_hours": 1000,
    "quarantine_when": {"bad": "v < 0"},
    "reconcile_by": "s",
    "change_log_runs": 9,
    "history": True,
}
# A model with a quarantine cannot fill values.
KEPT = [suffix for suffix in STATE if suffix != "senders"]
LOSSES = [(suffix,) for suffix in (*KEPT, "runs")] + [(suffix, "runs") for suffix in KEPT]
READERS = ("runs", "changes", "history", "quarantine", "repaired")
FORCE = {"orders": ["lost_state"]}


def extract(random, day):
    """Key 6 is deleted on the second day, 7 goes missing then, 8 is always held and 9 is erased."""
    rows = [(id_, random.randint(1, 2), random.choice("ab")) for id_ in range(1, 6)] + [(8, -1, "a")]
    rows += {1: [(6, 1, "a"), (7, 1, "a"), (9, 1, "a")], 2: [(6, 1, "gone"), (9, 1, "a")]}.get(day, [])
    return [(*row, f"2026-03-0{day}") for row in rows]


def with_every_state(project, random):
    twice = [(1, 1, "a", "2026-02-01"), (1, 2, "b", "2026-02-02")]
    project.sql(f"create table $schema.intact as {rows_sql(COLUMNS, twice)}")
    intact = project.model(COLUMNS, "intact", **EVERY_STATE)
    intact.load(extract(random, 1), dedup_force={"intact": ["lost_state"]})
    intact.load(extract(random, 2))
    intact.operate("erase", key=9)
    assert {f"intact__dedup_{suffix}" for suffix in KEPT} < set(project.relations())
    return intact


def copy_without(project, intact, lost):
    name = "no_" + "_".join(lost)
    for suffix in ["", *(f"__dedup_{suffix}" for suffix in (*KEPT, "runs") if suffix not in lost)]:
        project.sql(f"create table $schema.{name}{suffix} as select * from $schema.intact{suffix}")
    return project.model(COLUMNS, name, **EVERY_STATE, select=f"select * from {intact.batch}")


@thorough
def test_each_state_table_and_each_pair_with_the_log_is_missed(project, engine):
    random = Random(f"{SEED} lost")
    intact = with_every_state(project, random)
    losses = random.sample(LOSSES, 4) if engine == "trino" else LOSSES  # A run takes seconds there.
    damaged = {copy_without(project, intact, lost): lost for lost in losses}
    for model in damaged:
        reader = f"{{{{ dedup_merge.{random.choice(READERS)}(ref('{model.name}')) }}}}"
        project.write(f"models/readers/read_{model.name}.sql", f"select 1 as one from {reader}")
        model.describe(data_tests=["dedup_merge.history_is_sound"])
    before = [model.everything() for model in damaged]

    intact.send(extract(random, 3))
    run = project.dbt("run", "--exclude", "readers")
    read = project.dbt("run", "-s", "readers")
    for model, lost in damaged.items():
        saying = ["its state is lost", f"{model.name}__dedup_{lost[-1]}", f"{{{model.name}: [lost_state]}}"]
        assert_says(run.nodes[model.name].message, saying)
        assert_says(read.nodes[f"read_{model.name}"].message, saying)
        model.operate("undo", saying=saying)
        assert (f"{model.name}__dedup_runs" in project.relations()) == ("runs" not in lost)
    assert [model.everything() for model in damaged] == before

    forced = {model.name: ["lost_state"] for model in damaged}
    project.passes("run", "-s", *forced, variables={"dedup_force": forced})
    on_day_3 = intact.rows("id, v, s, day, _deleted_at is null")
    intact.send(extract(random, 4))
    project.passes("build", "--exclude", "readers")
    whole, *histories = (in_order(project.sql(f"select * from {h}")) for h in project.histories([intact, *damaged]))
    for (model, lost), history in zip(damaged.items(), histories, strict=True):
        assert model.rows() == intact.rows(), lost
        assert history == whole or "history" in lost, lost
        assert model.state("runs", "run_number")[-2][0] > 2, lost

    project.operate_each("undo", [{"model": model.name} for model in damaged])
    for model in damaged:
        assert model.rows("id, v, s, day, _deleted_at is null") == on_day_3
    project.operate_each("undo", [{"model": model.name} for model in damaged])
    for model, lost in damaged.items():
        if {"runs", "changes", "history"} & set(lost):
            model.operate("undo", saying="no applied run left" if "runs" in lost else "its changes were not kept")
    project.passes("test")


@smoke
def test_an_undo_after_a_lost_log_takes_back_only_its_own_run(project):
    orders = project.model(change_log_runs=5)
    orders.load([(number, 1, "a") for number in range(5)])
    project.sql("drop table $schema.orders__dedup_runs")
    orders.refuses([(5, 1, "a")], saying="its state is lost: there is no orders__dedup_runs")
    assert orders.force_as_advised() == {"inserted": 1}
    assert orders.state("runs", "run_number") == [(2,)]
    orders.operate("undo")
    assert orders.ids() == [0, 1, 2, 3, 4]


@transactional
def test_state_that_is_brought_back_needs_no_force_and_an_emptied_log_is_lost(project):
    orders = project.model(recency="v", delete_when="s = 'gone'")
    orders.load([(1, 5, "gone")])
    for suffix in ("runs", "deletes"):
        project.sql(f"alter table $schema.orders__dedup_{suffix} rename to aside")
        orders.refuses([(1, 4, "late")], "--full-refresh", saying="Restore what was dropped")
        project.sql(f"alter table $schema.aside rename to orders__dedup_{suffix}")
        assert orders.run() == {"stale": 1}
    project.sql("delete from $schema.orders__dedup_runs")
    for _ in range(2):
        orders.refuses([(1, 4, "late")], saying="its state is lost")
    assert orders.force_as_advised() == {"stale": 1}


@transactional
def test_a_history_with_no_state_at_all_is_refused(project):
    orders = project.model("id, s varchar, day date", recency="day", history=True)
    orders.describe(data_tests=["dedup_merge.history_is_sound"])
    orders.load([(1, "a", "2026-03-01")])
    project.sql("drop table $schema.orders__dedup_runs; drop table $schema.orders__dedup_history")
    saying = "the model has dedup_history, and its table has rows but no state"
    project.fails("test", saying=saying)
    orders.operate("purge", older_than_days=1, saying=saying)
    orders.refuses([(1, "b", "2026-03-02")], saying=saying)
    assert orders.force_as_advised() == {"updated": 1}
    assert [row[1] for row in orders.intervals()] == ["a", "b"]


@transactional
@thorough
def test_lost_digests_are_missed_after_an_undo_too_unless_their_keys_were_allowed_again(project):
    orders = project.model(change_log_runs=1)
    orders.load([(1, 1, "a")])
    orders.operate("erase", key=1)
    orders.operate("undo")
    project.sql("drop table $schema.orders__dedup_erased")
    orders.refuses([(1, 1, "a")], saying="a batch can bring them back, so erase them again")
    orders.load([], dedup_force=FORCE)
    orders.operate("erase", key=1)
    assert orders.load([(1, 1, "a")]) == {"stale": 1}
    orders.operate("erase", key=1, allow_again=True)
    assert (orders.run(), orders.last.notes) == ({"inserted": 1}, [])


@transactional
@thorough
def test_state_that_a_run_has_let_go_of_is_not_missed_after_its_undo(project):
    orders = project.model(on_absence="delete", absence_grace_hours=99, change_log_runs=3)
    orders.load([(1, 1, "a"), (2, 1, "a")])
    orders.load([(1, 1, "a")])
    orders.configure(absence_grace_hours=None)
    orders.run()
    orders.operate("undo")
    assert orders.run() == {"deleted": 1, "unchanged": 1}


@transactional
@thorough
def test_an_imported_snapshot_outlasts_the_log(project):
    orders = project.model("id, s varchar, seen timestamp(6)", recency="seen", history=True)
    config = "{{ config(unique_key='id', strategy='timestamp', updated_at='seen') }}"
    project.write("snapshots/old.sql", f"{{% snapshot old %}}{config} select * from {orders.batch}{{% endsnapshot %}}")
    for day, status in enumerate("ab", 1):
        orders.send([(1, status, f"2026-03-0{day}")])
        project.passes("snapshot")
    orders.run()
    orders.operate("import_snapshot", snapshot="old")
    before = orders.intervals()
    project.sql("drop table $schema.orders__dedup_runs")
    orders.run(dedup_force=FORCE)
    assert orders.intervals() == before and len(before) == 2
    assert_says(orders.operate("import_snapshot", snapshot="old"), "was imported before")


@transactional
@thorough
def test_old_extracts_do_not_join_the_history_twice_once_their_dates_are_lost(project):
    orders = project.model("id, s varchar, day date", extracted_at="day", on_absence="delete", history=True)
    orders.load([(1, "a", "2026-03-01"), (1, "b", "2026-03-02")])
    before = orders.intervals()
    project.sql("drop table $schema.orders__dedup_extracts")
    orders.run(dedup_force=FORCE)
    assert orders.intervals() == before


@transactional
@thorough
def test_a_follower_recomputes_after_its_upstream_has_lost_its_change_log(project):
    orders = followed(project)
    revenue = built(project)
    orders.load(ORDERS[1:])
    project.sql("drop table $schema.orders__dedup_changes")
    orders.load(ORDERS[1:-1], dedup_force=FORCE)
    assert orders.log("changes_kept") == [(False,), (False,), (True,)]
    revenue.run(since="no longer kept")


@only("duckdb", "postgres")
def test_the_manuals_clean_up_leaves_the_state_alone(project):
    project.model(change_log_runs=1).load([(1, 1, "a")])
    project.sql("create table $schema.forgotten (id integer)")
    [select] = re.findall(r"(?s)-- droppable_tables.sql\n(.*?)```", (REPOSITORY / "docs/operating.md").read_text())
    listed = project.sql(select.replace("'analytics'", "'$schema'"))
    assert sorted(name for (name,) in listed) == ["batch_0", "forgotten", "orders"]


def test_lost_senders_are_missed(project):
    orders = project.model(recency="v", fill_nulls="s")
    orders.load([(1, 1, "a"), (1, 5, None)])
    project.sql("drop table $schema.orders__dedup_senders")
    orders.refuses([(1, 3, "b")], saying=["its state is lost", "orders__dedup_senders"])
    assert orders.run(dedup_force=FORCE) == {"stale": 1}
    assert orders.rows() == [(1, 5, "a")]
