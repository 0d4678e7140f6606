"""Reading only what is new."""

import re
from datetime import UTC, datetime, timedelta

from harness import assert_says, only, smoke, thorough, transactional
from tools import REPOSITORY

SHIM = re.search(r"(?m)^{% macro is_incremental.*", (REPOSITORY / "docs/migration.md").read_text())[0]


def watermarked(arguments):
    return f"select * from $batch as sent where {{{{ dedup_merge.new_since({arguments}) }}}}"


@smoke
def test_new_since_reads_from_the_stored_maximum(project):
    days = [(1, "2026-01-01"), (2, "2026-01-08"), (3, "2026-01-10")]
    plain = project.model("id, day date", "plain", select=watermarked("'sent.DAY', 0"))
    back = project.model("id, day timestamp(6)", "back", select=watermarked("'day', 2, 'Days'"))
    numbers = project.model("id, n", "numbers", select=watermarked("'n', lookback=1"))
    future = project.model("id, day date", "future", select=watermarked("'day', 1, 'week'"))
    batches = {plain: days, back: days, numbers: [(1, 1), (2, 2), (3, 3)], future: [*days, (4, "2099-01-01")]}
    for model, rows in batches.items():
        model.send(rows)
    project.passes("run")
    for model, rows in batches.items():
        model.send([*rows, (9, None), *[(5, "2098-01-01")] * (model is future)])
    second = project.passes("run")
    assert [second.counts(model.name) for model in batches] == [
        {"inserted": 1, "unchanged": 1},
        {"inserted": 1, "unchanged": 2},
        {"inserted": 1, "unchanged": 2},
        {"inserted": 2, "unchanged": 3},
    ]


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).replace(tzinfo=None)


@smoke
def test_a_row_that_was_in_the_future_does_not_move_the_watermark(project):
    orders = project.model("id, v timestamp(6)", select=watermarked("'v', 0"))
    rows = [(1, hours_ago(200)), (2, "2099-01-01"), (3, hours_ago(50))]
    orders.load(rows)
    # As if that run was made four days ago, when the third row's time had not come.
    project.sql("update $schema.orders__dedup_runs set run_at = run_at - interval '4' day")
    assert orders.load([*rows, (4, hours_ago(70)), (5, hours_ago(300))]) == {"inserted": 1, "unchanged": 3}
    project.write("models/customers.sql", "select 1 as id")
    assert orders.run(dedup_reread=["customers"]) == {"unchanged": 2}
    saying = ["dedup_reread names 'ordrs', which is not a model", "Did you mean 'orders'?"]
    project.fails("run", "-s", "orders", variables={"dedup_reread": ["ordrs"]}, saying=saying)
    assert orders.run(dedup_reread=" Orders") == {"inserted": 1, "unchanged": 4}


@transactional
def test_a_sample_does_not_move_the_watermark(project):
    project.write("models/extract.sql", "{{ config(event_time='day') }} select * from {{ target.schema }}.batch_0")
    select = "select * from {{ ref('extract') }} where {{ dedup_merge.new_since('day') }}"
    orders = project.model("id, day date", select=select)
    orders.send([(1, "2026-01-01"), (2, "2026-02-01")])
    project.passes("run", "--sample", "{'start': '2026-01-20', 'end': '2026-03-01'}")
    assert [orders.run(), orders.run()] == [{"inserted": 1, "unchanged": 1}, {"unchanged": 1}]


@smoke
def test_a_watermark_on_the_extract_date_skips_old_files(project):
    options = {"extracted_at": "file", "batch_only_columns": "file", "on_absence": "delete", "max_absent_fraction": 1}
    orders = project.model("id, v, file", select=watermarked("'sent.File'"), **options)
    files = [(1, 1, 1), (2, 1, 1), (1, 1, 2), (2, 1, 2)]
    assert orders.load(files) == {"inserted": 2, "stale": 2}
    assert orders.load([*files, (1, 1, 3)]) == {"unchanged": 1, "deleted": 1, "stale": 2}
    assert orders.load(files) == {}
    assert orders.ids() == [1]
    orders.configure(extracted_at="v", select=watermarked("'v'"))
    assert orders.load([(1, 2, 1)], dedup_force={"orders": ["settings"]}) == {"unchanged": 1}
    assert orders.state("extracts", "extracted_at") == [(2,)]


def test_new_since_loads_everything_after_a_schema_only_run(project):
    project.write("models/extract.sql", "select * from {{ target.schema }}.batch_0")
    select = "select * from {{ ref('extract') }} where {{ dedup_merge.new_since('v', 0, whole_scopes=true) }}"
    orders = project.model("id, v", select=select, on_absence="tombstone", absence_scope="v")
    orders.send([(1, 1), (2, 2), (3, 3)])
    project.passes("run", "--empty")
    project.passes("run")
    assert orders.live_ids() == [1, 2, 3]


