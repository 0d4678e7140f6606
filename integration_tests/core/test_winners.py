"""One winner per key, and what it does to the stored row."""

import pytest

from harness import assert_says, in_order, only, smoke


def test_without_recency_the_later_batch_wins(project):
    orders = project.model("order_id, amount", key="order_id")
    assert orders.load([(1, 100), (2, 50), (3, 75)]) == {"inserted": 3}
    orders.load([(2, 50), (3, 80), (4, 60)])
    assert orders.rows() == [(1, 100), (2, 50), (3, 80), (4, 60)]
    result = orders.last.nodes["orders"]
    assert result.message == "inserted=1 updated=1 restored=0 deleted=0 unchanged=1 stale=0 duplicates=0"
    assert result.adapter_response["rows_affected"] == 2


@only("postgres")
def test_an_unchanged_row_is_not_written_at_all(project):
    orders = project.model("order_id, amount", key="order_id")
    orders.load([(1, 100), (2, 50), (3, 75)])
    first = orders.rows("order_id, xmin::text, xmax::text, ctid::text")
    orders.load([(2, 50), (3, 80), (4, 60)])
    second = orders.rows("order_id, xmin::text, xmax::text, ctid::text")
    assert second[:2] == first[:2] and second[2] != first[2]
    assert [orders.run() for _ in range(10)] == [{"unchanged": 3}] * 10
    assert orders.rows("order_id, xmin::text, xmax::text, ctid::text") == second


# name: options, batches, rows after the last batch, its counts
CASES = {
    "null_in_a_key": (
        {"columns": "shop varchar, aisle, v", "key": ["shop", "aisle"]},
        [[("n", 1, 1), ("n", None, 1), (None, None, 1)], [("n", None, 2), (None, None, 2)]],
        [("n", 1, 1), ("n", None, 2), (None, None, 2)],
        {"updated": 2},
    ),
    "null_is_not_empty_or_zero": (
        {"columns": "a varchar, b, v", "key": ["a", "b"]},
        [[(None, None, 1), (None, 0, 1)], [("", 0, 1), ("", None, 1), (None, 0, 1), ("0", None, 1)]],
        [("", 0, 1), ("", None, 1), ("0", None, 1), (None, 0, 1), (None, None, 1)],
        {"inserted": 3, "unchanged": 1},
    ),
    "duplicates_on_first_load": (
        {},
        [[(1, 1, "new"), (1, 2, "paid"), (2, 1, "new"), (2, 1, "new")]],
        [(1, 2, "paid"), (2, 1, "new")],
        {"inserted": 2, "duplicates": 2},
    ),
    "winner_holds_null": ({}, [[(1, 1, "a"), (1, 2, None)]], [(1, 2, None)], {"inserted": 1, "duplicates": 1}),
    "late_row": (
        {},
        [[(1, 5, "shipped")], [(1, 3, "packed"), (2, 1, "new")]],
        [(1, 5, "shipped"), (2, 1, "new")],
        {"inserted": 1, "stale": 1},
    ),
    "null_version": (
        {},
        [[(1, None, "a"), (1, 1, "b"), (2, None, "c"), (3, 4, "d")], [(2, 1, "e"), (3, None, "f")]],
        [(1, 1, "b"), (2, 1, "e"), (3, 4, "d")],
        {"updated": 1, "stale": 1},
    ),
    "correction": ({}, [[(1, 1, "a")], [(1, 1, "b")]], [(1, 1, "b")], {"updated": 1}),
    "earliest": (
        {"winner": "earliest"},
        [[(1, 5, "a"), (2, 5, "b"), (2, None, "c")], [(1, 3, "d"), (2, 7, "e")]],
        [(1, 3, "d"), (2, 5, "b")],
        {"updated": 1, "stale": 1},
    ),
    "version_is_stored_whatever_is_updated": (
        {"columns": "id, v, s varchar, t varchar", "config": {"merge_update_columns": ["s"]}},
        [[(1, 1, "a", "first"), (2, 1, "a", "first")], [(1, 2, "b", "second"), (2, 1, "a", "second")]],
        [(1, 2, "b", "first"), (2, 1, "a", "first")],
        {"updated": 1, "unchanged": 1},
    ),
    "ignored_column_rides_along": (
        {"columns": "id, v, s varchar, loaded", "ignore_changes_in": "loaded"},
        [[(1, 1, "a", 1), (2, 1, "a", 1)], [(1, 1, "a", 2), (2, 1, "b", 2)]],
        [(1, 1, "a", 1), (2, 1, "b", 2)],
        {"updated": 1, "unchanged": 1},
    ),
    "partial_update": (
        {"fill_nulls": "s"},
        [[(1, 1, "long"), (1, 2, None)], [(1, 3, None)]],
        [(1, 3, "long")],
        {"updated": 1},
    ),
    "insert_before_its_delete": (
        {"delete_when": "s = 'delete'"},
        [[(1, 1, "insert"), (1, 2, "delete")]],
        [],
        {"unchanged": 1, "duplicates": 1},
    ),
    "no_fill_across_a_delete": (
        {"fill_nulls": "s", "delete_when": "s = 'delete'"},
        [[(1, 1, "old")], [(1, 2, "older"), (1, 3, "delete"), (1, 4, None)]],
        [(1, 4, None)],
        {"updated": 1, "duplicates": 2},
    ),
    "null_is_real_beside_a_placeholder": (
        {"unsent_values": {"S": "?"}},
        [[(1, 1, "a"), (2, 1, "a"), (3, 1, "a")], [(1, 2, "?"), (2, 2, None), (3, 2, None), (3, 3, "?"), (4, 1, "?")]],
        [(1, 2, "a"), (2, 2, None), (3, 3, None), (4, 1, None)],
        {"inserted": 1, "updated": 3, "duplicates": 1},
    ),
    "placeholder_that_is_a_number": (
        {"columns": "id, v, n", "unsent_values": {"n": -1}},
        [[(1, 1, 7)], [(1, 2, -1)]],
        [(1, 2, 7)],
        {"updated": 1},
    ),
    "blank_lines": ({}, [[(1, 1, "a"), *[(None, None, None)] * 2]], [(1, 1, "a")], {"inserted": 1}),
    "null_key_allowed": (
        {"on_null_key": "allow"},
        [[(None, None, None)], [(None, 1, "a"), (None, 2, "b")]],
        [(None, 2, "b")],
        {"updated": 1, "duplicates": 1},
    ),
    "key_columns_only": (
        {"columns": "id", "recency": None},
        [[(1,), (1,)], [(1,), (2,), (None,)]],
        [(1,), (2,), (None,)],
        {"inserted": 2, "unchanged": 1},
    ),
}


