import hashlib

from harness import assert_says, in_order, rows_sql, smoke, transactional


def watermarked(arguments):
    return f"select * from $batch as sent where {{{{ dedup_merge.new_since({arguments}) }}}}"


def test_is_incremental(project):
    orders = project.model(select="select {{ 2 if dedup_merge.is_incremental() else 1 }} as id")
    orders.run()
    orders.run()
    assert (orders.ids(), orders.last.warnings) == ([1, 2], [])
    orders.run("--full-refresh")
    assert orders.ids() == [1]
    orders.configure(select="select {{ 2 if is_incremental() else 1 }} as id")
    orders.run()
    assert_says(orders.last.warnings[0], "Call dedup_merge.is_incremental() instead")


@smoke
def test_new_since_reads_from_the_stored_maximum(project):
    days = [(1, "2026-01-01"), (2, "2026-01-08"), (3, "2026-01-10")]
    plain = project.model("id, day date", "plain", select=watermarked("'sent.DAY'"))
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


def test_new_since_loads_everything_after_a_schema_only_run(project):
    project.write("models/extract.sql", "select * from {{ target.schema }}.batch_0")
    select = "select * from {{ ref('extract') }} where {{ dedup_merge.new_since('v', whole_scopes=true) }}"
    orders = project.model("id, v", select=select, on_absence="tombstone", absence_scope="v")
    orders.send([(1, 1), (2, 2), (3, 3)])
    project.passes("run", "--empty")
    project.passes("run")
    assert orders.live_ids() == [1, 2, 3]


@transactional
def test_new_since_leaves_outside_hooks_outside(project):
    project.sql("create table $schema.trail (step integer)")
    hook = {"sql": "insert into $schema.trail values (1)", "transaction": False}
    orders = project.model(select=watermarked("'v'"), config={"pre_hook": hook})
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
