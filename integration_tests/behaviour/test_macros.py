import hashlib
from datetime import UTC, datetime, timedelta

from harness import in_order, rows_sql, smoke, transactional


def watermarked(arguments):
    return f"select * from $batch as sent where {{{{ dedup_merge.new_since({arguments}) }}}}"


def test_is_incremental(project):
    orders = project.model(select="select {{ 2 if dedup_merge.is_incremental() else 1 }} as id")
    orders.run()
    orders.run()
    assert (orders.ids(), orders.last.warnings) == ([1, 2], [])
    orders.run("--full-refresh")
    assert orders.ids() == [1]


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
    project.passes("run", "--sample", "{start: '2026-01-20', end: '2026-03-01'}")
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
def test_latest_per_key_on_relations_and_ctes(project):
    rows = [
        (1, 1, "a"),
        (1, 2, None),
        (None, None, "x"),
        (None, 1, "y"),
        (2, 1, "p"),
        (2, 1, "p"),
        (3, 1, "t"),
        (3, 1, "u"),
    ]
    project.write("models/raw.sql", rows_sql("id, v, s varchar", rows))
    project.write(
        "models/reversed.sql", "{{ config(materialized='ephemeral') }}" + rows_sql("id, v, s varchar", rows[::-1])
    )
    project.write("models/of_view.sql", "{{ dedup_merge.latest_per_key(ref('raw'), 'ID', ['v']) }}")
    project.write("models/of_ephemeral.sql", "{{ dedup_merge.latest_per_key(ref('reversed'), ['id'], 'v') }}")
    project.write(
        "models/of_cte.sql",
        "with c as (select * from {{ ref('raw') }}) {{ dedup_merge.latest_per_key('c', 'id', 'v') }}",
    )
    project.passes("run")
    of_view, of_ephemeral, of_cte = (
        in_order(project.sql(f"select * from $schema.of_{kind}")) for kind in ("view", "ephemeral", "cte")
    )
    assert of_view == [(1, 2, None), (2, 1, "p"), (3, 1, "t"), (None, 1, "y")]
    assert of_ephemeral == of_cte
    assert [row for row in of_cte if row[0] != 3] == [row for row in of_view if row[0] != 3] and len(of_cte) == 4


@smoke
def test_hash_columns_is_the_documented_hash_on_every_engine(project):
    texts = [("ab", "c"), ("a", "bc"), (None, ""), ("", None), ("-", None), (None, "-"), ("1:é", "😀"), (" AB\t", "C ")]
    rows = rows_sql(
        [("n", "integer"), ("a", "varchar"), ("b b", "varchar"), ("d", "date")],
        [(n, *pair, "2026-01-02") for n, pair in enumerate(texts)],
    )
    project.write(
        "models/hashed.sql",
        "select n, {{ dedup_merge.hash_columns(['a', 'b b']) }} as plain,"
        " {{ dedup_merge.hash_columns('n, d') }} as typed,"
        f" {{{{ dedup_merge.hash_columns(['a', 'b b'], normalize=true) }}}} as normal from ({rows}) as sent",
    )
    project.passes("run")

    def digest(*values):
        return hashlib.md5("".join("-" if v is None else f"{len(v)}:{v}" for v in values).encode()).hexdigest()

    hashed = sorted(project.sql("select * from $schema.hashed"))
    assert [row[1:3] for row in hashed] == [
        (digest(*pair), digest(str(n), "2026-01-02")) for n, pair in enumerate(texts)
    ]
    assert len({row[1] for row in hashed}) == len(texts)
    assert hashed[-1][3] == hashed[0][3] == digest("ab", "c")


@transactional
def test_a_zoned_time_hashes_alike_in_every_session_as_utc(project):
    hashes = """
        {{ dedup_merge.hash_columns('seen') }} as zoned, {{ dedup_merge.hash_columns("timezone('UTC', seen)") }} as utc
    """
    for name, zone in (("here", "UTC"), ("there", "Asia/Tokyo")):
        select = f"select {hashes} from (select timestamptz '2026-03-02 12:00:00+00' as seen) as sent"
        hooks = f"pre_hook=\"set timezone = '{zone}'\", post_hook='reset timezone'"
        project.write(f"models/{name}.sql", f"{{{{ config(materialized='table', {hooks}) }}}} {select}")
    project.passes("run")
    [here], [there] = (project.sql(f"select * from $schema.{name}") for name in ("here", "there"))
    assert here[0] != there[0] and here[1] == there[1]
