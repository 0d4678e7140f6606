"""Settings under which the stored rows would mean something else."""

from harness import assert_says


def test_a_changed_key_recency_or_winner_is_refused(project):
    orders = project.model(recency="v")
    orders.load([(1, 1, "a"), (2, 2, "a")])
    orders.configure(key="s", recency=["v", "id"], winner="earliest")
    changes = ['unique_key changed from ["id"] to ["s"]', "dedup_recency changed", "dedup_winner changed"]
    losses = ["removes all but one of the rows that then share a key", "--full-refresh, which loses every stored row"]
    orders.refuses([(3, 3, "b")], saying=[*changes, *losses])
    assert orders.run(dedup_force=["orders"]) == {"inserted": 1}
    assert_says(orders.last.warnings[0], "removes 1 duplicate row")
    assert orders.load([(3, 3, "c")]) == {"inserted": 1}
    assert orders.rows() == [(1, 1, "a"), (3, 3, "b"), (3, 3, "c")]


def test_another_spelling_or_order_of_the_key_is_no_change(project):
    orders = project.model(key=["id", "s"], recency="v", delete_when="v = 9")
    orders.load([(1, 1, "a"), (2, 9, "b")])
    orders.configure(key=' "S", ID ', recency=["V"])
    assert orders.load([(1, 1, "a"), (2, 3, "b")]) == {"unchanged": 1, "stale": 1}


def test_tombstones_do_not_come_alive_by_a_change_of_settings(project):
    orders = project.model("id", on_absence="delete")
    orders.load([(1,), (2,)])
    orders.configure(on_absence="tombstone")
    assert orders.load([(1,)]) == {"deleted": 1, "unchanged": 1}
    orders.configure(deleted_at_column="gone_at")
    orders.refuses([(1,)], saying='dedup_deleted_at_column changed from "_deleted_at" to "gone_at"')
    orders.run(dedup_force="orders")
    assert orders.ids("gone_at is null") == [1]
    orders.configure(on_absence="ignore")
    orders.refuses([(1,)], saying="1 tombstone would count as live")
    assert [orders.run(dedup_force="orders"), orders.run()] == [{"unchanged": 1}] * 2
    orders.configure(on_absence="tombstone")
    orders.refuses([(1,), (2,)], saying="gone_at already holds a time in 1 live row")


def test_state_of_a_later_format_is_not_touched(project):
    orders = project.model()
    orders.load([(1, 1, "a")])
    project.sql("update $schema.orders__dedup_runs set format_version = 4")
    orders.refuses([(2, 1, "a")], saying=["format version 4", "Upgrade the package"])