def test_reported_cases(project):
    models = {name: project.model(name=name, **{"recency": "v", **case[0]}) for name, case in CASES.items()}
    counts = {}
    for turn in range(2):
        playing = [name for name, case in CASES.items() if len(case[1]) > turn]
        for name in playing:
            models[name].send(CASES[name][1][turn])
        invocation = project.passes("run", "-s", *playing)
        assert invocation.warnings == []
        counts |= {name: invocation.counts(name) for name in playing}
    assert {name: (model.rows(), counts[name]) for name, model in models.items()} == {
        name: (in_order(case[2]), case[3]) for name, case in CASES.items()
    }
    again = project.passes("run")
    assert all(set(again.counts(name)) <= {"unchanged", "stale", "duplicates"} for name in CASES)
    assert not any(model.log("changed")[-1][0] for model in models.values())


def test_a_tie_has_one_winner_in_either_order_and_a_warning(project):
    orders = project.model(recency="v", on_tie="warn")
    for batch in ([(1, 1, "a"), (1, 1, "b"), (2, 1, "c")], [(1, 1, "b"), (2, 1, "c"), (1, 1, "a")]):
        orders.load(batch, "--full-refresh")
        assert orders.rows() == [(1, 1, "a"), (2, 1, "c")]
        assert_says(orders.last.warnings[0], ["orders: tie in the batch: 1 key has no single winner", "(id=1)"])
    assert orders.log("ties") == [(1,), (1,)]
    orders.refuses([(1, 2, "b"), (1, 2, "a")], "--warn-error", saying="no single winner")


@pytest.mark.parametrize("options", [{}, {"recency": "v"}])
def test_a_tie_can_refuse_the_run(project, options):
    orders = project.model(**options)
    orders.refuses([(1, 1, "a"), (1, 1, "b"), (2, 1, "a"), (2, 1, None)], saying=["2 keys have", "(id=1), (id=2)"])
    assert orders.load([(1, 1, "a"), (1, 1, "a")]) == {"inserted": 1, "duplicates": 1}


@smoke
def test_the_version_moves_although_the_values_do_not(project):
    orders = project.model(recency="v", ignore_changes_in="v", changed_at_column="changed_at")
    orders.load([(1, 1, "a")])
    [(changed_at,)] = orders.rows("changed_at")
    assert changed_at.tzinfo
    assert orders.load([(1, 5, "a")]) == {"unchanged": 1}
    assert orders.load([(1, 3, "z")]) == {"stale": 1}
    assert orders.rows() == [(1, 5, "a", changed_at)]


def test_a_plain_model_keeps_only_its_run_log(project):
    orders = project.model(recency="v")
    orders.load([(1, 1, "a")])
    orders.load([(1, 2, "b")])
    assert project.relations() == ["batch_0", "orders", "orders__dedup_runs"]


@smoke
def test_different_rows_without_a_key_are_reported(project):
    orders = project.model(recency="v", on_null_key="warn")
    keyless = [(None, 1, "ann"), (None, 2, "bob"), (None, 3, "cy")]
    assert orders.load([*keyless, (None, None, None)]) == {"inserted": 1, "duplicates": 2}
    assert_says(orders.last.warnings[0], ["different rows in the batch have no key: id is NULL", "drops 2"])
    assert_says(orders.last.output, "passed over 1 blank line")
    orders.configure(on_null_key=None)
    orders.refuses([(None, 4, "di")], saying="different rows in the batch and the table have no key")


@smoke
def test_a_tombstone_holds_the_last_values(project):
    orders = project.model("id, v, s varchar, op varchar", recency="v", delete_when="op = 'd'", remove_as="tombstone")
    orders.load([(1, 1, "open", "u"), (2, 5, "open", "u"), (3, 1, "open", "u")])
    updates = [(1, 2, "paid", "u"), (2, 4, "late", "u"), (3, 2, "b", "u"), (3, 2, "a", "u"), (4, 1, "brief", "u")]
    markers = [(id_, 9, None, "d") for id_ in range(1, 5)]
    assert orders.load(updates + markers, "--warn-error") == {"deleted": 3, "unchanged": 1, "duplicates": 5}
    assert orders.rows("id, v, s", "_deleted_at is not null") == [(1, 2, "paid"), (2, 5, "open"), (3, 2, "a")]
    assert orders.live_ids() == []


def test_a_placeholder_is_not_cast(project):
    orders = project.model("id, n", unsent_values={"n": "__unsent"})
    project.sql("create table $schema.orders as select 1 as id, 7 as n")
    assert orders.load([(1, "__unsent"), (2, "8")], columns="id, n varchar") == {"inserted": 1, "unchanged": 1}
    assert orders.rows() == [(1, 7), (2, 8)]
