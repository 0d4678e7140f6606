from datetime import date

import pytest

from harness import assert_says, only, smoke, thorough, transactional, wide

BAD = {"bad": "s like 'bad%'"}
ORPHAN = {"orphan": "not exists (select 1 from $schema.parents where parents.name = dedup_row.s)"}


@smoke
@pytest.mark.linted
def test_a_row_is_loaded_once_its_parent_comes_though_the_watermark_has_passed_it(project):
    project.sql("create table $schema.parents as select cast('a' as varchar) as name")
    select = "select * from $batch where {{ dedup_merge.new_since('v', 0) }}"
    orders = project.model(recency="v", quarantine_when=ORPHAN, select=select, change_log_runs=1)
    source = [(1, 1, "b"), (2, 2, "a")]
    assert orders.load(source) == {"inserted": 1, "quarantined": 1}
    assert orders.last.nodes["orders"].message.endswith("duplicates=0 quarantined=1")
    assert orders.load([*source, (3, 9, "a")]) == {"inserted": 1, "unchanged": 1}
    assert_says(orders.operate("explain", key=1), ["No row is stored", "Held in quarantine by orphan", "(v=1, s=b)"])
    assert orders.held() == [(1, 1, "b", "orphan")]

    project.sql("insert into $schema.parents values ('b')")
    assert orders.run() == {"inserted": 1, "unchanged": 1}
    assert_says(orders.last.output, "added 1 row from the quarantine to the batch")
    assert (orders.ids(), orders.held()) == ([1, 2, 3], [])
    orders.operate("undo")
    assert (orders.ids(), orders.held()) == ([2, 3], [(1, 1, "b", "orphan")])
    assert orders.log("quarantined") == [(1,), (0,), (0,)]


def test_a_row_that_comes_each_night_is_held_once_until_its_key_goes(project):
    dated = {"extracted_at": "day", "batch_only_columns": "day", "on_absence": "delete"}
    rules = {"negative": "v < 0", **BAD}
    orders = project.model("id, v, s varchar, day date", quarantine_when=rules, **dated)
    orders.load([(1, 1, "a", "2026-03-01"), (2, 1, "a", "2026-03-01")])
    for day in ("2026-03-02", "2026-03-03"):
        batch = [(1, 1, "a", day), (2, -1, "bad", day), (2, -1, "bad", day), (3, 1, "bad", day)]
        assert orders.load(batch) == {"unchanged": 1, "quarantined": 3}
    _, second, third = (time for (time,) in orders.log("run_at"))
    assert orders.rows() == [(1, 1, "a"), (2, 1, "a")]
    assert orders.held("id, day, _dedup_rules, _dedup_first_seen, _dedup_last_seen") == [
        (2, date(2026, 3, 3), "bad, negative", second, third),
        (3, date(2026, 3, 3), "bad", second, third),
    ]
    assert orders.state("held", "count(id)") == [(2,)]
    assert orders.load([(1, 1, "a", "2026-03-04")]) == {"unchanged": 1, "deleted": 1}
    assert orders.held() == []


@thorough
def test_the_table_is_searched_for_held_keys_only_if_the_sift_set_one_aside(project):
    def searched_the_table():
        return any("dedup_unchanged as" in statement for statement in orders.last.statements)

    orders = project.model(recency="v", on_absence="delete", quarantine_when=BAD, path="sifted")
    good, bad = [(id_, 1, "a") for id_ in range(1, 7)], [(4, 2, "bad"), (5, 1, "bad"), (6, 1, "bad")]
    orders.load(good)
    orders.load(good[:3] + bad)
    assert orders.load(good[:3] + bad[:2]) == {"unchanged": 3, "deleted": 1, "quarantined": 2}
    assert (orders.held("id"), searched_the_table()) == ([(4,), (5,)], False)
    assert orders.load(good[:5]) == {"unchanged": 5}
    assert (orders.held("id, v"), searched_the_table()) == ([(4, 2)], True)


