"""Taking runs back."""

from harness import assert_says, only, rows_sql, smoke, thorough

FEED = {"recency": "v", "delete_when": "s = 'gone'", "change_log_runs": 2}


def test_a_run_that_forgets_the_applied_extracts_cannot_be_undone(project):
    orders = project.model(extracted_at="v", change_log_runs=2)
    orders.load([(1, 5, "a")])
    orders.configure(absence_scope="s")
    orders.refuses([(1, 1, "b")], saying=['with its scope changed from ["v"] to ["v", "s"]', "old one counts as new"])
    assert orders.force_as_advised() == {"updated": 1}
    orders.operate("undo", saying="its changes were not kept")


def test_a_repair_outlasts_the_undo_of_its_run(project):
    stored = rows_sql("id, v, s varchar", [(1, 1, "old"), (1, 2, "new"), (2, 1, "a")])
    project.sql(f"create table $schema.orders as {stored}")
    orders = project.model(**FEED)
    assert orders.load([(1, 3, "newer"), (3, 1, "a")]) == {"inserted": 1, "updated": 1}
    orders.operate("undo")
    assert orders.rows() == [(1, 2, "new"), (2, 1, "a")]
    assert orders.state("repaired", "id, v, s") == [(1, 1, "old")]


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


@smoke
@thorough
def test_each_scope_keeps_only_the_extracts_that_an_undo_can_need(project):
    orders = project.model("id, shop, file", extracted_at="file", absence_scope="shop", batch_only_columns="file")
    orders.load([(1, 1, 1), (2, None, 1), (3, 3, 1)])
    orders.load([(1, 1, 2), (2, None, 2)])
    assert set(orders.state("extracts", "scope_1, extracted_at")) == {(1, 2), (None, 2), (3, 1)}
    assert orders.load([(4, 1, 1), (5, None, 1)]) == {"stale": 2}

    orders.configure(change_log_runs=1)
    for file in (3, 4):
        orders.load([(file + 10, 1, file)])
    assert set(orders.state("extracts", "scope_1, extracted_at")) == {(1, 3), (1, 4), (None, 2), (3, 1)}
    orders.operate("undo")
    assert orders.load([(4, 1, 2)]) == {"stale": 1}
    assert orders.load([(14, 1, 4)]) == {"inserted": 1}


@smoke
def test_a_late_value_leaves_the_rest_of_the_row_and_is_undone(project):
    orders = project.model(
        "id, v, s varchar, t varchar",
        recency="v",
        fill_nulls="s",
        change_log_runs=2,
        changed_at_column="changed_at",
        path="probed",
    )
    orders.load([(1, 1, "old", "first"), (1, 5, None, "last")])
    before, [(changed_at,)] = orders.everything(), orders.rows("changed_at")
    assert orders.load([(1, 3, "new", "late")]) == {"updated": 1}
    assert orders.rows("v, s, t") == [(5, "new", "last")] and orders.rows("changed_at") > [(changed_at,)]
    assert_says(orders.operate("explain", key=1), ["old -> new", "(v=5) did not send s."])
    orders.operate("undo")
    assert orders.everything() == before
    assert orders.load([(1, 2, "newer", "late")]) == {"updated": 1}
