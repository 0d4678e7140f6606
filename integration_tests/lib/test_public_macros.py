"""The macros that any model may call."""

import hashlib

from harness import in_order, keeps_a_session, rows_sql, smoke, transactional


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
@keeps_a_session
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