def test_at_equal_version_the_later_batch_wins_without_a_tie(project):
    orders = project.model(recency="v", on_tie="error", quarantine_when=BAD)
    orders.load([(1, 1, "bad 1"), (2, 1, "bad 1")])
    orders.load([(1, 1, "bad 2")])
    orders.configure(quarantine_when={"mended": "v < 0"})
    assert orders.load([(2, 1, "own")]) == {"inserted": 2, "duplicates": 2}
    assert (orders.rows(), orders.held()) == ([(1, 1, "bad 2"), (2, 1, "own")], [])


@thorough
def test_the_brake_judges_only_the_rows_that_are_newly_held(project):
    orders = project.model(recency="v", quarantine_when=BAD)

    def batch(bad, good):
        return [(n, 1, "bad" if n < bad else "a") for n in range(bad + good)]

    orders.refuses(batch(11, 43), saying=["would newly hold 11 of the batch's 54 rows (20.4%)", "(id=0) by bad"])
    assert orders.load(batch(11, 44)) == {"inserted": 44, "quarantined": 11}
    assert orders.load(batch(21, 0)) == {"quarantined": 21}
    assert orders.load(batch(32, 0), dedup_force="orders") == {"quarantined": 32}

    orders.configure(limits={"Quarantined": {"max": 50}})
    orders.refuses(batch(51, 0), saying="dedup_limits: quarantined is 51, above its max of 50")
    assert orders.load(batch(50, 0)) == {"quarantined": 50}
    orders.describe(data_tests=[{"dedup_merge.delta_within": {"arguments": {"quarantined": {"max": 49}}}}])
    assert project.failing_rows() == 1


def test_the_dry_run_and_a_failed_row_check_say_what_is_or_could_be_held(project):
    orders = project.model(row_checks={"good": "s <> 'bad'"})
    orders.refuses([(1, 1, "bad")], saying="name them in dedup_quarantine_when: not (s <> 'bad')")
    orders.configure(quarantine_when=BAD)
    assert orders.run(dedup_plan=True) == {"quarantined": 1}
    assert_says(orders.last.output, ["held in quarantine: 1", "(id=1) by bad", "No check would refuse"])
    assert project.relations() == ["batch_0", "orders__dedup_runs"]


@transactional
@thorough
def test_without_the_option_held_rows_are_loaded_and_then_the_quarantine_goes(project):
    orders = project.model(recency="v", quarantine_when=BAD)
    orders.load([(1, 1, "bad")])
    orders.configure(quarantine_when=None)
    assert orders.load([], "--empty") == {}
    assert orders.load([(2, 1, "a")]) == {"inserted": 2}
    assert "quarantined" not in orders.last.nodes["orders"].message
    orders.run()
    assert project.relations() == ["batch_0", "orders", "orders__dedup_runs"]
    project.write("models/held.sql", "select * from {{ dedup_merge.quarantine(ref('orders')) }}")
    project.fails("run", "-s", "held", saying="reads held rows, and this model holds none")


def test_held_values_survive_changes_of_columns_and_a_purge(project):
    options = {"batch_only_columns": "op", "config": {"on_schema_change": "append_new_columns"}}
    orders = project.model(recency="v", quarantine_when=BAD, change_log_runs=2, **options)
    orders.load([(1, 1, "bad", 7, 2**40), (2, 1, "a", 7, 1)], columns="id, v, s varchar, qty, op bigint")
    orders.load([(3, 2**40, "bad", "x", 1)], columns="id, v bigint, s varchar, note varchar, op")
    held = [(1, 1, 7, None, 2**40), (3, 2**40, None, "x", 1)]
    assert orders.held("id, v, qty, note, op") == held
    orders.operate("purge", older_than_days=0)
    assert orders.held("id, v, qty, note, op") == held
    orders.configure(quarantine_when={"large": "op < 100"})
    orders.load([], columns="id, v, s varchar, qty double precision, note varchar, op")
    assert orders.rows("id, qty") == [(1, 7), (2, 7)]
    assert orders.held("id, _dedup_rules") == [(3, "large")]


