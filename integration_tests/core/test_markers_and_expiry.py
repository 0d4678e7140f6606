import pytest

from harness import configures_indexes, not_on_ducklake, only, rows_sql, transactional

FEED = {"columns": "id, v, op varchar", "recency": "v", "delete_when": "op = 'd'", "batch_only_columns": "op"}


@pytest.mark.parametrize("remove_as", ["delete", "tombstone"])
def test_a_deleted_row_stays_deleted_until_a_newer_one_comes(project, remove_as):
    orders = project.model(**FEED, remove_as=remove_as)
    live_ids = orders.live_ids if remove_as == "tombstone" else orders.ids
    orders.load([(1, 1, "i")])
    assert orders.load([(1, 5, "d"), (3, 5, "d")]) == {"deleted": 1, "unchanged": 1}
    assert orders.state("deletes", "format_version, key_1, version_1") == [(3, 1, 5), (3, 3, 5)]
    assert orders.load([(1, 3, "u"), (3, 2, "i")]) == {"stale": 2}
    assert live_ids() == []
    assert orders.load([(1, 6, "i")]) == {"restored" if remove_as == "tombstone" else "inserted": 1}
    assert orders.run() == {"unchanged": 1}
    assert live_ids() == [1]
    assert "op" not in orders.types()


def test_a_full_refresh_forgets_deletes(project):
    orders = project.model(**FEED)
    orders.load([(1, 5, "d")])
    orders.load([(2, 5, "d")], "--full-refresh")
    assert orders.load([(1, 3, "u"), (2, 3, "u")]) == {"inserted": 1, "stale": 1}


def test_a_marker_without_a_version_is_refused(project):
    orders = project.model(**FEED)
    orders.refuses([(1, 1, "i"), (2, None, "d")], saying=["version is NULL in 1 delete marker", "(id=2)"])


def test_expiry_follows_another_model(project):
    project.write("models/parents.sql", "select * from {{ target.schema }}.parent_ids")
    project.sql(f"create view $schema.parent_ids as {rows_sql('id', [(1,), (2,)])}")
    lines = project.model(
        "id, parent",
        expire_when="not exists (select 1 from {{ ref('parents') }} as p where p.id = dedup_row.parent)",
        select="-- depends_on: {{ ref('parents') }}\nselect * from $batch",
    )
    lines.send([(1, 1), (2, 2), (3, 3)])
    assert project.passes("run").counts("orders") == {"inserted": 2, "unchanged": 1}
    project.sql(f"create or replace view $schema.parent_ids as {rows_sql('id', [(1,)])}")
    assert lines.load([(4, 1)]) == {"inserted": 1, "deleted": 1}
    assert lines.ids() == [1, 4]
    assert lines.log("deleted_by_expiry")[-1] == (1,)
    lines.configure(delete_when=lines.options["expire_when"])
    assert lines.run("--empty") == {"unchanged": 1}


@only("duckdb")
def test_a_predicate_may_read_a_file(project, tmp_path):
    (tmp_path / "blocked.csv").write_text("id\n2\n")
    orders = project.model("id", expire_when=f"id in (select id from read_csv('{tmp_path}/blocked.csv'))")
    assert orders.load([(1,), (2,)]) == {"inserted": 1, "unchanged": 1}


@transactional
def test_a_predicate_that_fails_on_the_data_is_named(project):
    orders = project.model(delete_when="cast(s as integer) = 1")
    orders.load([(1, 1, "2")])
    orders.refuses([(1, 1, "1"), (2, 1, "x")], saying="dedup_delete_when")


@transactional
@not_on_ducklake("indexes")
@configures_indexes
def test_a_removed_row_frees_its_unique_value_in_the_same_run(project):
    config = {"indexes": [{"columns": ["s"], "unique": True}]}
    users = project.model(on_absence="delete", config=config)
    users.load([(1, 1, "ann"), (2, 1, "bob"), (3, 1, "cy")])
    assert users.load([(3, 1, "bob"), (4, 1, "ann")]) == {"inserted": 1, "updated": 1, "deleted": 2}
    assert users.rows("id, s") == [(3, "bob"), (4, "ann")]