@transactional
def test_new_since_leaves_outside_hooks_outside(project):
    project.sql("create table $schema.trail (step integer)")
    hook = {"sql": "insert into $schema.trail values (1)", "transaction": False}
    orders = project.model(select=watermarked("'v', 0"), config={"pre_hook": hook})
    orders.load([(1, 1, "a")])
    orders.refuses([(1, 2, "a"), (1, 2, "b")], saying="no single winner")
    assert project.sql("select count(*) from $schema.trail") == [(2,)]


@transactional
def test_new_since_refuses_what_would_lose_rows(project):
    select = watermarked("'v'")
    project.model(name="unscoped", select=watermarked("'v', whole_scopes=true"), on_absence="delete")
    project.model(name="scoped", select=select, on_absence="tombstone", absence_scope="s")
    project.model(name="chunked", select=select, chunk_size=10)
    saying = ["unscoped: new_since contradicts dedup_on_absence delete", "together, pass whole_scopes=true"]
    project.fails("run", saying=[*saying, "chunked: new_since contradicts dedup_chunk_size"])


@smoke
def test_a_watermark_on_a_time_looks_back_three_days(project):
    select = "select * from $batch where {{ dedup_merge.new_since('seen', datepart='hour') }}"
    orders = project.model("id, seen timestamp(6)", select=select)
    orders.load([(1, "2026-03-10 12:00:00")])
    orders.load([(2, "2026-03-10 11:59:59"), (3, "2026-03-07 12:00:00"), (4, "2026-03-07 11:59:59")])
    assert orders.ids() == [1, 2, 3]


@transactional
def test_a_watermark_on_a_number_needs_its_lookback(project):
    bare = "select * from $batch where {{ dedup_merge.new_since('v') }}"
    orders = project.model(select=bare)
    orders.refuses([(1, 2000, "a")], saying=["so needs a lookback", "new_since('v', lookback=1000)"])
    orders.configure(select=bare.replace("'v'", "'v', lookback=1000"))
    orders.run()
    assert orders.load([(2, 1000, "a"), (3, 999, "a")]) == {"inserted": 1}
    orders.configure(select=bare)
    orders.refuses([(4, 3000, "a")], saying="so needs a lookback")


@only("duckdb")
def test_a_lookback_may_be_larger_than_an_unsigned_watermark(project):
    select = "select * from $batch where {{ dedup_merge.new_since('v', lookback=10) }}"
    orders = project.model("id, v ubigint", select=select)
    orders.load([(1, 3)])
    assert orders.load([(2, 0), (3, 20)]) == {"inserted": 2}
    assert orders.load([(4, 9), (5, 10)]) == {"inserted": 1}


@transactional
def test_a_watermark_on_text_is_refused_until_it_is_cast(project):
    filtered = "select * from sent where {{ dedup_merge.new_since('v', lookback=0) }}"
    orders = project.model("id, v varchar", recency="v", select=f"with sent as (select * from $batch) {filtered}")
    orders.refuses([(1, "9")], saying="new_since names 'v', which is text")
    orders.configure(select="select * from $batch")
    orders.run()
    orders.configure(select=f"with sent as (select * from $batch) {filtered}")
    orders.refuses([(1, "8")], saying="in a CTE ahead of the filter")
    orders.configure(select=f"with sent as (select id, cast(v as integer) as v from $batch) {filtered}")
    assert orders.load([(1, "10")]) == {"updated": 1}
    assert orders.load([(1, "9")]) == {}


@only("duckdb")
@thorough
def test_microbatch_is_passed_over_with_a_note_and_kept_in_dbts_own_models(project):
    project.write("macros/is_incremental.sql", SHIM)
    project.write("models/events.sql", "{{ config(event_time='seen') }} select 1 as id, now() as seen")
    config = "incremental_strategy='microbatch', event_time='seen', batch_size='year', begin='2026-01-01', lookback=0"
    for name, kind in {"ours": "dedup_merge", "theirs": "incremental"}.items():
        key = ", unique_key='id'" * (name == "ours")
        select = "select *, {{ is_incremental() }} as was_incremental from {{ ref('events') }}"
        project.write(f"models/{name}.sql", f"{{{{ config(materialized='{kind}', {config}{key}) }}}} {select}")
    for _ in range(2):
        built = project.passes("run", "--warn-error")
    [note] = built.notes
    assert_says(note, ["ours: passed over incremental_strategy 'microbatch'", "dedup_merge.new_since()"])
    for name in ("ours", "theirs"):
        assert project.sql(f"select id, was_incremental from $schema.{name}") == [(1, True)]


@transactional
def test_a_mistyped_backfill_is_refused(project):
    orders = project.model()
    orders.refuses([(1, 1, "a")], saying="'{dedup_reread: [orders]}' for a backfill", dedup_re_read=["orders"])