def test_a_dropped_column_comes_back_only_in_a_type_that_keeps_its_held_values(project):
    orders = project.model(recency="v", quarantine_when=BAD, config={"on_schema_change": "sync_all_columns"})
    orders.load([(1, 1, "bad", "x")], columns="id, v, s varchar, note varchar")
    orders.load([(2, 1, "a")], columns="id, v, s varchar")
    saying = ["orders__dedup_held holds", "values in note that the model's", "Nothing was written", "former type"]
    orders.refuses([(3, 1, "a", 7)], columns="id, v, s varchar, note", saying=saying)
    assert orders.log("status")[-1] == ("refused",)
    assert orders.load([(3, 1, "a", "7")], columns="id, v, s varchar, note varchar") == {"inserted": 1}
    assert orders.held("id, note") == [(1, "x")]


@transactional
def test_a_purge_keeps_the_delete_that_a_held_row_is_behind(project):
    orders = project.model(recency="v", quarantine_when=BAD, delete_when="s = 'gone'")
    orders.load([(1, 5, "gone"), (2, 5, "gone")])
    orders.load([(1, 3, "bad")])
    assert_says(orders.operate("purge", older_than_days=0), "remembered deletes 1")
    orders.configure(quarantine_when={"mended": "v < 0"})
    assert orders.load([]) == {"stale": 1}


@transactional
def test_a_full_refresh_keeps_the_views_on_a_quarantine_and_a_lost_log_its_rows(project):
    orders = project.model(quarantine_when=BAD)
    project.write("models/held.sql", "select id from {{ dedup_merge.quarantine(ref('orders')) }}")
    orders.send([(1, 1, "a")])
    project.passes("run")
    orders.load([(2, 1, "bad")])
    orders.load([(3, 1, "bad")], "--full-refresh")
    assert project.sql("select * from $schema.held") == [(3,)]
    project.sql("drop table $schema.orders__dedup_runs")
    orders.load([(4, 1, "bad")], dedup_force={"orders": ["lost_state"]})
    assert sorted(project.sql("select * from $schema.held")) == [(3,), (4,)]


@only("postgres")
def test_a_rule_on_a_large_parent_without_an_index_reads_it_once(project):
    project.sql("create table $schema.parents as select n::text as name from generate_series(1, 50000) as n")
    project.sql("analyze $schema.parents")
    hooks = {"pre_hook": "set local work_mem = 64", "post_hook": "create table $schema.scans as $scans"}
    scans = "select seq_scan from pg_stat_xact_user_tables where relid = '$schema.parents'::regclass"
    orders = project.model(quarantine_when=ORPHAN, config={k: v.replace("$scans", scans) for k, v in hooks.items()})
    assert orders.load([(n, 1, str(n)) for n in range(100)]) == {"inserted": 99, "quarantined": 1}
    assert project.sql("select * from $schema.scans")[0][0] < 5


@transactional
@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"fill_nulls": "s"}, "dedup_quarantine_when contradicts dedup_fill_nulls"),
        ({"unsent_values": {"s": "?"}}, "dedup_quarantine_when contradicts dedup_unsent_values"),
        ({"quarantine_when": "v < 0"}, "must be a mapping such as {negative_amount: 'amount < 0'}"),
        ({"quarantine_when": {"": "v < 0"}}, "a rule of dedup_quarantine_when has no name"),
        ({"quarantine_when": {"odd": "w < 0"}}, "the database rejects dedup_quarantine_when.odd"),
        ({"select": "select *, 1 as _dedup_rules from $batch"}, "the quarantine keeps the name '_dedup_rules'"),
    ],
)
def test_a_quarantine_that_cannot_work_is_refused(project, options, saying):
    project.model(**{"quarantine_when": BAD, **options}).refuses([(1, 1, "a")], saying=saying)


@only("postgres")
def test_a_quarantine_of_over_half_the_columns_that_a_row_may_have(project):
    orders = project.model(recency="c1", quarantine_when={"odd": "c839 = 1"})
    assert orders.load(wide(840)) == {"quarantined": 1}
    orders.configure(quarantine_when={"even": "c839 = 2"})
    assert orders.load(wide(840, last=2)) == {"inserted": 1, "quarantined": 1}
    assert (orders.rows("c839"), orders.held("c839")) == ([(1,)], [(2,)])
